import type { BucketClass } from '../model/schema/object-storage';
import { PAGES } from './components/pages';
import { GLOBAL_REGISTRY, REGISTRY } from './components/registry';
import { TOOLBOX } from './components/toolbox';
import type { Key } from './key';
import { BACKUP_BUCKETS, STORED } from './keys/object-storage';
import { Reader } from './reader';

export interface Bucket {
  readonly name: Key;
  /** The switch that puts the bucket to use. None for the scratch bucket, which holds nothing. */
  readonly usedIf: Key | undefined;
  /** What `backup-utility` calls the bucket. None for a bucket that backups leave out. */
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

/** Whether a class came during chart 10. The features of those are off by default. */
export const isNewerBucket = (bucketClass: BucketClass): boolean =>
  BUCKETS[bucketClass].name.traits.charts !== undefined;

/** Whether its feature is one that an instance may go without. For the sake of backups, it may still have a name. */
export const isOptionalBucket = (bucketClass: BucketClass): boolean =>
  bucketClass === 'registry' || bucketClass === 'pages' || isNewerBucket(bucketClass);

export function isBucketUsed(release: Reader, bucketClass: BucketClass): boolean {
  const { usedIf } = BUCKETS[bucketClass];
  return usedIf !== undefined && release.isOn(usedIf);
}

export const BUCKET_PARTS = Object.values(BUCKETS).flatMap(({ inBackups }) => inBackups ?? []);
