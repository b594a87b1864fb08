import { isDeepStrictEqual } from 'node:util';
import { keyAt } from '../../../chart';
import type { Difference } from '../../../chart/entries';
import { VALUES } from '../../../chart/patterns';
import { Reader } from '../../../chart/reader';
import { withHidden } from '../../../model/hidden';
import { formatPath, getIn, isMap, type Path, toPath, withValue } from '../../../model/json';
import { readRelease } from '../../../render/sync';
import type { Release } from '../../../render/sync/target';
import { rawChanges, redacted } from '../../field-changes';
import { digest } from '../finding';
import type { Revision } from './revisions';

const isEmptyMap = (value: unknown): boolean => isMap(value) && Object.keys(value).length === 0;

/** The chart values that differ, whatever installs the chart. To state a default, or an empty map, is no change. */
export function valueDifferences(before: Release, after: Release): Difference[] {
  const [old, next] = [withHidden(before), withHidden(after)];
  const releases = [new Reader({ ...before, values: old }), new Reader({ ...after, values: next })] as const;
  return rawChanges(old, next, [VALUES]).flatMap((change) => {
    const key = keyAt(change.path.slice(1));
    const [from, to] = [change.before, change.after].map((value, side) =>
      value === undefined || isEmptyMap(value) ? key && releases[side]?.assumed(key) : value,
    );
    return isDeepStrictEqual(from, to) ? [] : { ...change, before: from, after: to, old, next, releases };
  });
}

const WHERE_VALUES_ARE = [
  ...['spec.values', 'spec.chart.values'],
  ...['values', 'valuesObject', 'parameters'].map((key) => `spec.source.helm.${key}`),
].map(toPath);

const withoutValues = (release: unknown): unknown =>
  WHERE_VALUES_ARE.reduce((rest, path) => withValue(rest, path, undefined), release);

/** A Secret's data counts as one value, because a slip in sealing can put part of a credential into a key's name. */
const withDataAsOne = (object: unknown): unknown =>
  getIn(object, 'kind') === 'Secret'
    ? ['data', 'stringData'].reduce(
        (secret, key) => withValue(secret, [key], JSON.stringify(getIn(secret, key))),
        object,
      )
    : object;

const NO_VALUES = new Reader({ name: '', chart: '', values: {} });

function objectDifferences({ kind, name, before, after }: Revision): Difference[] {
  const [old, next] = [before, after].map(withDataAsOne);
  const common = { object: `${kind} ${name}`, old, next, releases: [NO_VALUES, NO_VALUES] as const };
  if (old !== undefined && next !== undefined)
    return rawChanges(old, next, [kind]).map((change) => ({ ...change, ...common }));
  return [{ ...common, path: [kind], before: old, after: next, oneSidedFrom: 1, parents: [] }];
}

/** `releaseNames` tell GitLab's release on each side. Its values are compared even if another object takes it over. */
export function differencesIn(
  revisions: readonly Revision[],
  releaseNames: readonly string[] = [],
): Difference[] {
  const [from, to] = (['before', 'after'] as const).map((side, index) =>
    revisions
      .map((revision) => ({ revision, manifest: revision[side], release: readRelease(revision[side]) }))
      .find(({ release }) => release && release.name === releaseNames[index]),
  );
  if (!from?.release || !to?.release) return revisions.flatMap(objectDifferences);
  const others = revisions.filter((each) => each !== from.revision && each !== to.revision);
  const installer =
    from.revision.kind === to.revision.kind
      ? [{ ...to.revision, before: withoutValues(from.manifest), after: withoutValues(to.manifest) }]
      : [from.revision, to.revision];
  return [
    ...valueDifferences(from.release, to.release),
    ...[...installer, ...others].flatMap(objectDifferences),
  ];
}

const fieldOf = ({ path }: Difference): Path => path.slice(1);

/** Where a difference is, as in `spec.interval of HelmRelease acme`. */
export function placeOf(difference: Difference): string {
  const field = formatPath(fieldOf(difference));
  return [field, difference.object ?? ''].filter(Boolean).join(' of ');
}

const LONGEST_VALUE = 80;

/** A difference's two sides as they may be shown: no credential, and a digest for what is sealed or long. */
export function sidesOf(difference: Difference): (string | undefined)[] {
  const { path, before, after } = difference;
  if (path.length === 1) return [before, after].map((side) => (side === undefined ? side : 'present'));
  // Any field may hold a credential once it is patched, so each is treated as a chart value is.
  const shown = redacted({ ...difference, path: [VALUES, ...fieldOf(difference)] });
  return (['before', 'after'] as const).map((side) => {
    const [raw, value] = [difference[side], shown[side]];
    if (value === undefined || value === '') return undefined;
    if (path[0] === 'Secret' && path[1] !== 'metadata')
      return getIn(difference.old, 'sops') ? `(sealed ${digest(JSON.stringify(raw))})` : '(hidden)';
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return text.length > LONGEST_VALUE || text.includes('\n') ? `(text ${digest(text)})` : text;
  });
}
