import type { MANAGED } from '../../../backends';
import { blocks, type Entry, harmless, isAddedOrRemoved } from '../../../chart/entries';
import { unknownIn } from '../../../chart/outcome';
import { anyOf } from '../../../chart/patterns';
import { BACKEND_TITLES } from '../rules/servers';
import { BOOKKEEPING, steersATool } from './objects';

/** What is known of changes to the objects of a backend's operator. Any other change to them blocks. */
export function entriesOf({ role, kinds: { holdData, others }, changes }: (typeof MANAGED)[number]): Entry[] {
  const kinds = anyOf(...holdData, ...others);
  return [
    ...changes.entries,
    // The rule on backends judges the object that holds the data, and the other objects follow it.
    harmless(kinds, isAddedOrRemoved),
    harmless(
      `${kinds}.metadata.annotations.${BOOKKEEPING}`,
      (found) => !/Replace|Force/.test(String(found.after)),
    ),
    harmless(`${kinds}.metadata.annotations`, (found) => !steersATool(found)),
    blocks(unknownIn(role, `how ${BACKEND_TITLES[role]} keeps its data`), kinds),
  ];
}
