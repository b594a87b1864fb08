import { coerce } from 'semver';
import type { ReleaseFacts, VolumeFacts } from '../../model/facts';
import { hiddenBy, hiddenIn } from '../../model/hidden';
import { getIn, listAt, textAt } from '../../model/json';
import {
  BUCKET_CLASSES,
  BUCKET_VALUES,
  type BucketClass,
  NEWER_BUCKETS,
} from '../../model/schema/object-storage';
import { certManagerSwitches } from '../chart/generations';
import type { Release } from '../sync/target';
import { otherDatabases, postgresFacts, redisFacts } from './databases';
import { geoFacts } from './geo';
import { gitalyFacts } from './gitaly';
import { type Read, switchedOn, unlessEmpty } from './reading';

function recordOf<T>(entries: readonly (readonly [string, T])[]): Record<string, T> | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** The value that puts a class of bucket to use, and its default. The scratch bucket holds nothing. */
export const BUCKET_SWITCHES: Readonly<Partial<Record<BucketClass, readonly [string, boolean]>>> = {
  'agent-plan-content': ['global.appConfig.agentPlanContent.enabled', false],
  artifacts: ['global.appConfig.artifacts.enabled', true],
  backups: ['gitlab.toolbox.enabled', true],
  'ci-catalog-bundles': ['global.appConfig.ciCatalogBundles.enabled', false],
  'ci-secure-files': ['global.appConfig.ciSecureFiles.enabled', false],
  'dependency-proxy': ['global.appConfig.dependencyProxy.enabled', false],
  lfs: ['global.appConfig.lfs.enabled', true],
  'mr-diffs': ['global.appConfig.externalDiffs.enabled', false],
  packages: ['global.appConfig.packages.enabled', true],
  pages: ['global.pages.enabled', false],
  registry: ['registry.enabled', true],
  terraform: ['global.appConfig.terraformState.enabled', false],
  uploads: ['global.appConfig.uploads.enabled', true],
};

const bundlesData = (chart: string): boolean => (coerce(chart)?.major ?? 0) < 10;

/** What a chart installs unless it is told not to, with the values that tell it. Chart 10 has no MinIO or nginx. */
const servicesOf = (chart: string): Record<string, readonly string[]> => ({
  ...(bundlesData(chart) ? { minio: ['global.minio.enabled'], nginx: ['nginx-ingress.enabled'] } : {}),
  'cert-manager': certManagerSwitches(chart),
  prometheus: ['prometheus.install'],
  runner: ['gitlab-runner.install'],
});

/** What `gitalyFacts` can read only from inline values: switches and lists. */
const GITALY_LAYOUT =
  /^(global|gitlab)\.(gitaly|praefect)\.(enabled|replaceInternalGitaly|persistence\.enabled|internal\.names|external|virtualStorages)\b/;

