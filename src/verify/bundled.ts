import { BUNDLED_SERVICES } from '../chart/bundled';
import { RUNNER } from '../chart/keys/runner';
import { formatPath } from '../model/json';
import type { Rendered } from '../render/render';
import type { Chart } from '../repo/charts/chart';
import type { ChartObject } from '../review/guard/rendered/objects';
import { deciderOf, type Finding, isWritten, placeOf } from './finding';

/** A bundled service that someone switched on is a warning. One that our values failed to switch off is an error. */
export async function bundledFindings(
  rendered: Rendered,
  chart: Chart,
  objects: readonly ChartObject[],
): Promise<Finding[]> {
  const isOurs = (subchart: string) =>
    subchart === RUNNER.path && rendered.instance.spec.runner !== undefined;
  const running = BUNDLED_SERVICES.filter(
    ({ subchart, isFeature }) =>
      !isFeature && !isOurs(subchart) && objects.some(({ owner }) => owner[0] === subchart),
  );
  if (running.length === 0) return [];
  const { parts } = await chart.open();
  return running.map(({ subchart, title, switches }) => {
    // MinIO's templates read their switch themselves.
    const path =
      parts.find((part) => part.path.join('.') === subchart)?.conditions[0] ?? switches[0].segments;
    const decider = deciderOf(rendered, path);
    const asked = decider !== undefined && isWritten(decider) && decider.value === true;
    return {
      check: 'bundled',
      severity: asked ? 'warning' : 'error',
      place: placeOf(rendered, decider),
      message: `the chart's bundled ${title} is on`,
      fix: `${asked ? 'Unless you mean to run it, set' : 'Set'} ${formatPath(path)} to false in helm.values.`,
    };
  });
}
