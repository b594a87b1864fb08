import { findRelease, type Given } from '../../src/review/live-release';
import { application, helmRelease } from '../support/imports';

const VALUES = { global: { hosts: { domain: 'example.com' } } };
const asking = (version: string, more = {}) => helmRelease(VALUES, { chart: { spec: { version } } }, more);
const withHistory = (...entries: string[]) =>
  asking('9.x', {
    status: {
      history: entries.map((entry) => ({ chartVersion: entry.split(' ')[0], status: entry.split(' ')[1] })),
    },
  });
const read = (document: unknown, given: Given = {}) => findRelease('live.yaml', [document], given);

test.each([
  ['--release other', asking('9.5.7'), { release: 'other' }],
  ['--release other', application({ valuesObject: VALUES }), { release: 'other' }],
  ['--namespace other', asking('9.5.7'), { namespace: 'other' }],
  ['--chart-version 9.8.11', asking('9.5.7'), { chartVersion: '9.8.11' }],
  ['--chart-version 10.2.4', asking('9.x'), { chartVersion: '10.2.4' }],
  ['--chart-version 9.8.11', withHistory('9.5.7 deployed'), { chartVersion: '9.8.11' }],
  ['--chart-version 9.2.8', withHistory('9.8.11 failed', '9.5.7 deployed'), { chartVersion: '9.2.8' }],
])('%s cannot contradict the export', (flag, document, given) => {
  expect(() => read(document, given)).toThrow(`${flag} contradicts live.yaml`);
});

test.each([
  ['repeat it', asking('9.5.7')],
  ['narrow its range', asking('9.x')],
  ['stand for its variables', asking('${CHART}', { metadata: { name: '${NAME}', namespace: '${SPACE}' } })],
  ['give its namespace', asking('9.5.7', { metadata: { namespace: null } })],
])('the flags may %s', (_how, document) => {
  const given = { release: 'gitlab', namespace: 'acme', chartVersion: '9.5.7' };
  expect(read(document, given)).toMatchObject({ name: 'gitlab', namespace: 'acme', chart: '9.5.7' });
});

test.each(['failed', 'pending-upgrade'])('a %s upgrade leaves open which chart runs', (state) => {
  const stuck = withHistory(`9.8.11 ${state}`, '9.5.7 deployed', '9.2.8 superseded');
  expect(() => read(stuck)).toThrow('may run chart 9.8.11 or 9.5.7.');
  expect(read(stuck, { chartVersion: '9.5.7' }).chart).toBe('9.5.7');
});

test("so does Argo CD's failed sync", () => {
  const stuck = {
    ...application({ valuesObject: VALUES }),
    status: {
      history: [{ revision: '9.5.7' }],
      operationState: { phase: 'Failed', syncResult: { revision: '9.8.11' } },
    },
  };
  expect(() => read(stuck)).toThrow('may run chart 9.8.11 or 9.5.7.');
});

test('a failed install does not count as running', () => {
  expect(() => read(withHistory('9.5.7 failed'))).toThrow('did not complete');
});

test.each([[['9.5.7 deployed', '9.8.11 failed']], [['9.5.7 failed', '9.5.7+1a2b deployed']]])(
  'after %j the chart is known',
  (entries) => {
    expect(read(withHistory(...entries)).chart).toBe('9.5.7');
  },
);
