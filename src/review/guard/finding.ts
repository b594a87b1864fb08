import { createHash } from 'node:crypto';
import { hasHiddenPart } from '../../model/hidden';

/** What a rule has to say about one change. */
export interface Finding {
  /** `unguarded` is a warning that a change could not be judged. */
  readonly severity: 'blocking' | 'warning' | 'unguarded';
  readonly rule: string;
  /** Exactly what changes, where the rule's name does not say it all. */
  readonly change?: string;
  /** Does not name the instance, so that one line can stand for many. */
  readonly message: string;
  /** `INSTANCE` stands for the instance. */
  readonly fix: string;
  /** The fields that can cause it, the likeliest first. */
  readonly fields: readonly string[];
  /** The differences that it is about, where no rule of their own describes them. */
  readonly differences?: readonly string[];
  /** The rules whose findings it takes the place of, for good or while it blocks. */
  readonly standsFor?: Readonly<Record<'always' | 'untilAccepted', readonly string[]>>;
}

/** A finding about one instance, which `acceptedRisks` can name by its id. */
export interface Risk extends Finding {
  readonly id: string;
  readonly instance: string;
}

export const ANY_INSTANCE = '*';

/** The rule of the finding that lists what is neither known to be harmless nor explained by another. */
export const NOT_JUDGED = 'not-judged';

/** A finding about what a cluster has for all of its instances names the cluster in place of an instance. */
export const isCluster = (subject: string): boolean => !subject.includes('/');

/** The rule comes first, because YAML would take a leading `*` for an alias. */
export const findingId = ({ rule, change }: Finding, instance: string): string =>
  [rule, instance, change ?? []].flat().join(':');

export const about = (instance: string, findings: readonly Finding[]): Risk[] =>
  findings.map((finding) => ({
    ...finding,
    id: findingId(finding, instance),
    instance,
    fix: finding.fix.replaceAll('INSTANCE', () => instance),
  }));

const UNSET = '(unset)';

/** Keeps only what a plain YAML scalar can hold, in a block or between braces. */
export const token = (value: string | undefined): string =>
  !value
    ? UNSET
    : value
        .replace(/[^\w./@+=()<>: -]|:(?![\w/<])|(?<=-)>/gu, (character) =>
          Buffer.from(character).toString('hex').replace(/../g, '%$&'),
        )
        .replaceAll(' ', '~');

/** For a name that becomes part of a rule's, which a colon would end. */
export const ruleToken = (name: string): string => token(name).replaceAll(':', '%3a');

export const transition = (from: string | undefined, to: string | undefined): string =>
  `${token(from)}->${token(to)}`;

export const arrow = (from: string | undefined, to: string | undefined): string =>
  [from, to].map((side) => (side === undefined || side === '' ? UNSET : side)).join(' -> ');

/** Stands in an id for what is too long to spell out. Never give it a secret value. */
export const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);

export const chartValue = (path: string): string => `helm.values.${path}`;

/** Something that must not change unnoticed. */
export interface Watched extends Pick<Finding, 'rule' | 'fix' | 'fields'> {
  /** As in `the release name`. */
  readonly what: string;
  /** What the change would do. */
  readonly harm: string;
}

/** Observes that `watched` changes. Where the cluster holds either side, it may well be the same. */
export function changed(
  watched: Watched,
  from: string | undefined,
  to: string | undefined,
  severity: Finding['severity'] = hasHiddenPart(from) || hasHiddenPart(to) ? 'unguarded' : 'blocking',
): Finding[] {
  if (from === to) return [];
  const { rule, what, harm, fix, fields } = watched;
  const common = { severity, rule, change: transition(from, to), fields };
  if (severity !== 'unguarded')
    return [{ ...common, message: `${what} changes, ${arrow(from, to)}: ${harm}`, fix }];
  return [
    {
      ...common,
      message: `${what} cannot be compared, ${arrow(from, to)}`,
      fix: `Make sure that both are the same, or ${harm}.`,
    },
  ];
}
