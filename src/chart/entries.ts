// The terms in which the guard and the backends say what a difference means.
//
// A pattern is a dotted path, and covers all that lies below it. `*` stands for any part of one key, `**.` for any
// number of keys, and `{a,b}` for either. A dot within a key is written `_`. An item of a list goes by its name,
// or else by its position.
import type { Facts } from '../model/facts';
import { qualified, sourceOf } from '../model/images';
import type { Path } from '../model/json';
import { Key } from './key';
import type { EntryRule, Outcome } from './outcome';
import { Reader } from './reader';

/** A field's change as it is, which may hold a credential. In `path` an item of a list goes by its name. */
export interface RawChange {
  readonly path: Path;
  readonly before?: unknown;
  readonly after?: unknown;
  /** From this length on, `path` leads to something that only one side has. */
  readonly oneSidedFrom: number;
  /** The map or list that holds the value on each side. */
  readonly parents: readonly unknown[];
}

/** One thing that the baseline and the fleet say differently. Its path begins with `values`, or with a kind. */
export interface Difference extends RawChange {
  /** What reads the chart's keys on each side. For a difference in an object, it has no values. */
  readonly releases: readonly [before: Reader, after: Reader];
  /** The kind and name of its object; none for a chart value. */
  readonly object?: string;
  /** All of the chart values, or the whole object, on each side. */
  readonly old: unknown;
  readonly next: unknown;
}

/** The facts of an instance on both sides. A live release has only some. */
export type Sides = readonly [before: Partial<Facts>, after: Partial<Facts>];

/** A difference that an entry's pattern covers. */
export interface Case extends Difference {
  /** What the pattern names is added as a whole, or removed as a whole. */
  readonly isAdded: boolean;
  readonly isRemoved: boolean;
  readonly facts: Sides;
}

export type Test = (found: Case) => boolean;

/** The differences that a pattern covers, and for which the test holds. */
export interface Scope {
  readonly pattern: string;
  readonly when?: Test;
}

export const scope = (pattern: string, when?: Test): Scope => ({ pattern, when });

/** Of the entries that cover a difference, the first whose test holds decides. */
export interface Entry extends Scope {
  readonly outcome: Outcome;
  /** It decides before the rules' own scopes, and before every entry without this mark. */
  readonly isAhead?: true;
}

const entry =
  (outcome: Outcome) =>
  (pattern: string, when?: Test): Entry => ({ pattern, when, outcome });

export const harmless = entry('harmless');

/** It puts no data at stake, but is not known to be harmless. So is whatever no entry covers. */
export const notJudged = entry('not judged');

export const blocks = (rule: EntryRule, pattern: string, when?: Test): Entry =>
  entry({ severity: 'blocking', rule })(pattern, when);

export const warns = (rule: EntryRule, pattern: string, when?: Test): Entry =>
  entry({ severity: 'warning', rule })(pattern, when);

export const ahead = (...entries: Entry[]): Entry[] => entries.map((each) => ({ ...each, isAhead: true }));

export const under = <Each extends Scope>(prefix: string, entries: readonly Each[]): Each[] =>
  entries.map((each) => ({ ...each, pattern: `${prefix}.${each.pattern}` }));

export const isAdded: Test = (found) => found.isAdded;
export const isRemoved: Test = (found) => found.isRemoved;
export const isAddedOrRemoved: Test = (found) => found.isAdded || found.isRemoved;
/** One image on both sides, of which only the mirror differs. */
export const changesMirror: Test = ({ before, after, facts }) => {
  const [from, to] = [before, after].map(String).map((image, side) => {
    const mirror = facts[side]?.mirror;
    return mirror === undefined ? qualified(image) : sourceOf(mirror, image);
  });
  return from !== undefined && from === to && facts[0].mirror !== facts[1].mirror;
};

/** A part that starts has no data yet, and one that stops has a finding for that. Its switch is no such setting. */
export const isOffOnASide =
  (key: Key): Test =>
  ({ releases, path }) =>
    path.slice(1).join('.') !== key.path && releases.some((release) => release.isSurelyOff(key));

export const staysOff =
  (...keys: Key[]): Test =>
  ({ releases }) =>
    releases.every((release) => keys.every((key) => release.isSurelyOff(key)));
