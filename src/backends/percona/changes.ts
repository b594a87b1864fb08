import { getIn } from '../../model/json';
import {
  blocks,
  changesMirror,
  comes,
  comesOrGoes,
  goes,
  harmless,
  notJudged,
  ruled,
  turnsOn,
  under,
} from '../../chart/rulings';
import type { Changes } from '../backend';
import { POSTGRES_STOPPED, registryComesOrLeaves, TUNING } from '../common/postgres-changes';
import { POSTGRES_DEFAULTS } from '../common/postgres-defaults';
import { ARCHIVE_DEFAULT, ARCHIVE_ENTRIES } from './archive-changes';

const PODS = `{resources,affinity,tolerations,topologySpreadConstraints,priorityClassName,metadata,minAvailable,
  containers.*.resources}`;

export const changes: Changes = {
  orders: /percona|crunchydata/,
  inPatches: /PerconaPG/i,
  restore: { path: 'backups.pgbackrest.restore', isOn: (value) => Boolean(getIn(value, 'enabled')) },
  freeForm: ['pgbackrest'],
  defaults: [...POSTGRES_DEFAULTS, ARCHIVE_DEFAULT],
  entries: [
    ...ARCHIVE_ENTRIES,
    // It runs once, when the database is made.
    harmless('ConfigMap.data.init_sql'),
    harmless('PerconaPGCluster.metadata.labels'),
    ...under('PerconaPGCluster.spec', [
      blocks(POSTGRES_STOPPED, '{pause,unmanaged}', turnsOn),
      harmless('{pause,unmanaged}'),
      ruled('{postgresVersion,image,instances.*.replicas,backups.pgbackrest.restore}'),
      ruled('{instances,backups.pgbackrest.repos}.*', comes),
      ruled('instances.*', goes),
      ruled(
        'backups.pgbackrest.repos.*',
        ({ goes: isGone, old }) => isGone && !/"(s3|gcs|azure)":/.test(JSON.stringify(old)),
      ),
      ruled(
        '**.{*VolumeClaimSpec,volumeClaimSpec}.{storageClassName,resources.requests.storage}',
        ({ loneFrom, path }) => loneFrom >= path.length,
      ),
      harmless(`{instances.*,proxy.pgBouncer,backups.pgbackrest.{jobs,repoHost}}.${PODS}`),
      harmless('proxy', comesOrGoes),
      harmless('proxy.pgBouncer.{replicas,image,config.global.{max_client_conn,*_pool_size}}'),
      harmless(`patroni.dynamicConfiguration.postgresql.parameters.${TUNING}`),
      harmless('backups.pgbackrest.repos.*.schedules.*', ({ after }) => after !== undefined),
      harmless(
        'backups.pgbackrest.global.*-retention-{full,diff}',
        ({ before, after }) => Number(after) > Number(before),
      ),
      harmless('{imagePullSecrets,imagePullPolicy,metadata}'),
      ruled('backups.pgbackrest.image', changesMirror),
      notJudged('{crVersion,openshift,proxy,pmm,expose,exposeReplicas,backups.pgbackrest.{image,manual}}'),
      notJudged('{instances.*.sidecars,patroni.dynamicConfiguration.postgresql.pg_hba}'),
      harmless('users.registry.{name,databases,grantPublicSchemaAccess,password}', registryComesOrLeaves(4)),
      notJudged('users.*', comes),
    ]),
  ],
};
