import type { Difference, Sides } from './entries';

/** What a default would do to a running instance. */
export interface Cost {
  /** What happens, as in `Redis restarts`. */
  readonly harm: string;
  /** The fields, with their values, that keep things as they are. */
  readonly keep: Readonly<Record<string, string | number | boolean>>;
  /** The rules that say the same of a deliberate edit. */
  readonly rules?: readonly string[];
  /** It cannot work, so to accept the other defaults does not accept this one. */
  readonly isFatal?: true;
}

/** A built-in default that moves data, restarts a database or changes what clients must reach. */
export interface CostlyDefault {
  /** The field that overrides it, and any others that do. */
  readonly fields: readonly [string, ...string[]];
  /** What the default is, whatever the instance. The facts record it, so a change here is put before each user. */
  readonly is: string;
  /** `at` finds the differences that a pattern covers. */
  cost(facts: Sides, at: (pattern: string) => Difference[]): Cost | undefined;
}

/** Stands in the facts for a default that the inputs override. */
export const STATED = 'stated';
