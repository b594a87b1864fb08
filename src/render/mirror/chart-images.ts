import { imageKeys } from '../../chart/components';
import { Reader } from '../../chart/reader';
import { historyOf } from '../../model/chart-values';
import type { Draft } from '../../model/draft';
import { isIn, locateIn } from '../../model/images';
import { textAt, textOf } from '../../model/json';
import { fieldBehind } from '../chart/origin';

/** A repository in `helm.values` stands, even in a lower tier: ours would swap that image for the chart's. */
export function mirrorChart(draft: Draft): void {
  const { instance, values, report } = draft;
  const { mirror } = instance.spec.images ?? {};
  if (mirror === undefined) return;
  const locate = locateIn(mirror);
  const soFar = values.finish();
  const release = Reader.of(draft, soFar);
  for (const key of imageKeys(release)) {
    const written = textAt(soFar.values, key);
    const isReferenced = historyOf(soFar, key.segments)[0]?.reference !== undefined;
    const source = textOf(release.byDefault(key)) ?? '';
    if (written === undefined && !isReferenced) values.set(key, locate(source), 'images.mirror');
    if (written === undefined || isIn(mirror, written)) continue;
    const message = `keeps ${written} outside the mirror`;
    report('warning', fieldBehind(soFar, key), message, `Remove it, or write ${locate(written)}.`);
  }
}
