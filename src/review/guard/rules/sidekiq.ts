import { ROUTING_RULES, SIDEKIQ } from '../../../chart/components/sidekiq';
import { Reader } from '../../../chart/reader';
import { hidesQueues, lossWithout, queuesOf, unconsumedQueues } from '../../../chart/sidekiq-queues';
import { type Observation, token } from '../finding';

const OF_RULES = ['components.sidekiq.routingRules', ROUTING_RULES.field];
const FIELDS = ['components.sidekiq.pods', SIDEKIQ.pods.field, SIDEKIQ.queues.field, ...OF_RULES];

const MIGRATE = ['retry', 'schedule', 'queued'].map((set) => `gitlab:sidekiq:migrate_jobs:${set}`).join(' ');

/** Reads the final chart values and no fact, so that it also holds against a baseline of the first release. */
export function queueRules(old: Reader, next: Reader): Observation[] {
  if (hidesQueues(old) || hidesQueues(next)) return [];
  const [before, after] = [queuesOf(old), queuesOf(next)];
  const known = unconsumedQueues(old);
  const starved = unconsumedQueues(next).filter((queue) => !known.includes(queue));
  const dropped = before.fed.filter((queue) => ![...known, ...after.fed, ...after.consumed].includes(queue));
  const found: Observation[] = [];
  if (starved.length > 0)
    found.push({
      severity: 'blocking',
      rule: 'sidekiq-queue',
      change: token(starved.join('+')),
      message: `no Sidekiq pod is left for ${starved.join(', ')}, so ${lossWithout(starved)}`,
      fix: `Add ${starved.join(',')} to the queues of a pod.`,
      fields: FIELDS,
    });
  if (after.hasStrays && !before.hasStrays)
    found.push({
      severity: 'blocking',
      rule: 'sidekiq-unrouted',
      message:
        'some jobs now go to queues that are named after their workers, and never run unless a pod names each',
      fix: 'Give each routing rule a queue, and end the list with ["*", default].',
      fields: OF_RULES,
    });
  if (dropped.length > 0)
    found.push({
      severity: 'warning',
      rule: 'sidekiq-queue-dropped',
      change: token(dropped.join('+')),
      message: `no Sidekiq pod is left for ${dropped.join(', ')}, where jobs may still wait, or be due later`,
      fix: `As soon as this is deployed, move them to their new queues. In the toolbox, run: gitlab-rake ${MIGRATE}`,
      fields: FIELDS,
    });
  return found;
}
