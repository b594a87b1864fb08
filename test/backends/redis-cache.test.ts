import { merge } from '../../src/model/json';
import { commandsOf, planned, titlesOf } from '../plans/support';
import { compare, compareOne, patch, summarized } from '../review/compare';
import { instance } from '../support/documents';
import { attempt, errorsOf, synthOne } from '../support/synth';
import { fleetOn, recent, TARGETS } from '../support/targets';
import { CACHE, SPELLINGS } from '../support/large';

const ha = { topology: 'ha' };
const external = { managed: false, credentialsSecret: 'redis', host: 'redis.example.com' };
const sentinel = { masterName: 'main', hosts: ['s1.example.com'], passwordKey: 'sentinel' };
const cached = (cache = {}, main = {}) => ({ redis: { ...main, cache } });
const memory = (amount) => ({ resources: { requests: { memory: amount } } });

test.each([
  [cached({}, external), /redis\.cache: is neither managed nor given a Secret/],
  [{ ...cached({ ...CACHE, database: 2 }), version: '18.9' }, /redis\.cache: would get .* number, 0/],
  [cached(CACHE, ha), /redis\.cache: would be given the password .* generated/],
  [cached(CACHE, { ...external, host: undefined, sentinel }), /redis\.cache: would be given .* has none/],
  [cached({ ...CACHE, ...memory('1Gi') }), /redis\.cache\.resources: applies only to a managed cache/],
  [cached({ managed: true, port: 6380 }), /redis\.cache\.port: applies only to an external cache/],
  [cached({ resources: { requests: { cpu: 2 }, limits: { cpu: 1 } } }), /cache\.resources\.limits\.cpu/],
  [{ ...cached({ image: 'redis:6.2.14' }), version: '19.2' }, /cache\.image: .* Redis 6\.2/],
  [cached({ ...CACHE, host: external.host }, external), /Redis database 0 at redis\.example\.com/],
])('%j is refused', (spec, expected) => {
  expect(errorsOf(spec)).toEqual([expect.stringMatching(expected)]);
});

test('two instances cannot share a cache', () => {
  const both = ['one', 'two'].map((name) => instance(cached(CACHE), { name }));
  expect(attempt(both).errors.join()).toContain('Redis database 0 at cache.example.com:6379');
});

test('a managed cache evicts within its memory, keeps nothing and is not retained', () => {
  const { one } = synthOne(cached(memory('10G')));
  const { spec, metadata } = one('Redis', 'acme-redis-cache');
  expect(spec.storage).toBeUndefined();
  expect(JSON.stringify(metadata)).not.toContain('prune');
  expect(one('ConfigMap', spec.redisConfig.additionalRedisConfig).data['redis-additional.conf']).toMatch(
    /^maxmemory 9000000000\nmaxmemory-policy allkeys-lru\n/,
  );
});

test('beside an external Redis it has a password, and none of that server’s settings', () => {
  const { values, one } = synthOne(
    cached({ managed: true }, { ...external, tls: true, port: 6380, database: 3 }),
  );
  expect(values().global.redis.cache).toEqual({
    host: 'acme-redis-cache.acme.svc',
    port: 6379,
    database: 0,
    scheme: 'redis',
    password: { enabled: true, secret: 'acme-redis-auth', key: 'password' },
  });
  expect(one('ExternalSecret', 'acme-redis-auth')).toBeDefined();
});

test('a patch on the kind reaches both servers', () => {
  const { all, warnings } = synthOne({
    ...cached(),
    ...patch('Redis', '/spec/kubernetesConfig/image', 'a/redis:7.2.1'),
  });
  expect(all('Redis').map(({ spec }) => spec.kubernetesConfig.image)).toEqual([
    'a/redis:7.2.1',
    'a/redis:7.2.1',
  ]);
  expect(warnings.join()).not.toContain('patches');
});

test("a patch of the main Redis's volume warns that it does not fit the cache", () => {
  const { one, warnings } = synthOne({
    ...cached(),
    ...patch('Redis', '/spec/storage/keepAfterDelete', false),
  });
  expect(one('Redis', 'acme-redis').spec.storage.keepAfterDelete).toBe(false);
  expect(warnings).toContainEqual(expect.stringContaining('cannot be applied to Redis acme-redis-cache'));
});

test('each Redis has its own monitor and alerts', () => {
  const { one } = synthOne({ ...cached({}, ha), monitoring: { enabled: true } });
  const rules = one('PrometheusRule').spec.groups.flatMap((group) => group.rules);
  const exprOf = (name) => rules.filter(({ alert }) => alert === name).map(({ expr }) => expr);
  expect(one('PodMonitor', 'acme-redis-cache-ha').spec.selector.matchLabels.app).toBe('acme-redis-cache-ha');
  expect(exprOf('GitLabCacheRedisDown')).toEqual([expect.stringContaining('acme/acme-redis-cache-ha"')]);
  expect(exprOf('GitLabCacheSentinelDown')).toEqual([expect.stringContaining('redis-cache-ha-sentinel')]);
  expect(exprOf('GitLabSentinelDown')).toEqual([expect.stringContaining('"acme-redis-ha-sentinel')]);
});

describe.each(TARGETS)('under %s', (_, cluster) => {
  const objectStorage = { endpoint: 'https://s3.example.com', region: 'eu-central-1' };
  const rulesOn = (...specs) =>
    compare(...specs.map((spec) => fleetOn(cluster, [recent({ ...spec, objectStorage })]))).risks.map(
      ({ severity, rule }) => `${severity} ${rule}`,
    );

  test.each([{}, ha])('a cache beside %j comes and grows in quiet, and goes with a warning', (main) => {
    expect(rulesOn({ redis: main }, cached({}, main))).toEqual([]);
    expect(rulesOn(cached({}, main), cached(memory('8Gi'), main))).toEqual([]);
    expect(rulesOn(cached({}, main), { redis: main })).toEqual(['warning redis-cache']);
  });
});

test.each(SPELLINGS.cache)('the cache of %j is followed by the guard and the upgrade plan', (spec) => {
  const moved = merge(spec, { helm: { values: { global: { redis: { cache: { database: 2 } } } } } });
  expect(summarized(compareOne(spec, moved))).toEqual([expect.stringMatching(/^warning redis-cache:/)]);
  expect(commandsOf(planned(spec).upgrade('19.2')).join()).toContain('Gitlab::Redis::Cache');
});

test('a new password restarts every server that has it', () => {
  const restarts = (spec) =>
    titlesOf(planned(spec).rotate('acme-redis-auth')).filter((title) => /^Restart.* Redis$/.test(title));
  expect(restarts(cached())).toEqual(['Restart Redis', "Restart the cache's Redis"]);
  expect(restarts(cached({ managed: true }, external))).toEqual(["Restart the cache's Redis"]);
  expect(titlesOf(planned(cached(CACHE)).rotate('cache'))).toContain(
    'Issue a new credential for the Redis cache',
  );
});
