import { isDeepStrictEqual } from 'node:util';
import type { Release } from '../../../render/sync/target';
import { type FinalValues, historyOf } from '../../../model/chart-values';
import { getIn, leaves, overlaps, type Path, startsWith, toPath } from '../../../model/json';
import { chartValue, type Finding } from '../finding';
import type { Effect } from './effect';

/** All that decides what a release renders to. */
export interface RenderInput extends Release {
  readonly postRendering?: unknown;
}

/** Something that differs between the two sides. */
export interface Cause {
  /** Where it is a chart value. */
  readonly path?: Path;
  /** The fields that can have set it. */
  readonly fields: readonly string[];
}

/** As a finding spells a field: up to a key that has a dot in it. */
function dotted(path: Path): string {
  const end = path.findIndex((key) => String(key).includes('.'));
  return path.slice(0, end < 0 ? undefined : end).join('.');
}

export function causesOf(before: RenderInput | undefined, after: RenderInput, origins: FinalValues): Cause[] {
  const differs = (path: Path) => !isDeepStrictEqual(getIn(before, path), getIn(after, path));
  const paths = [after, before].flatMap((side) => leaves(side?.values).map(([path]) => path));
  const values = [...new Map(paths.map((path) => [JSON.stringify(path), path])).values()]
    .filter((path) => differs(['values', ...path]))
    .map((path) => {
      const field = historyOf(origins, path)[0]?.field;
      return { path, fields: [...(field ? [dotted(field)] : []), chartValue(dotted(path))] };
    });
  const others = {
    postRendering: ['helm.postRenderers'],
    valuesFrom: ['helm.valuesFrom'],
    chart: ['helm.version', 'version'],
  };
  const changed = Object.entries(others).filter(([key]) => differs([key]));
  return [...values, ...changed.map(([, fields]) => ({ fields }))];
}

/** Those that can have had these effects, the likeliest first. Helm gives a sub-chart its own values and `global`. */
export function suspectsOf(effects: readonly Effect[], causes: readonly Cause[]): Cause[] {
  const isOwn = ({ path }: Cause) =>
    path !== undefined && effects.some(({ object }) => overlaps(path, object.owner));
  const reaching = causes.filter((cause) => !cause.path || cause.path.includes('global') || isOwn(cause));
  const words = effects.map(({ part }) => part?.toLowerCase() ?? '').join(' ');
  const isNamed = ({ path }: Cause) =>
    path !== undefined && words.includes(String(path.at(-1)).toLowerCase());
  const score = (cause: Cause) => Number(isOwn(cause)) + Number(isNamed(cause));
  return (reaching.length > 0 ? reaching : causes).toSorted((a, b) => score(b) - score(a));
}

/** Whether a finding of the guard is about this cause. */
export const isAbout = ({ fields }: Finding, cause: Cause): boolean =>
  fields.some((field) => cause.fields.some((own) => startsWith(toPath(own), toPath(field))));
