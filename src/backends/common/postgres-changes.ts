import { REGISTRY } from '../../chart/components/registry';
import type { Test } from '../../chart/entries';

export const POSTGRES_STOPPED = {
  rule: 'postgres-stopped',
  when: "A patch pauses PostgreSQL, or takes it out of its operator's care",
  harm: 'the operator stops PostgreSQL, or stops looking after it',
  fix: 'Take the patch out, unless GitLab is meant to be down.',
};

/** The settings that size the server or say what it logs. */
export const TUNING = `{max_connections,max_locks_per_transaction,shared_buffers,*work_mem,effective_*,*_cost,*_timeout,
  max_*worker*,{min,max}_wal_size,wal_buffers,checkpoint_*,autovacuum_*,default_statistics_target,jit,log_*,track_*}`;

/** The role comes as a whole, or goes once the registry has left the server. Neither operator then drops anything. */
export const addsOrDropsRegistry =
  (depth: number): Test =>
  ({ oneSidedFrom, before, facts: [, after] }) =>
    oneSidedFrom <= depth &&
    (before === undefined ||
      !after.otherDatabases?.[REGISTRY.database.path]?.endsWith(` at ${after.postgres?.host ?? ''}`));
