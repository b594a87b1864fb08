import { isInRange, isPrivateHost } from '../../src/model/hosts';

test.each([
  ['172.31.255.255', true],
  ['172.32.0.0', false],
  ['100.64.0.0', true],
  ['100.128.0.0', false],
  ['10.0.0.256', false],
])('%s is private: %s', (host, expected) => {
  expect(isPrivateHost(host)).toBe(expected);
});

test.each([
  ['203.0.113.9/28', true],
  ['203.0.113.16/28', false],
  ['0.0.0.0/0', true],
  ['203.0.113.5/40', false],
  ['999.0.0.0/1', false],
  ['::/0', false],
])('203.0.113.5 is in %s: %s', (range, expected) => {
  expect(isInRange('203.0.113.5', range)).toBe(expected);
});
