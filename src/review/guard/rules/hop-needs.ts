import type { Member } from '../../../render/build';
import type { Facts } from '../../../model/facts';
import { needsBetween } from '../../../backends/hop-needs';
import type { Observation } from '../finding';
import { minorOfRelease } from './version';

/** Warnings, since git cannot show that a need is met. One that may concern any instance is left to the plan. */
export function hopNeedRules(before: Facts, { facts, instance }: Member): Observation[] {
  const [from, to] = [before, facts].map(minorOfRelease);
  if (from === undefined || to === undefined) return [];
  return needsBetween(from, to, facts, instance)
    .filter(({ applies }) => applies)
    .map(({ id, since, need, action, source }) => ({
      severity: 'warning',
      rule: 'hop-needs',
      change: id,
      message: `GitLab ${since} needs ${need}`,
      fix: `${action} See ${source}`,
      fields: ['helm.version', 'version'],
    }));
}
