/** The differences that follow from what a rule has found, so that one change gives one finding. */
interface Explanation {
  readonly by: RegExp;
  readonly pattern: string;
}

const explains = (by: RegExp, ...patterns: string[]): Explanation => ({
  by,
  pattern: `{${patterns.join(',')}}`,
});

const DELIVERY = '{Secret,ExternalSecret,PushSecret,SecretStore,Password}';
const ENTRIES = '{Kustomization,Application,AppProject}';

export const EXPLANATIONS: readonly Explanation[] = [
  explains(
    /^(sync|release-kind)$/,
    ENTRIES,
    'HelmRelease',
    'GitLab',
    '*.metadata.annotations',
    'values.upgradeCheck',
  ),
  explains(
    /^release-(owner|name)$/,
    '{HelmRelease,GitLab}.metadata.name',
    `${ENTRIES}.metadata.namespace`,
    '{AppProject.spec.destinations,Application.spec.destination.namespace}',
  ),
  explains(/^release-name$/, 'values.gitlab.toolbox.extraEnvFrom.BACKUP_JOB.configMapKeyRef.name'),
  explains(
    /^source$/,
    'Kustomization.spec.{sourceRef,path}',
    'Application.spec.source.{repoURL,targetRevision,path}',
  ),
  explains(/^source-branch$/, 'Application.spec.source.targetRevision'),
  explains(/^operator-installer-/, 'Application.spec.{source,destination,ignoreDifferences}', 'AppProject'),
  explains(/^secrets-provider$/, DELIVERY, 'Application.spec.{source.plugin,ignoreDifferences}'),
  explains(
    /^secrets-(store|key-prefix)$/,
    'ExternalSecret.spec.{secretStoreRef,dataFrom}',
    'PushSecret.spec.{secretStoreRefs,data}',
  ),
  explains(/^rails-secret$/, 'Application.spec.ignoreDifferences'),
  explains(
    /^postgres-(mode|address|replaced|adopted)$/,
    'values.{global,gitlab.*}.psql',
    'values.postgresql',
  ),
  explains(/^redis-(mode|replaced|address)$/, 'values.{global.redis,redis}'),
  explains(/^bundled-postgresql-removed$/, 'values.postgresql'),
  explains(/^bundled-redis-removed$/, 'values.redis'),
  explains(/^minio-removed$/, 'values.{global.minio,minio}'),
  explains(
    /^bundled-removed$/,
    'values.{installCertmanager,{certmanager,prometheus,gitlab-runner}.install,nginx-ingress.enabled}',
  ),
  explains(/^praefect$/, 'values.{global,gitlab}.praefect'),
  explains(/^gitaly-storages$/, 'values.global.{gitaly.external,praefect.virtualStorages}'),
  explains(/^gitaly-hidden$/, 'values.{global,gitlab}.{gitaly,praefect}.{enabled,persistence.enabled}'),
  explains(/^gitaly-volume$/, 'values.gitlab.gitaly.persistence'),
  explains(
    /^sidekiq-queue/,
    'values.gitlab.sidekiq.pods.*.{name,minReplicas,maxReplicas,concurrency,resources}',
  ),
  explains(/^database-registry\.database$/, 'values.registry.database'),
  explains(/^database-global\.redis\./, 'values.global.redis.{queues,sharedState,traceChunks}'),
  explains(
    /^(endpoint|storage-connection)$/,
    'values.gitlab.toolbox.backups.objectStorage.config',
    'ExternalSecret.spec.dataFrom',
  ),
  explains(
    /^storage-provider$/,
    'values.gitlab.toolbox.backups.objectStorage',
    'ExternalSecret.spec.{dataFrom,target.template}',
  ),
  explains(/^backups$/, 'values.gitlab.toolbox.backups.cron'),
  explains(/^domain-registry$/, 'values.registry.enabled'),
  explains(/^domain-kas$/, 'values.global.kas.enabled'),
  explains(/^domain-pages$/, 'values.global.pages.enabled'),
  explains(/^edition$/, 'values.global.gitlab.license'),
];
