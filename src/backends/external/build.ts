import { POSTGRES } from '../../chart/keys/postgres';
import { REDIS } from '../../chart/keys/redis';
import type { Draft } from '../../model/draft';
import type { Settings } from '../../model/settings';
import { setAddress } from '../common/address';
import { connectDirectly, POSTGRES_PORT, setSslMode } from '../common/postgres-values';
import { REDIS_PORT, SENTINEL_PORT } from '../common/redis';

export function connectPostgres(draft: Draft): void {
  const { values } = draft;
  const { passwordKey, direct } = draft.instance.spec.postgres;
  setAddress(draft, 'postgres', POSTGRES, POSTGRES_PORT);
  values.copy(POSTGRES.database, 'postgres.database');
  values.copy(POSTGRES.username, 'postgres.username');
  values.copy(POSTGRES.password.secret, 'postgres.credentialsSecret');
  values.copy(POSTGRES.password.key, 'postgres.passwordKey');
  if (direct) connectDirectly(draft, direct, 'postgres.direct');
  setSslMode(draft);
  draft.needUserSecret('postgres.credentialsSecret', [passwordKey], 'PostgreSQL login');
}

export function connectRedis(draft: Draft): void {
  const { values } = draft;
  const { auth, passwordKey, tls, sentinel } = draft.instance.spec.redis;
  if (sentinel) connectThroughSentinel(draft);
  else setAddress(draft, 'redis', REDIS, REDIS_PORT);
  if (draft.instance.tiers.rank('redis.database') > 0) values.copy(REDIS.database, 'redis.database');
  if (draft.instance.tiers.rank('redis.tls') > 0)
    values.set(REDIS.scheme, tls ? 'rediss' : 'redis', 'redis.tls');
  values.copy(REDIS.auth.enabled, 'redis.auth');
  if (auth) {
    values.copy(REDIS.auth.secret, 'redis.credentialsSecret');
    values.copy(REDIS.auth.key, 'redis.passwordKey');
  }
  const keys = [auth ? passwordKey : [], sentinel?.passwordKey ?? []].flat();
  draft.needUserSecret('redis.credentialsSecret', keys, 'Redis login');
}

export const sentinelsOf = ({ redis }: Pick<Settings, 'redis'>) =>
  (redis.sentinel?.hosts ?? []).map((address) => {
    const [host, port = SENTINEL_PORT] =
      typeof address === 'string' ? address.split(':') : [address.host, address.port];
    return { host, port: Number(port) };
  });

function connectThroughSentinel({ instance, values }: Draft): void {
  const { sentinel: { passwordKey } = {}, credentialsSecret } = instance.spec.redis;
  // With sentinels, the chart takes `host` for the name of the group.
  values.copy(REDIS.host, 'redis.sentinel.masterName');
  values.copy(REDIS.port, 'redis.port');
  values.set(REDIS.sentinels, sentinelsOf(instance.spec), 'redis.sentinel.hosts');
  if (passwordKey === undefined) return;
  const sentinelAuth = { enabled: true, secret: credentialsSecret, key: passwordKey };
  values.set(REDIS.sentinelAuth, sentinelAuth, 'redis.sentinel.passwordKey');
}

/** What the cache does not state, the chart takes from the main Redis. */
export function connectCache(draft: Draft, redis: Settings['redis']): void {
  const { sentinel, port = REDIS_PORT, database, tls, auth, credentialsSecret, passwordKey } = redis;
  const password = auth ? { enabled: true, secret: credentialsSecret, key: passwordKey } : { enabled: false };
  const group = sentinel && { host: sentinel.masterName, port, sentinels: sentinelsOf({ redis }) };
  draft.values.set(
    REDIS.cache,
    { ...group, database, scheme: tls ? 'rediss' : 'redis', password },
    'redis.cache',
  );
  if (!sentinel) setAddress(draft, 'redis.cache', REDIS.cache, REDIS_PORT);
  draft.needUserSecret('redis.cache.credentialsSecret', auth ? [passwordKey] : [], 'Redis cache login');
}
