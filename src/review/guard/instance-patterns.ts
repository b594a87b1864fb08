import { type Group, groupBy } from '../../model/group-by';

/** `text` with `<name>` and `<namespace>` for those of the instance `id`. */
export function withNamePlaceholders(text: string, id: string): string {
  const [, namespace, name] = id.split('/');
  if (namespace === undefined || name === undefined) return text;
  const longestFirst = [name, namespace].sort((a, b) => b.length - a.length);
  const either = longestFirst.map((word) => word.replace(/[^\w-]/g, '\\$&')).join('|');
  return text.replace(new RegExp(`(?<![a-z\\d])(${either})(?![a-z\\d])`, 'g'), (word) =>
    word === name ? '<name>' : '<namespace>',
  );
}

/** Up to this many instances, each instance's own values read better than a pattern. */
const MOST_SPELLED_OUT = 3;

/**
 * Groups equal items, and then those that differ only by their instance's name, as a profile's `{name}` makes
 * them. `show` gives a text of the group's first item as it holds for all of them.
 */
export function groupAlike<T>(
  items: Iterable<T>,
  keyOf: (item: T) => string,
  instanceOf: (item: T) => string,
): { group: Group<T>; show: (text: string) => string }[] {
  const equal = groupBy(items, keyOf);
  const lone = equal.flatMap((group) => (group.length === 1 ? group : []));
  const patterns = groupBy(lone, (item) => withNamePlaceholders(keyOf(item), instanceOf(item)));
  const patternOf = new Map(
    patterns.flatMap((group) =>
      group.length > MOST_SPELLED_OUT ? group.map((item) => [item, group] as const) : [],
    ),
  );
  return equal.flatMap((group) => {
    const [first] = group;
    const pattern = patternOf.get(first);
    if (!pattern) return { group, show: (text: string) => text };
    return pattern[0] === first
      ? { group: pattern, show: (text) => withNamePlaceholders(text, instanceOf(first)) }
      : [];
  });
}
