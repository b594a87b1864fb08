import { gitalyLayout } from './gitaly-layout';
import { getIn, textAt } from './json';
import { amount, multiplied } from './quantity';
import type { InstanceSpec } from './schema/instance';

export const GITALY_SIZE = '50Gi';

/**
 * A backup holds the repositories twice: as they are copied, and in the archive. An adopted installation often sizes
 * and lists its volumes in `helm.values`, so the largest of them is taken for each storage in the cluster.
 */
export function scratchSize({ gitaly, helm }: InstanceSpec): string {
  const { shards, virtual } = gitalyLayout(helm?.values);
  const persistence = [getIn(helm?.values, 'gitlab.gitaly'), ...virtual];
  const largest = persistence
    .flatMap((owner) => textAt(owner, 'persistence.size') ?? [])
    .reduce((a, b) => (amount(b) > amount(a) ? b : a), gitaly?.storage?.size ?? GITALY_SIZE);
  const storages = Math.max(shards.length, gitaly?.shards?.length ?? 0) + virtual.length;
  return multiplied(largest, 2 * Math.max(storages, 1));
}
