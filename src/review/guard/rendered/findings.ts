import { createHash } from 'node:crypto';
import { type Group, groupBy } from '../../../model/group-by';
import { listOf } from '../../wording';
import { arrow, type Finding, token, transition } from '../finding';
import { type Cause, isAbout, suspectsOf } from './causes';
import type { Comparison } from './comparison';
import type { Effect } from './effect';
import { IMAGE_RULES, imageEffects } from './images';
import { IMMUTABLE_RULES, immutableEffects } from './immutable';
import { INVALID_RULES, invalidEffects } from './invalid';
import { MOUNT_RULES, mountEffects } from './mounts';
import { REMOVAL_RULES, removalEffects } from './removals';

const JUDGES = [immutableEffects, invalidEffects, removalEffects, mountEffects, imageEffects];

const MOST_EFFECTS = 8;

/** Past this many effects, an id spells out the first effect and has a digest for all. */
const MOST_IN_ID = 2;

function changeOf(parts: readonly string[]): string {
  if (parts.length <= MOST_IN_ID) return parts.join('+');
  const digest = createHash('sha256').update(parts.join('+')).digest('hex').slice(0, 8);
  return `${parts[0] ?? ''}+${parts.length - 1}~more@${digest}`;
}

function observe(comparison: Comparison, effects: Group<Effect>, suspects: readonly Cause[]): Finding {
  const [{ harm }] = effects;
  const spelt = (spell: (subject: string, ends: Effect['ends']) => string) => {
    const texts = effects.map(({ object, part, ends }) =>
      spell([comparison.label(object), part ?? []].flat().join(' '), ends),
    );
    return [...new Set(texts)].sort();
  };
  const sentences = spelt((subject, ends) => (ends ? `${subject} (${arrow(...ends)})` : subject));
  return {
    severity: harm.severity,
    rule: harm.rule,
    change: changeOf(spelt((subject, ends) => token(subject) + (ends ? `=${transition(...ends)}` : ''))),
    message: `${harm.lead}: ${listOf(sentences, MOST_EFFECTS)}`,
    fix: harm.fix,
    fields: suspects[0]?.fields ?? [],
  };
}

/**
 * Judges two renders by the rules of Kubernetes. One change needs one acceptance, so where the `guarded` findings
 * already block every value that can have done a harm, that harm is a warning which tells the reviewer more.
 */
export function renderRules(
  comparison: Comparison,
  causes: readonly Cause[],
  guarded: readonly Finding[],
): Finding[] {
  const blocking = guarded.filter(({ severity }) => severity === 'blocking');
  const isBlocked = (cause: Cause) =>
    cause.path !== undefined && blocking.some((each) => isAbout(each, cause));
  const effects = JUDGES.flatMap((judge) => judge(comparison));
  const causesBehind = (effect: Effect) => suspectsOf([effect], causes);
  const isRestated = (effect: Effect) =>
    guarded.some(
      (each) =>
        effect.harm.restates?.test(each.rule) && causesBehind(effect).some((cause) => isAbout(each, cause)),
    );
  return groupBy(
    effects.filter((effect) => !isRestated(effect)),
    ({ harm }) => harm.rule,
  ).map((group) => {
    const suspects = suspectsOf(group, causes);
    const finding = observe(comparison, group, suspects);
    const isCovered = finding.severity === 'blocking' && suspects.length > 0 && suspects.every(isBlocked);
    return isCovered ? { ...finding, severity: 'warning' } : finding;
  });
}

/** Why one side has no objects. */
export interface RenderFailure {
  readonly side: 'baseline' | 'change';
  readonly chart: string;
  readonly reason: string;
}

export const failureText = ({ side, reason }: RenderFailure): string =>
  `${side === 'baseline' ? 'the baseline' : 'this change'} was not rendered: ${reason}`;

/** What cannot be rendered cannot be judged. */
export const failureRule = (failures: readonly RenderFailure[], causes: readonly Cause[]): Finding => ({
  severity: 'blocking',
  rule: 'render-failed',
  change: failures.map(({ side, chart }) => `${side}@${token(chart)}`).join('+'),
  message: failures.map(failureText).join('; '),
  fix: failures.some(({ side }) => side === 'change')
    ? '"gitlab-fleet verify INSTANCE" says more. Accept this only if the chart needs values that only the cluster can read.'
    : "Provide the baseline's chart. If its values never rendered, compare the change with the cluster yourself.",
  fields: causes[0]?.fields ?? [],
});

export const limitRule = (limits: readonly string[], causes: readonly Cause[]): Finding => ({
  severity: 'unguarded',
  rule: 'render-partial',
  message: `the render may differ from what the cluster will run: ${limits.join('; ')}`,
  fix: 'Make sure that what it leaves out removes, renames or remounts nothing.',
  fields: causes[0]?.fields ?? [],
});

export const RENDER_RULES = [
  ...IMMUTABLE_RULES,
  ...INVALID_RULES,
  ...REMOVAL_RULES,
  ...MOUNT_RULES,
  ...IMAGE_RULES,
];
