import { merge } from '../../src/model/json';
import { compareOne, patch, summarized, values } from '../review/compare';
import { instance } from '../support/documents';
import { attempt, errorsOf, synthOne } from '../support/synth';
import { ROUTED, SPELLINGS } from '../support/large';

const [urgent, rest] = ROUTED.pods;
const [high, others] = ROUTED.routingRules;
const routed = (changes = {}) => ({ components: { sidekiq: { ...ROUTED, ...changes } } });
const rawPods = (...pods) => merge(SPELLINGS.queues[0], values({ gitlab: { sidekiq: { pods } } }));
const rawRules = (...routingRules) => values({ global: { appConfig: { sidekiq: { routingRules } } } });

test.each([
  [{ pods: [rest] }, /sidekiq\.pods: leaves no Sidekiq pod for urgent/],
  [{ pods: [urgent, { name: 'rest', queues: ['default'] }] }, /for mailers, so no mail is sent/],
  [{ routingRules: undefined }, /sidekiq\.pods: names queues, which has no effect/],
  [{ routingRules: [high] }, /routingRules: sends some jobs to queues that are named after/],
  [{ routingRules: [['urgncy=high', 'urgent'], others] }, /routingRules\[0\]\[0\]/],
  [{ routingRules: [['tags=a', 'b,c'], others] }, /routingRules\[0\]\[1\]/],
  [{ routingRules: [['*']] }, /routingRules\[0\]: .*a query and a queue/s],
  [{ pods: [urgent, rest, rest] }, /pods\[2\]: is a second Deployment named acme-sidekiq-rest-v2/],
  [{ pods: ['a', 'b'].map((end) => ({ name: 'x'.repeat(50) + end })) }, /pods\[1\]: is a second/],
  [{ pods: [{ ...urgent, min: 5 }, rest] }, /pods\[0\]: would have at least 5 pods and at most 4/],
  [
    { pods: [{ name: 'all', resources: { requests: { cpu: 2 }, limits: { cpu: 1 } } }] },
    /pods\[0\]: the cpu limit of 1 is below/,
  ],
])('%j is refused', (changes, expected) => {
  expect(errorsOf(routed(changes))).toEqual([expect.stringMatching(expected)]);
});

test('a rule that is a field is refused where the pods of helm.values leave its queue out', () => {
  const spec = {
    ...routed({ pods: undefined }),
    ...values({ gitlab: { sidekiq: { queues: 'default,mailers' } } }),
  };
  expect(errorsOf(spec)).toEqual([expect.stringMatching(/routingRules: leaves no Sidekiq pod for urgent/)]);
});

test.each([
  [rawPods({ name: 'rest', queues: 'default,mailers' }), /leaves no Sidekiq pod for urgent/],
  [rawRules(['*', null]), /named after their workers/],
  [routed({ routingRules: [others, high] }), /routingRules\[1\]: is never reached/],
])('%j only warns', (spec, expected) => {
  expect(attempt([instance(spec)])).toMatchObject({
    errors: [],
    warnings: [expect.stringMatching(expected)],
  });
});

test("a shared bound gives way to a pod's own", () => {
  const pods = [{ name: 'few', max: 2 }, { name: 'many', min: 20 }, { name: 'usual' }];
  expect(synthOne(routed({ min: 8, max: 12, pods })).values().gitlab.sidekiq.pods).toEqual([
    { name: 'few', minReplicas: 2, maxReplicas: 2 },
    { name: 'many', minReplicas: 20, maxReplicas: 20 },
    { name: 'usual' },
  ]);
});

test.each([
  ['one more pod', routed(), routed({ pods: [urgent, rest, { ...urgent, name: 'more' }] }), []],
  ['another query', routed(), routed({ routingRules: [['tags=a', 'urgent'], others] }), []],
  ['a queue that is drained first', routed(), routed({ routingRules: [others] }), []],
  [
    'a queue that goes with its pod',
    routed(),
    routed({ routingRules: [others], pods: [rest] }),
    ['warning sidekiq-queue-dropped:urgent'],
  ],
  [
    'a queue that "*" no longer covers',
    routed({ pods: undefined }),
    {},
    ['warning sidekiq-queue-dropped:urgent'],
  ],
  [
    "a queue's last pod in helm.values",
    SPELLINGS.queues[0],
    rawPods({ name: 'rest', queues: 'default,mailers' }),
    ['blocking sidekiq-queue:urgent'],
  ],
  [
    'the same by a patch',
    routed(),
    { ...routed(), ...patch('HelmRelease', '/spec/values/gitlab/sidekiq/pods/1/queues', 'default') },
    ['blocking sidekiq-queue:mailers'],
  ],
  ['rules without a catch-all', {}, rawRules(high), expect.arrayContaining(['blocking sidekiq-unrouted'])],
  [
    'queues from a ConfigMap',
    routed(),
    {
      ...routed(),
      helm: {
        valuesFrom: [{ kind: 'ConfigMap', name: 'q', valuesKey: 'q', targetPath: 'gitlab.sidekiq.queues' }],
      },
    },
    ['unguarded not-judged'],
  ],
])('the guard on %s', (_, before, after, expected) => {
  expect(summarized(compareOne(before, after))).toEqual(expected);
});
