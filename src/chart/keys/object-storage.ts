import { keysAt, listed, plain, secretReference } from '../key';

export const OBJECT_STORE = keysAt('global.appConfig.object_store', {
  enabled: listed(false),
  proxy_download: listed(true),
  storage_options: listed({}),
  connection: secretReference('connection'),
});

export const BACKUP_BUCKETS = keysAt('global.appConfig.backups', {
  bucket: listed('gitlab-backups'),
  tmpBucket: listed('tmp'),
});

const feature = (isOn: boolean, bucket: string) => ({
  enabled: listed(isOn),
  bucket: listed(bucket),
  connection: listed({}),
});

const usualFeature = (bucket: string) => ({ ...feature(true, bucket), proxy_download: listed(true) });

/** The features of Rails that keep files, each in a bucket of its own. */
export const STORED = keysAt('global.appConfig', {
  artifacts: usualFeature('gitlab-artifacts'),
  lfs: usualFeature('git-lfs'),
  packages: usualFeature('gitlab-packages'),
  uploads: usualFeature('gitlab-uploads'),
  ciSecureFiles: feature(false, 'gitlab-ci-secure-files'),
  dependencyProxy: feature(false, 'gitlab-dependency-proxy'),
  externalDiffs: feature(false, 'gitlab-mr-diffs'),
  terraformState: feature(false, 'gitlab-terraform-state'),
  agentPlanContent: plain.inCharts('>=10').with(feature(false, 'gitlab-agent-plan-content')),
  ciCatalogBundles: plain.inCharts('>=10.3').with(feature(false, 'gitlab-ci-catalog-bundles')),
});
