import { ROUTING_RULES, SIDEKIQ } from '../../chart/components/sidekiq';
import { Reader } from '../../chart/reader';
import {
  hidesQueues,
  lossWithout,
  queuesOf,
  unconsumedQueues,
  USUAL_QUEUES,
} from '../../chart/sidekiq-queues';
import type { FinalValues } from '../../model/chart-values';
import type { Draft } from '../../model/draft';
import { getIn, type PathLike, textAt, toPath } from '../../model/json';
import { amount } from '../../model/quantity';
import { fieldBehind } from './origin';

const FIELD = 'components.sidekiq';

/** What a pod without bounds of its own gets. */
const sharedBounds = (release: Reader) => ({
  min: release.number(SIDEKIQ.minReplicas),
  max: release.number(SIDEKIQ.maxReplicas),
});

/** Follows `scaling`, because a shared bound gives way to a pod's own that crosses it. */
export function sidekiq(draft: Draft): void {
  const { instance, values } = draft;
  const pods = instance.spec.components?.sidekiq?.pods;
  if (!pods) return;
  const shared = sharedBounds(Reader.of(draft));
  const entries = pods.map(({ name, queues, min, max, concurrency, resources }) => {
    const settings = {
      name,
      queues: queues?.join(','),
      minReplicas: min ?? (max !== undefined && max < shared.min ? max : undefined),
      maxReplicas: max ?? (min !== undefined && min > shared.max ? min : undefined),
      concurrency,
      resources,
    };
    return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
  });
  values.set(SIDEKIQ.pods, entries, `${FIELD}.pods`);
}

type Complain = (field: PathLike, message: string, fix: string) => void;

export function checkSidekiq(draft: Draft, final: FinalValues): void {
  const { instance, report } = draft;
  // A release that `helm.values` sets up may well be running.
  const complain: Complain = (field, message, fix) => {
    report(toPath(field)[0] === 'helm' ? 'warning' : 'error', field, message, fix);
  };
  const release = Reader.of(draft, final);
  checkPods(final, release, complain);
  if (!hidesQueues(release)) checkQueues(final, release, complain);

  const rules = instance.spec.components?.sidekiq?.routingRules ?? [];
  const afterCatchAll = rules.findIndex(([query]) => query === '*') + 1;
  if (afterCatchAll > 0 && afterCatchAll < rules.length) {
    const field = [...toPath(FIELD), 'routingRules', afterCatchAll];
    report('warning', field, 'is never reached, because "*" comes before it', 'Put the rule for "*" last.');
  }
}

function checkQueues(final: FinalValues, release: Reader, complain: Complain): void {
  const { listed, hasStrays } = queuesOf(release);
  const unconsumed = unconsumedQueues(release);
  const isUnrouted = release.list(ROUTING_RULES).length === 0;
  const ofPods = fieldBehind(final, SIDEKIQ.pods, SIDEKIQ.queues);
  if (unconsumed.length > 0) {
    // Whichever of the two is a field makes this an error.
    const ofRules = fieldBehind(final, ROUTING_RULES);
    complain(
      toPath(ofPods)[0] === 'helm' && toPath(ofRules)[0] !== 'helm' ? ofRules : ofPods,
      `leaves no Sidekiq pod for ${unconsumed.join(', ')}, so ${lossWithout(unconsumed)}`,
      `Add ${unconsumed.join(',')} to the queues of a pod.`,
    );
  } else if (isUnrouted && listed.toSorted().join() !== USUAL_QUEUES.join()) {
    complain(
      ofPods,
      'names queues, which has no effect: without routing rules, every pod takes default and mailers and no other',
      `Add ${FIELD}.routingRules, or name no queues.`,
    );
  }
  if (hasStrays) {
    complain(
      fieldBehind(final, ROUTING_RULES),
      'sends some jobs to queues that are named after their workers, which "*" does not cover',
      'Give each rule a queue, and end the list with ["*", default].',
    );
  }
}

/** The chart cuts a Deployment's name to this length before it adds `-v2`. */
const LONGEST_NAME = 60;

/** Kubernetes would refuse these, or keep one of two. */
function checkPods(final: FinalValues, release: Reader, complain: Complain): void {
  const shared = sharedBounds(release);
  const deployments = new Set<string>();
  for (const [index, pod] of release.list(SIDEKIQ.pods).entries()) {
    const field = [...toPath(fieldBehind(final, SIDEKIQ.pods)), index];
    const deployment = `${release.name}-sidekiq-${textAt(pod, 'name') ?? ''}`.slice(0, LONGEST_NAME);
    if (deployments.has(deployment))
      complain(
        field,
        `is a second Deployment named ${deployment}-v2`,
        'Give it another name, or a shorter one.',
      );
    deployments.add(deployment);

    const [min, max] = [Number(getIn(pod, 'minReplicas')), Number(getIn(pod, 'maxReplicas'))];
    if ((min || max) && (min || shared.min) > (max || shared.max)) {
      const message = `would have at least ${min || shared.min} pods and at most ${max || shared.max}`;
      complain(field, message, 'Set both bounds, with the minimum no higher than the maximum.');
    }
    for (const resource of ['cpu', 'memory']) {
      const [request, limit] = ['requests', 'limits'].map((side) =>
        textAt(pod, ['resources', side, resource]),
      );
      if (request && limit && amount(request) > amount(limit)) {
        const message = `the ${resource} limit of ${limit} is below the request of ${request}`;
        complain(field, message, `Raise limits.${resource}, or lower the request.`);
      }
    }
  }
}
