import { MANAGED } from '../backends';
import type { RawChange } from '../chart/entries';
import { certaintyByForm, certaintyByKey, type Field, mayBeCredential } from '../model/credentials';
import { HIDDEN } from '../model/credentials/text';
import { formatPath, getIn, isList, isMap, type JsonMap, keysOf, type Path, textAt } from '../model/json';
import { parseOutput } from './guard/facts-file';

/** One side is absent where a field is added or removed. */
export interface FieldChange {
  readonly path: string;
  readonly before?: unknown;
  readonly after?: unknown;
}

/** The fields under which users write whatever they like, in chart values or by a patch. */
const FREE_FORM: readonly unknown[] = [
  ...['values', 'valuesObject', 'parameters', 'postRenderers'],
  ...['target', 'env', 'config'],
  ...MANAGED.flatMap(({ changes }) => changes.freeForm),
];

/** A baseline or an exported release has passed no check of ours, so it may hold a credential anywhere. */
const mustHide = (field: Field): boolean =>
  field.path.some((segment) => FREE_FORM.includes(segment))
    ? mayBeCredential(field)
    : certaintyByKey(field) === 'certain' || certaintyByForm(field) !== undefined;

/** Argo CD takes chart values as a string of YAML. */
const unwrapped = (path: Path, value: unknown): unknown =>
  typeof value === 'string' && path.slice(-2).join('.') === 'helm.values'
    ? (parseOutput(value) ?? value)
    : value;

/** The items of a list by their names, so that an insertion does not seem to change all that follow. */
function byName(list: readonly unknown[]): JsonMap | undefined {
  const names = list.map(
    (item) => textAt(item, 'targetPath') ?? textAt(item, 'name') ?? textAt(item, 'secretKey'),
  );
  if (names.includes(undefined) || new Set(names).size < list.length) return undefined;
  return Object.fromEntries(names.map((name, index) => [name ?? '', list[index]]));
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The fields in which two documents differ, down to scalars and lists of scalars. */
export function rawChanges(
  old: unknown,
  next: unknown,
  path: Path = [],
  parents: RawChange['parents'] = [],
  oneSidedAbove = Infinity,
): RawChange[] {
  if (same(old, next)) return [];
  const oneSidedFrom = Math.min(
    oneSidedAbove,
    old === undefined || next === undefined ? path.length : Infinity,
  );
  const [before, after] = [unwrapped(path, old), unwrapped(path, next)];
  const under = (segments: Iterable<string | number>, a: unknown, b: unknown) =>
    [...new Set(segments)].flatMap((key) =>
      rawChanges(getIn(a, [key]), getIn(b, [key]), [...path, key], [a, b], oneSidedFrom),
    );
  const keys = [before, after].flatMap(keysOf);
  const both = (test: (value: unknown) => boolean) =>
    [before, after].every((side) => side === undefined || test(side));

  if (both(isMap) && keys.length > 0) return under(keys.sort(), before, after);
  const [from = [], to = []] = [before, after].map((side) => (isList(side) ? side : undefined));
  const nests = [from, to].some((list) =>
    list.some(
      (item, index) =>
        typeof item === 'object' || mustHide({ path: [...path, index], value: item, parent: list }),
    ),
  );
  if (both(isList) && nests) {
    const [a, b] = [byName(from), byName(to)];
    const named = a && b ? under([a, b].flatMap(keysOf), a, b) : [];
    return named.length > 0 ? named : under([...from.keys(), ...to.keys()], from, to);
  }
  if (before !== undefined && after !== undefined && (nests || keys.length > 0))
    return [...rawChanges(before, undefined, path), ...rawChanges(undefined, after, path)];
  return [{ path, before, after, oneSidedFrom, parents }];
}

/** The change as it may be shown. */
export function redacted({ path, before, after, parents }: RawChange): FieldChange {
  const shown = (value: unknown, parent: unknown) => (mustHide({ path, value, parent }) ? HIDDEN : value);
  return { path: formatPath(path), before: shown(before, parents[0]), after: shown(after, parents[1]) };
}
