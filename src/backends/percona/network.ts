import type { Flow } from '../../model/flows';
import { getIn, textAt } from '../../model/json';
import type { Manifest } from '../../model/resource';
import { when } from '../../model/steps/plan';
import type { Images } from '../backend';
import { POSTGRES_PORT } from '../common/postgres-values';
import { archiveOf } from './archive';
import { PATRONI_PORT } from './monitoring';
import { IMAGES, LABEL } from './operator';
import { hasWalMetrics, WAL_METRICS } from './wal-metrics';

const PGBACKREST_PORT = 8432;

/** The init containers run the operator's own image. */
export const images: Images = {
  of: (cluster) => ({
    'spec.image': textAt(cluster, 'spec.image'),
    'spec.instances.0.sidecars.0.image': textAt(cluster, 'spec.instances.0.sidecars.0.image'),
    'spec.proxy.pgBouncer.image': textAt(cluster, 'spec.proxy.pgBouncer.image'),
    'spec.backups.pgbackrest.image': textAt(cluster, 'spec.backups.pgbackrest.image'),
  }),
  pullSecrets: () => ['spec.imagePullSecrets'],
  // The upgrade names a pooler's image even for a cluster that has no pooler.
  inPlans: (cluster) => [
    IMAGES.upgrade,
    textAt(cluster, 'spec.proxy.pgBouncer.image') ?? IMAGES.pgBouncer,
    ...[...IMAGES.postgres].flatMap(([major, image]) =>
      major > Number(getIn(cluster, 'spec.postgresVersion')) ? [image] : [],
    ),
  ],
};

/** The operator reaches its pods through the API server's `exec`, which no policy sees. */
export function flows(cluster: Manifest): Flow[] {
  const { name } = cluster.metadata;
  // The servers, the pooler, the backup repository and every Job.
  const all = { name, labels: { [`${LABEL}/cluster`]: name } };
  const servers = { name: `${name}-servers`, labels: { ...all.labels, [`${LABEL}/data`]: 'postgres' } };
  return [
    { from: 'clients', to: all, ports: [POSTGRES_PORT] },
    { from: all, to: all, ports: [POSTGRES_PORT, PATRONI_PORT, PGBACKREST_PORT] },
    {
      from: 'monitoring',
      to: servers,
      ports: [PATRONI_PORT, ...when(hasWalMetrics(cluster), WAL_METRICS.port)],
    },
    // Patroni elects its leader there, and a backup Job runs pgBackRest in the repository's pod.
    { from: all, to: 'apiServer' },
    ...when<Flow>(archiveOf(cluster), { from: all, to: 'objectStorage' }),
  ];
}
