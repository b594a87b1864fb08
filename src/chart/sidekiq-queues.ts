import { textAt } from '../model/json';
import { ROUTING_RULES, SIDEKIQ } from './components/sidekiq';
import { Reader } from './reader';

/** No rule can route mail. */
const MAIL = 'mailers';
export const USUAL_QUEUES = ['default', MAIL];

export interface Queues {
  /** The queues that jobs go to. */
  readonly fed: readonly string[];
  /** The queues that the pods name, with `*` spelled out. */
  readonly listed: readonly string[];
  /** The queues that the pods take jobs from. */
  readonly consumed: readonly string[];
  /** Some jobs match no rule with a queue, and so go to one that is named after their worker. */
  readonly hasStrays: boolean;
}

/** As GitLab's `sidekiq-cluster` and `WorkerRouter` read a release's values. */
export function queuesOf(release: Reader): Queues {
  const rules = release.list(ROUTING_RULES);
  const targetsOf = (some: readonly unknown[]) =>
    rules.length === 0
      ? USUAL_QUEUES
      : [...new Set([...some.flatMap((rule) => textAt(rule, [1]) ?? []), MAIL])];
  // The first rule that matches a job wins, so none after a catch-all is reached.
  const catchAll = rules.findIndex((rule) => textAt(rule, [0]) === '*');
  const reached = catchAll < 0 ? rules : rules.slice(0, catchAll + 1);

  const pods = release.stated(SIDEKIQ.pods) === undefined ? [{}] : release.list(SIDEKIQ.pods);
  const listed = pods
    .map((pod) => (textAt(pod, 'queues') ?? release.text(SIDEKIQ.queues) ?? '*').replace(/\s/g, ''))
    .flatMap((queues) => (queues === '*' ? targetsOf(rules) : queues.split(',')));
  return {
    fed: targetsOf(reached),
    listed: [...new Set(listed)],
    // Without rules, every pod takes the usual queues, whichever it names.
    consumed: rules.length === 0 && pods.length > 0 ? USUAL_QUEUES : listed,
    hasStrays: rules.length > 0 && (catchAll < 0 || reached.some((rule) => textAt(rule, [1]) === undefined)),
  };
}

/** The queues that jobs go to and that no pod of the release takes from. */
export function unconsumedQueues(release: Reader): string[] {
  const { fed, consumed } = queuesOf(release);
  return fed.filter((queue) => !consumed.includes(queue));
}

/** Whether a part of the answer is in a Secret or a ConfigMap. */
export const hidesQueues = (release: Reader): boolean =>
  [ROUTING_RULES, SIDEKIQ.pods, SIDEKIQ.queues].some((key) => release.isFilledIn(key));

export const lossWithout = (queues: readonly string[]): string =>
  queues.join() === MAIL ? 'no mail is sent' : 'their jobs never run';