/** Reads a release's facts from its values, with the chart's defaults for what they leave out. */
export function releaseFacts(release: Release): ReleaseFacts {
  const { name, namespace, storageNamespace, chart, values, valuesFrom } = release;
  const read: Read = (path) => {
    const reference = valuesFrom.findLast(({ targetPath }) => targetPath === path);
    return reference ? hiddenBy(reference) : textAt(values, path);
  };
  const isOn = (path: string, byDefault: boolean) => switchedOn(values, path, byDefault);
  const host = (component: string) => {
    const domain = read('global.hosts.domain');
    const suffix = read('global.hosts.hostSuffix');
    return (
      read(`global.hosts.${component}.name`) ??
      (domain && `${component}${suffix ? `-${suffix}` : ''}.${domain}`)
    );
  };
  const isUnnamed = (bucketClass: BucketClass) => {
    const toggle = BUCKET_SWITCHES[bucketClass];
    return toggle && isOn(...toggle) && read(BUCKET_VALUES[bucketClass]) === undefined;
  };
  // For the sake of backups, these have a name even where they are off and hold nothing.
  const isIdle = (bucketClass: BucketClass) => {
    const toggle = BUCKET_SWITCHES[bucketClass];
    return (
      toggle && ['registry', 'pages', ...Object.keys(NEWER_BUCKETS)].includes(bucketClass) && !isOn(...toggle)
    );
  };
  const documentAt = (path: string, defaultKey: string) => {
    const secret = read(`${path}.secret`);
    return secret && hiddenIn('Secret', secret, read(`${path}.key`) ?? defaultKey);
  };
  const valuesFiles = unlessEmpty(valuesFrom.filter(({ targetPath }) => !targetPath).map(hiddenBy));
  // A file of values may well turn a service off, so then only what the release itself turns on counts.
  const isBundled = ([, switches]: [string, readonly string[]]) => {
    const stated = switches.find((path) => getIn(values, path) !== undefined);
    return stated === undefined ? !valuesFiles : isOn(stated, false);
  };
  const storageConnection = documentAt('global.appConfig.object_store.connection', 'connection');
  const keysImage = isOn('shared-secrets.enabled', true)
    ? read('global.kubectl.image.repository')
    : undefined;

  return {
    chart,
    railsVersion: read('gitlab.migrations.image.tag') ?? read('global.gitlabVersion'),
    edition: read('global.edition') ?? 'ee',
    releaseName: name,
    releaseNamespace: namespace,
    storageNamespace: storageNamespace === namespace ? undefined : storageNamespace,
    railsSecret: read('global.railsSecrets.secret') ?? `${name}-rails-secret`,
    // A mirror keeps the end of the name.
    keysImage: keysImage?.endsWith('/cng/kubectl') ? undefined : keysImage,
    domains: {
      gitlab: host('gitlab'),
      registry: isOn('registry.enabled', true) ? host('registry') : undefined,
      kas: isOn('global.kas.enabled', true) ? host('kas') : undefined,
      pages: isOn('global.pages.enabled', false) ? host('pages') : undefined,
      ssh: read('global.hosts.ssh'),
    },
    gitaly: gitalyFacts(values, read),
    postgres: postgresFacts(read),
    redis: redisFacts(read, listAt(values, 'global.redis.sentinels')),
    buckets: Object.fromEntries(
      BUCKET_CLASSES.filter((bucketClass) => !isIdle(bucketClass)).map((bucketClass) => [
        bucketClass,
        read(BUCKET_VALUES[bucketClass]),
      ]),
    ),
    unnamedBuckets: unlessEmpty(BUCKET_CLASSES.filter(isUnnamed)),
    storageConnection,
    objectStorageOff:
      storageConnection && !isOn('global.appConfig.object_store.enabled', Boolean(valuesFiles))
        ? true
        : undefined,
    registryStorage: documentAt('registry.storage', 'config'),
    bundled: unlessEmpty(
      Object.entries(servicesOf(chart))
        .filter(isBundled)
        .map(([service]) => service),
    ),
    bundledVolumes: bundlesData(chart)
      ? recordOf(bundledVolumes(values, read, Boolean(valuesFiles)))
      : undefined,
    otherDatabases: recordOf(otherDatabases(values, read)),
    hiddenGitaly: recordOf(
      valuesFrom.flatMap(({ targetPath: path = '', ...reference }) =>
        GITALY_LAYOUT.test(path) ? [[path, hiddenBy(reference)] as const] : [],
      ),
    ),
    backups: isOn('gitlab.toolbox.backups.cron.enabled', false),
    geo: geoFacts(values, read),
    valuesFiles,
  };
}

const BUNDLED_VOLUMES = [
  { service: 'minio', on: 'global.minio.enabled', at: 'minio.persistence', size: '10Gi' },
  {
    service: 'postgresql',
    on: 'postgresql.install',
    at: 'postgresql.primary.persistence',
    size: '8Gi',
    host: 'global.psql.host',
  },
  {
    service: 'redis',
    on: 'redis.install',
    at: 'redis.master.persistence',
    size: '8Gi',
    host: 'global.redis.host',
  },
];

/** A database that the chart installs unasked counts where GitLab is given no other. */
const bundledVolumes = (values: unknown, read: Read, hasValuesFiles: boolean): [string, VolumeFacts][] =>
  BUNDLED_VOLUMES.filter(({ on, host }) =>
    switchedOn(values, on, !hasValuesFiles && host !== undefined && read(host) === undefined),
  ).map(({ service, at, size }) => [
    service,
    {
      size: switchedOn(values, `${at}.enabled`, true) ? (read(`${at}.size`) ?? size) : undefined,
      class: read(`${at}.storageClass`),
    },
  ]);
