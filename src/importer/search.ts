// Finds the fields that give a release's values, by trying each against the real synthesis.
import { formatPath, getIn, type JsonMap, leaves, merge, type Path, withValue } from '../model/json';
import { proposalsFor, tidy } from './proposals';
import { attempt, type Setting, type Trial } from './trial';
import type { Wanted } from './wanted';

/** How much is left for `helm` to say. */
const sizeOf = ({ values, valuesFrom }: Trial): number => leaves(values).length + valuesFrom.length;

const flawsOf = ({ errors, gaps }: Trial): string[] => [
  ...errors.map(({ field, message }) => `${field}: ${message}`),
  ...gaps.map(({ path }) => formatPath(path)),
];

/** An object that a field adds could overwrite one that is in use, such as a storage document. */
function isSound(next: Trial, last: Trial): boolean {
  const known = flawsOf(last);
  const hasNoMoreObjects = next.rendered.resources.length <= last.rendered.resources.length;
  return hasNoMoreObjects && flawsOf(next).every((flaw) => known.includes(flaw));
}

const costOf = (trial: Trial): number => sizeOf(trial) + flawsOf(trial).length;

const isBetter = (next: Trial, last: Trial): boolean => isSound(next, last) && costOf(next) < costOf(last);

/** A document that is the user's own must stay so, even under the name that we would give ours. */
const MUST_STAY = /^objectStorage\.existing\.\w+\.name$/;

/** `start` has the fields that every import states, with each backend as `custom`. */
export function search(setting: Setting, wanted: Wanted, start: Trial): Trial {
  let best = start;
  for (const proposal of proposalsFor(wanted)) {
    const next = attempt(setting, wanted, merge(best.fields, proposal) as JsonMap);
    if (next && (isBetter(next, best) || onlyNamesBuckets(proposal, next, best))) best = next;
  }
  const isProposed = ([path, value]: [Path, unknown]) => getIn(start.fields, path) !== value;
  for (const [path] of leaves(best.fields).filter(isProposed)) {
    if (MUST_STAY.test(formatPath(path))) continue;
    const next = attempt(setting, wanted, tidy(withValue(best.fields, path, undefined)) as JsonMap);
    if (next && isSound(next, best) && costOf(next) <= costOf(best)) best = next;
  }
  return best;
}

/** A prefix gains nothing until the buckets that it names are taken out. */
const onlyNamesBuckets = (proposal: JsonMap, next: Trial, best: Trial): boolean =>
  getIn(proposal, 'objectStorage.bucketPrefix') !== undefined &&
  isSound(next, best) &&
  costOf(next) === costOf(best);
