import { merge } from '../../src/model/json';
import { PROVIDERS } from '../plans/support';
import { compare } from '../review/compare';
import { instance } from '../support/documents';
import { withSealed } from '../support/sealed';
import { attempt, synth } from '../support/synth';
import { amounts, CACHE, MACHINES, ofSize, PROFILES, PUBLISHED } from '../support/large';

const fleetOf = (spec) => ({ ...PROFILES, 'instances/acme.yaml': instance(spec) });

test.each(Object.entries(PUBLISHED))('size %s has the published databases', (size, { postgres, redis }) => {
  const { one, all, warnings } = synth(fleetOf(ofSize(size)));
  expect(warnings).toEqual([]);
  expect(one('PerconaPGCluster').spec.instances[0].resources.requests).toEqual(amounts(postgres));
  expect(all('RedisReplication').map(({ spec }) => spec.kubernetesConfig.resources.requests)).toEqual([
    amounts(redis),
    amounts(redis),
  ]);
});

test.each(Object.entries(PROVIDERS))('a size synthesizes with the provider %s', (name, provider) => {
  const files = fleetOf(merge(ofSize('s'), provider));
  // Its storage documents arrive whole, with no login for PostgreSQL's archive.
  const warnings =
    name === 'existing' ? [expect.stringContaining("cannot read the chart's own storage settings")] : [];
  expect(attempt(name === 'sops' ? withSealed(files) : files)).toMatchObject({ errors: [], warnings });
});

test('with external servers a size asks for a cache, and passes over the rest', () => {
  const hybrid = {
    ...ofSize('m'),
    redis: { managed: false, credentialsSecret: 'redis', host: 'redis.example.com' },
    gitaly: MACHINES,
    backup: { storage: { size: '4Ti' } },
  };
  expect(attempt(fleetOf(hybrid)).errors).toEqual([expect.stringContaining('redis.cache.credentialsSecret')]);
  const { values, all, warnings } = synth(fleetOf(merge(hybrid, { redis: { cache: CACHE } })));
  expect([...warnings, ...all('Redis'), ...all('RedisReplication')]).toEqual([]);
  expect(values().global.gitaly.enabled).toBe(false);
});

test('a production instance takes a size, and then a larger one, in quiet', () => {
  const [plain, small, large] = [{ profile: 'production' }, ofSize('s'), ofSize('l')].map(fleetOf);
  expect([...compare(plain, small).risks, ...compare(small, large).risks]).toEqual([]);
});
