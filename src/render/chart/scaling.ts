import type { Autoscaler } from '../../chart/component';
import { COMPONENTS } from '../../chart/components';
import { Reader } from '../../chart/reader';
import type { FinalValues } from '../../model/chart-values';
import type { Draft } from '../../model/draft';
import { amount } from '../../model/quantity';
import { fieldBehind } from './origin';

/** Where two bounds cross, the one from the lower tier gives way, and the chart's default is lowest of all. */
export function scaling({ instance, values }: Draft): void {
  const { spec, tiers } = instance;
  for (const { autoscaler, resources } of COMPONENTS) {
    const given = autoscaler && spec.components?.[autoscaler.field];
    if (!autoscaler || !given) continue;
    const field = `components.${autoscaler.field}`;
    const [minField, maxField] = [`${field}.min`, `${field}.max`];
    const { minReplicas, maxReplicas } = autoscaler.bounds;
    if (resources) values.copy(resources, `${field}.resources`);
    values.copy(minReplicas, minField);
    values.copy(maxReplicas, maxField);

    const written = Reader.ofWritten(instance);
    const { min = written.number(minReplicas), max = written.number(maxReplicas) } = given;
    if (!(min > max)) continue;
    if (tiers.rank(minField) > tiers.rank(maxField)) values.set(maxReplicas, min, minField);
    if (tiers.rank(maxField) > tiers.rank(minField)) values.set(minReplicas, max, maxField);
  }
}

/** Reports what the chart would render and Kubernetes would then refuse. */
export function checkScaling(draft: Draft, final: FinalValues): void {
  for (const { autoscaler } of COMPONENTS) if (autoscaler) checkBounds(draft, final, autoscaler);
  checkLimits(draft, final);
}

function checkBounds(draft: Draft, final: FinalValues, { field, bounds, preferred }: Autoscaler): void {
  const release = Reader.of(draft, final);
  const keyOf = (bound: 'min' | 'max') => {
    const other = preferred?.[`${bound}Replicas`];
    if (!other || release.statedText(other) === undefined) return bounds[`${bound}Replicas`];
    if (draft.instance.spec.components?.[field]?.[bound] !== undefined) {
      const message = `has no effect, because the chart prefers ${other.path}`;
      draft.report('warning', `components.${field}.${bound}`, message, 'Remove that from helm.values.');
    }
    return other;
  };
  const [minKey, maxKey] = [keyOf('min'), keyOf('max')];
  const [min, max] = [release.number(minKey), release.number(maxKey)];
  if (min > max) {
    draft.report(
      'error',
      fieldBehind(final, minKey, maxKey),
      `${field} would have at least ${min} pods and at most ${max}`,
      'Set both bounds, with the minimum no higher than the maximum.',
    );
  }
}

/** Helm merges the chart's requests under the user's limits. */
function checkLimits(draft: Draft, final: FinalValues): void {
  const release = Reader.of(draft, final);
  for (const { requests, limits } of COMPONENTS.flatMap(({ resources }) => resources ?? [])) {
    if (release.stated(requests) === null) continue;
    for (const resource of ['cpu', 'memory'] as const) {
      const [request, limit] = [release.text(requests[resource]), release.text(limits[resource])];
      if (request === undefined || limit === undefined || !(amount(request) > amount(limit))) continue;
      const whose = release.stated(requests[resource]) === undefined ? "the chart's" : 'the';
      draft.report(
        'error',
        fieldBehind(final, limits[resource], requests[resource]),
        `the ${resource} limit of ${limit} is below ${whose} request of ${request}`,
        `Raise limits.${resource}, or set requests.${resource} no higher than it.`,
      );
    }
  }
}
