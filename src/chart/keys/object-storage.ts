import { keysAt, listed, plain, secretReference, toggle } from '../key';
import { turnsOn } from '../outcome';

export const OBJECT_STORE = keysAt('global.appConfig.object_store', {
  enabled: toggle(false),
  proxy_download: listed(true),
  storage_options: listed({}),
  connection: secretReference('connection'),
});

export const BACKUP_BUCKETS = keysAt('global.appConfig.backups', {
  bucket: listed('gitlab-backups'),
  /** It holds nothing between restores. */
  tmpBucket: listed('tmp').onChange('harmless'),
});

const OFF = {
  rule: 'storage-off',
  when: 'A class of stored files, such as LFS or external diffs, is turned off',
  harm: 'GitLab would no longer find the files of this kind that it has stored',
  fix: 'Leave it on, or have GitLab move those files back first.',
};

/** The switch by which a kind of file goes to its bucket. */
export const storedIf = (declared: typeof plain) =>
  declared.onChange('harmless', turnsOn).onChange({ severity: 'blocking', rule: OFF });

const feature = (isOn: typeof plain, bucket: string) => ({
  enabled: storedIf(isOn),
  bucket: listed(bucket),
  connection: listed({}),
});

const usualFeature = (bucket: string) => ({ ...feature(toggle(true), bucket), proxy_download: listed(true) });

/** The features of Rails that keep files, each in a bucket of its own. */
export const STORED = keysAt('global.appConfig', {
  artifacts: usualFeature('gitlab-artifacts'),
  lfs: usualFeature('git-lfs'),
  packages: usualFeature('gitlab-packages'),
  uploads: usualFeature('gitlab-uploads'),
  ciSecureFiles: feature(toggle(false), 'gitlab-ci-secure-files'),
  dependencyProxy: feature(toggle(false), 'gitlab-dependency-proxy'),
  externalDiffs: feature(toggle(false), 'gitlab-mr-diffs'),
  terraformState: feature(toggle(false), 'gitlab-terraform-state'),
  agentPlanContent: plain.inCharts('>=10').with(feature(listed(false), 'gitlab-agent-plan-content')),
  ciCatalogBundles: plain.inCharts('>=10.3').with(feature(listed(false), 'gitlab-ci-catalog-bundles')),
});
