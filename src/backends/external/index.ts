import type { PostgresBackend, RedisBackend } from '../roles';
import { connectCache, connectPostgres, connectRedis } from './build';
import { postgresDestinations, redisDestinations } from './network';

/** A PostgreSQL server that somebody else runs. */
export const externalPostgres: PostgresBackend = {
  serves: () => true,
  honours: {
    fields: ['database', 'username'],
    name: 'an external backend',
    choose: 'Set postgres.managed to false',
  },
  build: connectPostgres,
  destinations: postgresDestinations,
  managed: undefined,
};

/** A Redis server that somebody else runs. */
export const externalRedis: RedisBackend = {
  serves: () => true,
  honours: { fields: [], name: 'an external backend', choose: 'Set redis.managed to false' },
  build: connectRedis,
  buildCache: connectCache,
  destinations: redisDestinations,
  managed: undefined,
};
