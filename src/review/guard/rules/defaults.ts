import { type Cost, STATED } from '../../../chart/costly-default';
import type { Difference, Sides } from '../../../chart/entries';
import { addressOf, matchedDepth } from '../../../chart/patterns';
import { costlyDefaultsOf } from '../../../render/facts/defaults';
import type { Finding } from '../finding';
import type { Rule } from '../rule';

const linesOf = (costs: readonly Cost[]): string[] =>
  costs.flatMap(({ keep }) => Object.entries(keep).map(([field, value]) => `  ${field}: ${String(value)}`));

/** One finding for all that an instance would undergo, not by an edit, but because a built-in default is another. */
export function defaultsRules(facts: Sides, differences: readonly Difference[]): Finding[] {
  const at = (pattern: string) => differences.filter(({ path }) => matchedDepth(pattern, addressOf(path)));
  const costs = costlyDefaultsOf(facts[1].stores).flatMap((each) => {
    const [from, to] = facts.map(({ defaults }) => defaults?.[each.fields[0]]);
    return from === to || from === STATED || to === STATED ? [] : (each.cost(facts, at) ?? []);
  });
  const [fatal, open] = [costs.filter(({ isFatal }) => isFatal), costs.filter(({ isFatal }) => !isFatal)];
  if (open.length === 0) return [];
  const fields = open.flatMap(({ keep }) => Object.keys(keep));
  return [
    {
      severity: 'blocking',
      rule: 'defaults',
      change: fields.join('+'),
      message: `the built-in defaults have changed: ${costs.map(({ harm }) => harm).join('; ')}`,
      fix: [
        ...(fatal.length > 0
          ? ['Set this in any case, since no acceptance here covers it:', ...linesOf(fatal)]
          : []),
        'To keep things as they are, set these fields in the instance or its profile:',
        ...linesOf(open),
        'Or accept the new defaults, after reading node_modules/gitlab-fleet/CHANGELOG.md.',
      ].join('\n'),
      fields,
      standsFor: {
        always: open.flatMap(({ rules = [] }) => rules),
        untilAccepted: fatal.flatMap(({ rules = [] }) => rules),
      },
    },
  ];
}

/** Of one instance's findings, those that no other has spoken for. */
export function withoutRepeats<Each extends Finding & { accepted?: string }>(all: readonly Each[]): Each[] {
  const said = all.flatMap(({ standsFor, accepted }) =>
    standsFor ? [...standsFor.always, ...(accepted === undefined ? standsFor.untilAccepted : [])] : [],
  );
  return all.filter(({ rule, accepted }) => accepted !== undefined || !said.includes(rule));
}

export const DEFAULTS: Rule = {
  blocks: {
    defaults:
      '[A new gitlab-fleet](review.md#after-updating-gitlab-fleet) has a default that would move data or restart a database',
  },
};
