import type { Comparison } from './comparison';
import type { Effect, RenderRule } from './effect';
import { flawsOf } from './flaws';
import type { ChartObject } from './objects';

const INVALID: RenderRule = {
  rule: 'render-invalid',
  when: 'An object becomes [malformed](verify.md#malformed-objects), for example with a request above its limit',
  severity: 'blocking',
  lead: 'the cluster refuses these objects, so the release would fail',
  fix: '"gitlab-fleet verify INSTANCE" names the value, and says how to mend it.',
};

/** The flaws that a change brings in. One that the baseline has too is for `verify` to report. */
export function invalidEffects(comparison: Comparison): Effect[] {
  const refusalsOf = (object: ChartObject | undefined) =>
    (object ? flawsOf(object, comparison.cluster) : [])
      .filter(({ isTolerated }) => !isTolerated)
      .map(({ what }) => what);
  return comparison.after.flatMap((object) =>
    refusalsOf(object)
      .filter((what) => !refusalsOf(comparison.formerOf(object)).includes(what))
      .map((what) => ({ harm: INVALID, object, part: `with ${what}` })),
  );
}

export const INVALID_RULES = [INVALID];
