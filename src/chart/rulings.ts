// The terms in which the guard and the backends say what a difference means.
//
// A pattern is a dotted path, and covers all that lies below it. `*` stands for any part of one key, `**.` for any
// number of keys, and `{a,b}` for either. A dot within a key is written `_`. An item of a list goes by its name,
// or else by its position.
import type { Facts } from '../model/facts';
import { qualified, sourceOf } from '../model/images';
import type { Path } from '../model/json';
import { Reader } from './reader';

/** A field's change as it is, which may hold a credential. In `path` an item of a list goes by its name. */
export interface RawChange {
  readonly path: Path;
  readonly before?: unknown;
  readonly after?: unknown;
  /** From this length on, `path` leads to something that only one side has. */
  readonly loneFrom: number;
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
  readonly comes: boolean;
  readonly goes: boolean;
  readonly facts: Sides;
}

export type Test = (found: Case) => boolean;

/** Why a difference deserves a finding. */
export interface Concern {
  readonly rule: string;
  readonly harm: string;
  readonly fix: string;
  /** The fields that can cause it, other than the chart value itself or a patch. */
  readonly fields?: readonly string[];
}

export type Ruling =
  'quiet' | 'not judged' | { readonly severity: 'blocking' | 'warning'; readonly concern: Concern };

/** Of the entries that cover a difference, the first whose test holds decides. */
export interface Entry {
  readonly pattern: string;
  readonly when?: Test;
  readonly ruling: Ruling;
}

const entry =
  (ruling: Ruling) =>
  (pattern: string, when?: Test): Entry => ({ pattern, when, ruling });

export const harmless = entry('quiet');

/** The facts record it, so one of the guard's rules has said whatever there is to say. */
export const ruled = entry('quiet');

/** It puts no data at stake, but is not known to be harmless. So is whatever no entry covers. */
export const notJudged = entry('not judged');

export const blocks = (concern: Concern, pattern: string, when?: Test): Entry =>
  entry({ severity: 'blocking', concern })(pattern, when);

export const warns = (concern: Concern, pattern: string, when?: Test): Entry =>
  entry({ severity: 'warning', concern })(pattern, when);

export const under = (prefix: string, entries: readonly Entry[]): Entry[] =>
  entries.map((each) => ({ ...each, pattern: `${prefix}.${each.pattern}` }));

export const comes: Test = (found) => found.comes;
export const goes: Test = (found) => found.goes;
export const comesOrGoes: Test = (found) => found.comes || found.goes;
/** One image on both sides, of which only the mirror differs. */
export const changesMirror: Test = ({ before, after, facts }) => {
  const [from, to] = [before, after].map(String).map((image, side) => {
    const mirror = facts[side]?.mirror;
    return mirror === undefined ? qualified(image) : sourceOf(mirror, image);
  });
  return from !== undefined && from === to && facts[0].mirror !== facts[1].mirror;
};
export const turnsOn: Test = ({ after }) => after === true;
export const turnsOff: Test = ({ after }) => after === false || after === null;
