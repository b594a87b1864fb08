import { REDIS } from '../../chart/keys/redis';
import type { Draft } from '../../model/draft';
import { amount } from '../../model/quantity';
import { manifestOf } from '../../model/resource';
import type { Settings } from '../../model/settings';
import { k8s } from '../common/k8s';
import { REDIS_PORT } from '../common/redis';
import { authValues, generatePassword, run } from './build';

const USUAL_MEMORY = '1Gi';

/** The share of the memory that GitLab's reference architectures give to the keys. */
const SHARE_FOR_KEYS = 0.9;

/** No main Redis has such a name, since that of one ends in `-redis` or `-redis-ha`. */
export const isCacheName = (name: string): boolean => /-redis-cache(-ha)?$/.test(name);

/** A replica still takes its first copy through a file, so it needs a folder that any user may write. */
const configFor = (memory: string): string => `maxmemory ${Math.floor(amount(memory) * SHARE_FOR_KEYS)}
maxmemory-policy allkeys-lru
save ""
dir /tmp
`;

export function buildCache(draft: Draft, cache: Settings['redis']): void {
  const { requests, limits } = cache.resources ?? {};
  const memory = limits?.memory ?? requests?.memory;
  const resources =
    memory === undefined ? { requests: { ...requests, memory: USUAL_MEMORY }, limits } : cache.resources;
  if (!draft.instance.spec.redis.managed) generatePassword(draft, 'redis.cache.managed');
  const address = run(draft, {
    field: 'redis.cache',
    suffix: 'redis-cache',
    group: 'cache',
    settings: { ...cache, resources },
    spec: (name) => ({ redisConfig: evicting(draft, `${name}-config`, String(memory ?? USUAL_MEMORY)) }),
    marks: { isCache: true },
  });
  // What the cache does not state, the chart takes from the main Redis.
  const connection = {
    ...address,
    port: REDIS_PORT,
    database: 0,
    scheme: 'redis',
    password: authValues(draft),
  };
  draft.values.set(REDIS.cache, connection, 'redis.cache');
}

/** Redis reads this when it starts. It changes only with the pods' resources, which restarts them. */
function evicting(draft: Draft, name: string, memory: string) {
  draft.resources.push({
    manifest: manifestOf(k8s.KubeConfigMap, {
      metadata: draft.metadata(name),
      data: { 'redis-additional.conf': configFor(memory) },
    }),
    placement: 'backends',
  });
  return { additionalRedisConfig: name };
}
