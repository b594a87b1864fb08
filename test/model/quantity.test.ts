import { amount } from '../../src/model/quantity';
import { errorsOf } from '../support/synth';

test.each([
  ['500m', 0.5],
  ['250000u', 0.25],
  ['+2', 2],
  ['.5Ki', 512],
  ['1.5G', 1.5e9],
  ['129e6', 129e6],
  ['1E3', 1000],
  ['1E', 1e18],
  ['1Ei', 2 ** 60],
  ...['', '1GB', '1K', '1.2.3', '-1', '1e3Gi'].map((text) => [text, NaN]),
])('%j is %d', (quantity, number) => {
  expect(amount(quantity)).toBe(number);
});

test.each(['1Ei', '2e9'])('a request of %s is found to be over its limit', (memory) => {
  const resources = { requests: { memory }, limits: { memory: '1Gi' } };
  expect(errorsOf({ redis: { resources } })).toEqual([expect.stringContaining('limit')]);
});
