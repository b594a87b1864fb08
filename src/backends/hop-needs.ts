import { COMMON_NEEDS, type HopNeed } from '../chart/hop-needs';
import { Reader } from '../chart/reader';
import type { Facts } from '../model/facts';
import type { Instance } from '../model/instance';
import { compareMinors } from '../model/upgrade-path';
import { backendOf } from '.';

/** What the releases after the minor `from`, up to `to`, need of an instance, or may. */
export const needsBetween = (from: string, to: string, facts: Facts, instance: Instance): HopNeed[] =>
  [...COMMON_NEEDS, ...backendOf('objectStorage', instance.spec).hopNeeds]
    .filter(
      ({ since, applies }) =>
        compareMinors(from, since) < 0 &&
        compareMinors(since, to) <= 0 &&
        (applies?.(facts, instance.spec, Reader.ofWritten(instance)) ?? true),
    )
    .sort((a, b) => compareMinors(a.since, b.since));
