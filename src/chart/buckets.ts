import type { BucketClass } from '../model/schema/object-storage';
import { PAGES } from './components/pages';
import { GLOBAL_REGISTRY, REGISTRY } from './components/registry';
import { TOOLBOX } from './components/toolbox';
import type { Key } from './key';
import { BACKUP_BUCKETS, STORED } from './keys/object-storage';

export interface Bucket {
  readonly name: Key;
  /** The switch that puts it to use. None for the scratch bucket, which holds nothing. */
  readonly usedIf: Key | undefined;
  /** What `backup-utility` calls it. None for one that backups leave out. */
  readonly inBackups: string | undefined;
}

const ofFeature = (feature: { readonly bucket: Key; readonly enabled: Key }, inBackups?: string): Bucket => ({
  name: feature.bucket,
  usedIf: feature.enabled,
  inBackups,
});

export const BUCKETS: Readonly<Record<BucketClass, Bucket>> = {
  'agent-plan-content': ofFeature(STORED.agentPlanContent, 'agent_plan_content'),
  artifacts: ofFeature(STORED.artifacts, 'artifacts'),
  backups: { name: BACKUP_BUCKETS.bucket, usedIf: TOOLBOX.enabled, inBackups: undefined },
  'ci-catalog-bundles': ofFeature(STORED.ciCatalogBundles, 'ci_catalog_bundles'),
  'ci-secure-files': ofFeature(STORED.ciSecureFiles, 'ci_secure_files'),
  'dependency-proxy': ofFeature(STORED.dependencyProxy),
  lfs: ofFeature(STORED.lfs, 'lfs'),
  'mr-diffs': ofFeature(STORED.externalDiffs, 'external_diffs'),
  packages: ofFeature(STORED.packages, 'packages'),
  pages: { name: PAGES.objectStore.bucket, usedIf: PAGES.enabled, inBackups: 'pages' },
  registry: { name: GLOBAL_REGISTRY.bucket, usedIf: REGISTRY.enabled, inBackups: 'registry' },
  terraform: ofFeature(STORED.terraformState, 'terraform_state'),
  tmp: { name: BACKUP_BUCKETS.tmpBucket, usedIf: undefined, inBackups: undefined },
  uploads: ofFeature(STORED.uploads, 'uploads'),
};
