import type { Alert } from '../../model/alert';
import type { Draft } from '../../model/draft';
import { when } from '../../model/steps/plan';
import type { Monitoring } from '../backend';
import { isArchived } from '../common/postgres-archive';
import { serversOf } from './operator';

/** Two nights' copies have been missed. */
const STALE_AFTER_SECONDS = 50 * 3600;

export const monitoring = (name: string, { instance: { spec } }: Draft): Monitoring => ({
  claims: `${name}-[0-9]+(-wal)?`,
  monitor: {
    selector: { matchLabels: serversOf(name) },
    podMetricsEndpoints: [{ port: 'metrics' }],
  },
  alerts: (job) => [
    {
      alert: 'GitLabPostgresDown',
      expr: `absent(cnpg_pg_replication_in_recovery{${job}} == 0)`,
      for: '5m',
      severity: 'critical',
      summary: 'has no PostgreSQL primary',
    },
    ...when<Alert>(spec.postgres.nodes > 1, {
      alert: 'GitLabPostgresReplicaMissing',
      expr: `max(cnpg_pg_replication_streaming_replicas{${job}}) < ${spec.postgres.nodes - 1}`,
      for: '30m',
      severity: 'warning',
      summary: 'has a PostgreSQL replica that does not follow the primary',
    }),
    ...when(isArchived(spec), ...archiveAlerts(job)),
  ],
});

const archiveAlerts = (job: string): Alert[] => [
  {
    alert: 'GitLabPostgresArchiveFailing',
    expr: `max(cnpg_pg_stat_archiver_last_failed_time{${job}} - cnpg_pg_stat_archiver_last_archived_time{${job}}) > 0`,
    for: '15m',
    severity: 'critical',
    summary: "cannot archive PostgreSQL's WAL, which will fill its volume",
  },
  {
    alert: 'GitLabPostgresBackupStale',
    // The time is 0 until the first copy is complete.
    expr: `time() - max(barman_cloud_cloudnative_pg_io_last_available_backup_timestamp{${job}}) > ${STALE_AFTER_SECONDS}`,
    for: '3h',
    severity: 'warning',
    summary: 'has no recent base backup of PostgreSQL',
  },
];
