import type { Finding } from '../finding';
import type { ChartObject } from './objects';

/** A rule on what only a render shows. All of its effects on one instance make one finding. */
export interface RenderRule extends Pick<Finding, 'severity' | 'fix'> {
  readonly rule: `render-${string}`;
  /** When it speaks, for the reference page. */
  readonly when: string;
  /** Begins the message, which goes on with the effects. */
  readonly lead: string;
  /** The guard's rules that say the same, where it has seen the cause. */
  readonly restates?: RegExp;
}

/** What a change does to one object. */
export interface Effect {
  readonly harm: RenderRule;
  readonly object: ChartObject;
  /** The part of the object that changes, if not all of it. */
  readonly part?: string;
  /** The old and the new value, only for what cannot hold a credential. */
  readonly ends?: readonly [from: string | undefined, to: string | undefined];
}
