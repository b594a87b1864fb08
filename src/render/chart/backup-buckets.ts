import { BUCKETS, isBucketUsed, isOptionalBucket } from '../../chart/buckets';
import { Reader } from '../../chart/reader';
import type { Instance } from '../../model/instance';
import { BUCKET_CLASSES } from '../../model/schema/object-storage';

export interface BucketsInBackups {
  /** The parts whose feature is on, without which a backup is incomplete. */
  readonly used: readonly string[];
  /** The parts that are off and keep the chart's generic name, under which the toolbox may find a stranger's bucket. */
  readonly foreign: readonly string[];
}

export function bucketsInBackups({ spec }: Instance, release: Reader): BucketsInBackups {
  // Where others wire the storage, a bucket that looks unused here may hold data.
  const isKnown = !spec.objectStorage?.custom && !spec.helm.valuesFrom?.length;
  const used: string[] = [];
  const foreign: string[] = [];
  for (const bucketClass of BUCKET_CLASSES) {
    const { name, inBackups: part } = BUCKETS[bucketClass];
    if (!part || !release.has(name)) continue;
    const hasDomain = (bucketClass === 'pages' || bucketClass === 'registry') && spec.domains?.[bucketClass];
    if (isBucketUsed(release, bucketClass)) used.push(part);
    // The other buckets always have a name, if only in the credentials Secret.
    else if (isKnown && isOptionalBucket(bucketClass) && !hasDomain && !release.statedText(name))
      foreign.push(part);
  }
  return { used, foreign };
}
