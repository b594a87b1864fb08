import { hasHiddenPart } from '../../model/hidden';
import { getIn, listAt, textAt } from '../../model/json';

export const ROUTING_RULES = 'global.appConfig.sidekiq.routingRules';
export const PODS = 'gitlab.sidekiq.pods';
export const QUEUES = 'gitlab.sidekiq.queues';

/** No rule can route mail. */
const MAIL = 'mailers';
export const USUAL_QUEUES = ['default', MAIL];

export interface Queues {
  /** Those that jobs go to. */
  readonly fed: readonly string[];
  /** Those that the pods name, with `*` spelled out. */
  readonly listed: readonly string[];
  /** Those that the pods take jobs from. */
  readonly consumed: readonly string[];
  /** Some jobs match no rule with a queue, and so go to one that is named after their worker. */
  readonly hasStrays: boolean;
}

/** As GitLab's `sidekiq-cluster` and `WorkerRouter` read a release's values. */
export function queuesOf(values: unknown): Queues {
  const rules = listAt(values, ROUTING_RULES);
  const targetsOf = (some: readonly unknown[]) =>
    rules.length === 0
      ? USUAL_QUEUES
      : [...new Set([...some.flatMap((rule) => textAt(rule, [1]) ?? []), MAIL])];
  // The first rule that matches a job wins, so none after a catch-all is reached.
  const catchAll = rules.findIndex((rule) => textAt(rule, [0]) === '*');
  const reached = catchAll < 0 ? rules : rules.slice(0, catchAll + 1);

  const pods = getIn(values, PODS) === undefined ? [{}] : listAt(values, PODS);
  const listed = pods
    .map((pod) => (textAt(pod, 'queues') ?? textAt(values, QUEUES) ?? '*').replace(/\s/g, ''))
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
export function unconsumedQueues(values: unknown): string[] {
  const { fed, consumed } = queuesOf(values);
  return fed.filter((queue) => !consumed.includes(queue));
}

/** Whether a part of the answer is in a Secret or a ConfigMap. */
export const hidesQueues = (values: unknown): boolean =>
  [ROUTING_RULES, PODS, QUEUES].some((path) => hasHiddenPart(JSON.stringify(getIn(values, path))));

export const lossWithout = (queues: readonly string[]): string =>
  queues.join() === MAIL ? 'no mail is sent' : 'their jobs never run';
