import {
  blocks,
  comes,
  comesOrGoes,
  goes,
  harmless,
  notJudged,
  ruled,
  type Test,
  under,
  warns,
} from '../../model/rulings';
import type { Changes } from '../backend';
import { POSTGRES_DEFAULTS } from '../common/postgres-defaults';
import { POSTGRES_STOPPED, registryComesOrLeaves, TUNING } from '../common/postgres-changes';
import { archiverOf } from './archive';

const UNARCHIVED = {
  rule: 'postgres-archive',
  harm: 'PostgreSQL is no longer copied to the bucket, so it cannot be recovered to a point in time',
  fix: "Keep the archive, unless GitLab's own backups are enough.",
  fields: ['postgres.archive.enabled'],
};

const MOVED = {
  rule: 'postgres-archive-moved',
  harm: 'the archive begins anew, and nothing can be recovered from the new place until a base backup is there',
  fix: 'Keep it, or take a base backup as soon as this is deployed. Nothing deletes the old archive.',
  fields: ['postgres.archive.folder', 'objectStorage'],
};

const SHORTENED = {
  rule: 'postgres-archive-retention',
  harm: 'the older base backups and their WAL are deleted',
  fix: 'Keep it, unless nothing older will have to be recovered.',
  fields: ['postgres.archive.keepDays'],
};

const SIGN_IN = {
  rule: 'postgres-archive-access',
  harm: 'if PostgreSQL cannot reach the bucket this way, its WAL fills the volume',
  fix: "Once it is deployed, see that the Cluster's condition ContinuousArchiving is still true.",
  fields: ['postgres.archive.ca', 'objectStorage'],
};

const DAYS: Readonly<Record<string, number>> = { d: 1, w: 7, m: 31 };

/** Without a policy, everything is kept. */
const daysOf = (policy: unknown): number =>
  typeof policy === 'string' ? parseInt(policy, 10) * (DAYS[policy.slice(-1)] ?? NaN) : Infinity;

const keepsStore: Test = ({ facts: [before, after] }) => {
  const [old, next] = [before.stores?.postgres, after.stores?.postgres];
  return old?.kind === next?.kind && old?.name === next?.name;
};

const changesMajor: Test = ({ facts: [before, after] }) =>
  before.stores?.postgres?.version !== after.stores?.postgres?.version;

const PODS = '{resources,affinity,topologySpreadConstraints,priorityClassName,imagePullSecrets}';

export const changes: Changes = {
  orders: /cnpg\.io/,
  inPatches: /cnpg\.io|kind\W+(Cluster|Database|ObjectStore|ScheduledBackup)\b/,
  // It recovers only into a new Cluster.
  restore: undefined,
  freeForm: ['connectionParameters'],
  defaults: POSTGRES_DEFAULTS,
  entries: [
    harmless(
      '{Cluster,Database,Pooler,ObjectStore,ScheduledBackup}.metadata.labels',
      ({ path }) => !String(path[3]).includes('cnpg.io'),
    ),
    blocks(
      POSTGRES_STOPPED,
      'Cluster.metadata.annotations.cnpg_io/{hibernation,fencedInstances,reconciliationLoop}',
      ({ after }) => typeof after === 'string' && !['off', '[]', 'enabled'].includes(after),
    ),
    harmless('Cluster.metadata.annotations.cnpg_io/{hibernation,fencedInstances,reconciliationLoop}'),
    ...under('Cluster.spec', [
      ruled('{imageName,instances,{storage,walStorage}.{size,storageClass}}'),
      ruled('walStorage', comesOrGoes),
      // These are read once, when the database is made.
      harmless('bootstrap.initdb.{postInit*,locale*}'),
      harmless(`{${PODS},enablePDB,imagePullPolicy,logLevel,monitoring,primaryUpdateMethod}`),
      harmless(`postgresql.parameters.${TUNING}`),
      harmless('plugins.barman-cloud_*', comes),
      blocks(UNARCHIVED, 'plugins', ({ old, next }) => Boolean(archiverOf(old)) && !archiverOf(next)),
      ruled('plugins.*.parameters.serverName', changesMajor),
      blocks(MOVED, 'plugins.*.parameters.serverName'),
      warns(SIGN_IN, '{serviceAccountTemplate,inheritedMetadata}', ({ old, next }) =>
        Boolean(archiverOf(old) && archiverOf(next)),
      ),
      harmless('{serviceAccountTemplate,inheritedMetadata}'),
      notJudged('{postgresql.pg_hba,env,envFrom,certificates,managed.services}'),
      harmless('managed.roles.registry.{name,login,passwordSecret}', registryComesOrLeaves(5)),
      notJudged('managed.roles.*', comes),
    ]),
    ...under('Pooler.spec', [
      harmless('{instances,pgbouncer.parameters.{max_client_conn,*_pool_size}}'),
      harmless(`template.spec.{${PODS},nodeSelector,tolerations,containers.*.{image,resources}}`),
      blocks(POSTGRES_STOPPED, 'pgbouncer.paused', ({ after }) => after === true),
      notJudged('{template,serviceTemplate,deploymentStrategy,pgbouncer.{paused,parameters,pg_hba}}'),
    ]),
    ...under('ObjectStore.spec', [
      harmless('retentionPolicy', ({ before, after }) => daysOf(after) >= daysOf(before)),
      blocks(SHORTENED, 'retentionPolicy'),
      blocks(MOVED, 'configuration.{destinationPath,endpointURL}'),
      harmless(
        '{configuration.{data,wal}.{compression,jobs,maxParallel},instanceSidecarConfiguration.resources}',
      ),
      warns(SIGN_IN, '{configuration.{*Credentials,endpointCA},instanceSidecarConfiguration}'),
    ]),
    blocks(UNARCHIVED, 'ScheduledBackup', (found) => goes(found) && keepsStore(found)),
    blocks(UNARCHIVED, 'ScheduledBackup.spec.suspend', ({ after }) => after === true),
    harmless('ScheduledBackup.spec.{schedule,immediate,suspend,target}'),
  ],
};
