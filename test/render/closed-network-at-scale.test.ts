import { MACHINES } from '../support/large';
import { CLOSED, MIRROR } from '../support/closed';
import { allows } from '../support/policies';
import { synthOne } from '../support/synth';
import { recent, SYNCS, synthOn } from '../support/targets';

const pod = (labels, namespace = 'acme') => ({ namespace, labels });

const PARTIES = {
  cache: pod({ app: 'acme-redis-cache-ha' }),
  sentinel: pod({ app: 'acme-redis-cache-ha-sentinel' }),
  'main sentinel': pod({ app: 'acme-redis-ha-sentinel' }),
  hook: pod({ 'job-name': 'acme-redis-cache-ha-sentinel-wait' }),
  operator: pod({}, 'operators'),
  prometheus: pod({}, 'monitoring'),
  machine: { address: '203.0.113.7' },
  elsewhere: { address: '203.0.113.8' },
};

const partyOf = (name) => PARTIES[name] ?? pod({ app: name, release: 'acme' });

describe('shards beside an external Gitaly, with a replicated cache', () => {
  const { objects, one } = synthOn(SYNCS.argocd, [
    recent({
      ...CLOSED,
      objectStorage: { endpoint: 'https://s3.example.com', region: 'eu-central-1' },
      monitoring: { enabled: true },
      redis: { topology: 'ha', cache: {} },
      gitaly: {
        ...MACHINES,
        shards: ['default', 'b'],
        external: [{ name: 'old', host: PARTIES.machine.address, port: 2305 }],
      },
    }),
  ]);

  test.each([
    ['gitaly', 'gitaly', 8075, true],
    ...['webservice', 'sidekiq', 'toolbox', 'gitlab-shell', 'gitaly'].map((app) => [
      app,
      'machine',
      2305,
      true,
    ]),
    ['webservice', 'elsewhere', 2305, false],
    ['gitlab-exporter', 'machine', 2305, false],
    ['webservice', 'sentinel', 26379, true],
    ['sidekiq', 'cache', 6379, true],
    ['cache', 'cache', 6379, true],
    ['sentinel', 'cache', 6379, true],
    ['hook', 'sentinel', 26379, true],
    ['operator', 'cache', 6379, true],
    ['prometheus', 'cache', 9121, true],
    ['main sentinel', 'cache', 6379, false],
    ['gitaly', 'cache', 6379, false],
  ])('%s to %s on %d: %s', (from, to, port, isAllowed) => {
    expect(allows(objects, partyOf(from), partyOf(to), port)).toBe(isAllowed);
  });

  test.each(['RedisReplication', 'RedisSentinel'])("the cache's %s pulls from the mirror", (kind) => {
    expect(one(kind, 'acme-redis-cache-ha').spec.kubernetesConfig).toMatchObject({
      image: expect.stringContaining(MIRROR),
      imagePullSecrets: [{ name: 'harbor' }],
    });
  });
});

test.each([
  ['a cache', { redis: { cache: { host: PARTIES.machine.address, port: 6380, auth: false } } }, 6380],
  [
    'global.gitaly.host',
    { helm: { values: { global: { gitaly: { host: PARTIES.machine.address } } } } },
    8075,
  ],
])('GitLab reaches the server of %s, and not through the proxy', (_, spec, port) => {
  const { objects, values } = synthOne({ ...CLOSED, ...spec });
  const reaches = (server) => allows(objects, partyOf('webservice'), partyOf(server), port);
  expect([reaches('machine'), reaches('elsewhere')]).toEqual([true, false]);
  expect(JSON.stringify(values())).toMatch(/"no_proxy":"[^"]*203\.0\.113\.7/);
});
