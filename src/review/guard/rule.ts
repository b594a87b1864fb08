import type { Scope } from '../../chart/entries';
import { Reader } from '../../chart/reader';
import type { VersionMap } from '../../model/catalog';
import type { Facts } from '../../model/facts';
import { memoized } from '../../model/memoized';
import type { Revision } from './accounting/revisions';
import type { Finding } from './finding';

/** When a rule speaks, by its id or by several with commas between them. `<word>` in an id stands for any part. */
type Occasions = Readonly<Record<string, string>>;

/** One entry of the guard's list. The accounting and the reference page are derived from these. */
export interface Rule {
  readonly blocks?: Occasions;
  readonly warns?: Occasions;
  readonly unguarded?: Occasions;
  /** The differences of which it says all that there is to say, be that nothing. */
  readonly covers?: readonly Scope[];
  /** By id, the patterns of the differences that follow from a finding, so that one change gives one finding. */
  readonly explains?: Readonly<Record<string, readonly string[]>>;
  /** It judges an instance's facts, its chart values or one of its objects. A rule that needs more has none. */
  readonly ofFacts?: (before: Facts, after: Facts, map: VersionMap | undefined) => Finding[];
  readonly ofValues?: (before: Reader, after: Reader) => Finding[];
  readonly ofObject?: (revision: Revision) => Finding[];
}

const expressionOf = memoized(
  (ids) => new RegExp(`^(${ids.replaceAll('.', '\\.').replace(/<\w+>/g, '.+').replaceAll(', ', '|')})$`),
);

export const isAmong = (id: string, ids: string): boolean => expressionOf(ids).test(id);
