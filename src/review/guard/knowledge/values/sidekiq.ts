import { ROUTING_RULES } from '../../../../chart/components/sidekiq';
import { hidesQueues } from '../../../../chart/sidekiq-queues';
import { listAt } from '../../../../model/json';
import { type Entry, harmless, ruled, type Test } from '../../accounting/entries';

const PODS = 'gitlab.sidekiq.pods';

const isReadable: Test = ({ releases: [old, next] }) => !hidesQueues(old) && !hidesQueues(next);

/** A rule's third item names another Redis. */
const arePairs: Test = ({ old, next }) =>
  [old, next]
    .flatMap((values) => listAt(values, ROUTING_RULES))
    .every((rule) => Array.isArray(rule) && rule.length === 2);

/** The first of the user's pods takes the place of the chart's own. */
const joinsOthers: Test = ({ comes, old, after }) => comes && listAt(old, PODS).length > 0 && after !== 0;

export const SIDEKIQ: readonly Entry[] = [
  ruled(ROUTING_RULES.path, (found) => isReadable(found) && arePairs(found)),
  ruled('gitlab.sidekiq.{,pods.*.}queues', isReadable),
  harmless(`${PODS}.*.{name,minReplicas,maxReplicas,concurrency,resources}`, joinsOthers),
];
