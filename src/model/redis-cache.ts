import type { InstanceSpec } from './schema/instance';
import type { Settings } from './settings';

export function isCacheManaged({ redis }: InstanceSpec): boolean {
  const { managed, credentialsSecret, host, sentinel } = redis?.cache ?? {};
  return managed ?? (redis?.managed === true && (credentialsSecret ?? host ?? sentinel) === undefined);
}

/**
 * The settings as if the cache were the instance's Redis, for the backend that serves it. The chart has one password
 * for the sentinels of both, so a managed cache has sentinels just where the main Redis has ours.
 */
export function asCache(spec: Settings): Settings | undefined {
  const { cache, managed, topology, nodes, image, storage } = spec.redis;
  if (!cache) return undefined;
  return {
    ...spec,
    redis: {
      ...cache,
      managed: isCacheManaged(spec),
      topology: managed ? topology : 'standalone',
      nodes,
      storage,
      image: cache.image ?? image,
      passwordKey: cache.passwordKey ?? 'password',
      database: cache.database ?? 0,
      tls: cache.tls ?? false,
      auth: cache.auth ?? true,
    },
  };
}
