import type { Instance } from '../../model/instance';
import { textAt } from '../../model/json';
import {
  BUCKET_CLASSES,
  BUCKET_VALUES,
  type BucketClass,
  hasBucket,
  NEWER_BUCKETS,
} from '../../model/schema/object-storage';
import { switchedOn } from '../facts/reading';
import { BUCKET_SWITCHES } from '../facts/release';

/** What `backup-utility` calls each class of bucket that it copies. It leaves out the dependency proxy's cache. */
const PARTS: Readonly<Partial<Record<BucketClass, string>>> = {
  'agent-plan-content': 'agent_plan_content',
  artifacts: 'artifacts',
  'ci-catalog-bundles': 'ci_catalog_bundles',
  'ci-secure-files': 'ci_secure_files',
  lfs: 'lfs',
  'mr-diffs': 'external_diffs',
  packages: 'packages',
  pages: 'pages',
  registry: 'registry',
  terraform: 'terraform_state',
  uploads: 'uploads',
};

export const BUCKET_PARTS = Object.values(PARTS);

export interface BucketsInBackups {
  /** The parts whose feature is on, without which a backup is incomplete. */
  readonly used: readonly string[];
  /** Those that are off and keep the chart's generic name, under which the toolbox may find a stranger's bucket. */
  readonly foreign: readonly string[];
}

export function bucketsInBackups({ spec, version }: Instance, values: unknown): BucketsInBackups {
  // Where others wire the storage, a bucket that looks unused here may hold data.
  const isKnown = !spec.objectStorage?.custom && !spec.helm.valuesFrom?.length;
  const used: string[] = [];
  const foreign: string[] = [];
  for (const bucketClass of BUCKET_CLASSES) {
    const [part, toggle] = [PARTS[bucketClass], BUCKET_SWITCHES[bucketClass]];
    const isNewer = bucketClass in NEWER_BUCKETS;
    if (!part || !toggle || !hasBucket(version.chart, bucketClass)) continue;
    // The others always have a name, if only in the credentials Secret.
    const isOptional = isNewer || bucketClass === 'pages' || bucketClass === 'registry';
    const hasDomain = (bucketClass === 'pages' || bucketClass === 'registry') && spec.domains?.[bucketClass];
    if (switchedOn(values, ...toggle)) used.push(part);
    else if (isKnown && isOptional && !hasDomain && !textAt(values, BUCKET_VALUES[bucketClass]))
      foreign.push(part);
  }
  return { used, foreign };
}
