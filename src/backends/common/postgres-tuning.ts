import { amount } from '../../model/quantity';
import type { Settings } from '../../model/settings';

/** At this size the shares below come to the least that GitLab's postgresql/tune.md requires. */
const REFERENCE_MEMORY = '8Gi';

/** PostgreSQL's settings for the whole server. A change of `shared_buffers` restarts it. */
export function serverParameters({ postgres: { resources, tuned = true } }: Settings) {
  // Loading GitLab's schema runs out of locks at the default of 64.
  const capacity = { max_connections: 400, max_locks_per_transaction: 256 };
  if (!tuned) return capacity;
  // Kubernetes takes a lone limit for the request too.
  const memory = resources?.requests?.memory ?? resources?.limits?.memory ?? REFERENCE_MEMORY;
  const share = (divisor: number, least: number, most = Infinity) =>
    `${Math.min(Math.max(Math.floor(amount(String(memory)) / 2 ** 20 / divisor), least), most)}MB`;
  return {
    ...capacity,
    shared_buffers: share(4, 128),
    work_mem: share(1024, 8, 64),
    maintenance_work_mem: share(32, 64, 1024),
  };
}

/** For one role only: a backup tool waits minutes for a checkpoint in one statement, and must not be cut off. */
export const limitStatements = (role: string): string => `ALTER ROLE ${role} SET statement_timeout = '60s'`;

/** Those that GitLab needs. Only a superuser may create `amcheck`. */
export const EXTENSIONS = ['pg_trgm', 'btree_gist', 'amcheck'];

/** PgBouncer's own limits, 100 clients and 20 server connections, are below what GitLab's pods open. */
export const POOLING = { max_client_conn: '2048', default_pool_size: '100' };
