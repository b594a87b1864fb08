import { BUNDLED_SERVICES, switchedOnIn } from '../../chart/bundled';
import { Reader } from '../../chart/reader';
import type { FinalValues } from '../../model/chart-values';
import type { Draft } from '../../model/draft';
import { fieldBehind } from '../chart/origin';

const CLUSTER_WIDE = BUNDLED_SERVICES.filter(({ isClusterWide }) => isClusterWide);

/** Warns of what an `applier` that is confined to the namespace would refuse, and the whole release with it. */
export function checkConfined(draft: Draft, final: FinalValues, applier: string, orElse: string): void {
  for (const { path } of switchedOnIn(Reader.of(draft, final), CLUSTER_WIDE)) {
    const message = `${path} by default brings cluster-wide objects, which ${applier} does not allow, and the release then fails`;
    draft.report(
      'warning',
      fieldBehind(final, path),
      message,
      `Use the cluster's own instead, or ${orElse}.`,
    );
  }
}
