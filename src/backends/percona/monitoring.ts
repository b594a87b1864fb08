import type { PodMonitorSpec } from '../../../imports/monitoring.coreos.com';
import type { Alert } from '../../model/alert';
import type { Draft } from '../../model/draft';
import { when } from '../../model/steps/plan';
import type { Monitoring } from '../backend';
import { LABEL } from './operator';
import { DROPPED, hasWalMetrics, WAITING, WAL_METRICS } from './wal-metrics';

export const PATRONI_PORT = 8008;

const watchesWal = ({ resources }: Draft): boolean =>
  resources.some(({ manifest }) => hasWalMetrics(manifest));

/** Without PMM the Percona operator runs no exporter, but Patroni serves metrics to any client over TLS. */
const patroni = (name: string, draft: Draft): PodMonitorSpec => ({
  selector: { matchLabels: { [`${LABEL}/cluster`]: name, [`${LABEL}/data`]: 'postgres' } },
  podMetricsEndpoints: [
    {
      // Patroni's port is undeclared, and its certificate names the pod and not its address. So the target
      // is found by the database's port, and then pointed at that name.
      port: 'postgres',
      relabelings: [
        {
          action: 'replace',
          sourceLabels: ['__meta_kubernetes_pod_name'],
          targetLabel: '__address__',
          replacement: `$1.${draft.serviceHost(`${name}-pods`)}:${PATRONI_PORT}`,
        },
      ],
      scheme: 'https',
      tlsConfig: { ca: { secret: { name: `${name}-cluster-cert`, key: 'ca.crt' } } },
    },
    ...when(watchesWal(draft), { port: WAL_METRICS.name }),
  ],
});

export const monitoring = (name: string, draft: Draft): Monitoring => ({
  claims: `${name}-(main-[a-z0-9]{4}-pg(data|wal)|repo[1-4])`,
  monitor: patroni(name, draft),
  alerts: (job) => [
    {
      alert: 'GitLabPostgresDown',
      expr: `absent(patroni_primary{${job}} == 1)`,
      for: '5m',
      severity: 'critical',
      summary: 'has no PostgreSQL primary',
    },
    ...when(watchesWal(draft), ...archiveAlerts(job)),
  ],
});

const archiveAlerts = (job: string): Alert[] => [
  {
    alert: 'GitLabPostgresArchiveFailing',
    expr: `max(${WAITING}{${job}}) > 300 or absent(max(${WAITING}{${job}}))`,
    for: '10m',
    severity: 'critical',
    summary:
      "is not seen to archive PostgreSQL's WAL, which is dropped once it takes a quarter of the volume",
  },
  {
    // The next nightly backup closes the gap.
    alert: 'GitLabPostgresWalDropped',
    expr: `sum(increase(${DROPPED}{${job}}[1d])) > 0`,
    for: '1m',
    severity: 'critical',
    summary:
      'has dropped WAL that it could not archive, so PostgreSQL cannot be recovered past that moment until its next backup',
  },
];
