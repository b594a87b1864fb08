import { groupBy } from '../../../model/group-by';
import { memoized } from '../../../model/memoized';
import { ownKeyOf } from '../../../model/resource';
import { anonymous } from '../instance-patterns';
import { arrow, chartValue, digest, NOT_JUDGED, type Observation, token, transition } from '../finding';
import { KNOWLEDGE } from '../knowledge';
import { EXPLANATIONS } from '../knowledge/explanations';
import { queueRules } from '../rules/sidekiq';
import { listOf } from '../../wording';
import { placeOf, sidesOf } from './differences';
import { addressOf, type Difference, reach, type Ruling, type Sides } from './entries';

const entriesCovering = memoized((address) =>
  KNOWLEDGE.flatMap((entry) => {
    const depth = reach(entry.pattern, address);
    return depth === undefined ? [] : { ...entry, depth };
  }),
);

function rulingOn(difference: Difference, facts: Sides): Ruling {
  const { path, before, loneFrom } = difference;
  const decisive = entriesCovering(addressOf(path)).find(({ when, depth }) => {
    const isLone = loneFrom <= depth;
    const comes = isLone && before === undefined;
    return when?.({ ...difference, facts, comes, goes: isLone && !comes }) ?? true;
  });
  return decisive?.ruling ?? 'not judged';
}

/** Who the differences are about, and what the rules have already found there. */
interface Subject {
  readonly id: string;
  readonly facts: Sides;
  readonly found: readonly Observation[];
}

/** A finding that is itself only a doubt explains nothing that would block. */
function isExplained({ path }: Difference, ruling: Ruling, found: readonly Observation[]): boolean {
  const address = addressOf(path);
  return EXPLANATIONS.some(
    ({ by, pattern }) =>
      reach(pattern, address) !== undefined &&
      found.some(
        ({ rule, severity }) => by.test(rule) && (severity !== 'unguarded' || ruling === 'not judged'),
      ),
  );
}

/** The findings for the differences that are neither harmless nor explained by one that there is already. */
export function account(
  differences: readonly Difference[],
  { id, facts, found: known }: Subject,
): Observation[] {
  const ofValues = differences.find(({ object }) => object === undefined);
  const ofQueues = ofValues ? queueRules(...ofValues.releases) : [];
  const found = [...known, ...ofQueues];
  const open = differences.flatMap((difference) => {
    const ruling = rulingOn(difference, facts);
    return ruling === 'quiet' || isExplained(difference, ruling, found) ? [] : { difference, ruling };
  });
  const byRuling = groupBy(open, ({ ruling }) => JSON.stringify(ruling));
  const ofEntries = byRuling.map((group): Observation => {
    const [{ ruling }] = group;
    const own = group.map(({ difference }) => difference);
    if (typeof ruling === 'string') return leftOver(own);
    const { rule, harm, fix, fields = [] } = ruling.concern;
    return {
      severity: ruling.severity,
      rule,
      change: changeOf(own, id),
      message: `${listOf(own.map(described), MOST_DESCRIBED)}: ${harm}`,
      fix,
      fields: [...fields, ...causesOf(own)],
      differences: own.map(placeOf),
    };
  });
  return [...ofQueues, ...ofEntries];
}

const MOST_DESCRIBED = 3;
const MOST_LISTED = 12;
const LONGEST_CHANGE = 160;

const verbOf = ({ before }: Difference): string => (before === undefined ? 'added' : 'removed');

function described(difference: Difference): string {
  if (difference.path.length === 1) return `${placeOf(difference)} is ${verbOf(difference)}`;
  const [from, to] = sidesOf(difference);
  return `${placeOf(difference)} changes (${arrow(from, to)})`;
}

const causesOf = (differences: readonly Difference[]): string[] =>
  differences.flatMap(({ object, path, old, next }) => {
    if (!object) return chartValue(path.slice(1).join('.'));
    const key = ownKeyOf(next ?? old);
    return key === undefined ? 'patches' : [`objects.${key}`, 'objects'];
  });

/** Names every difference, so that accepting these accepts no others. */
function changeOf(differences: readonly Difference[], id: string): string {
  const parts = differences.map((difference) => {
    const [from, to] = sidesOf(difference);
    const place = [difference.object, difference.path.slice(1).join('.')].filter(Boolean).join('/');
    return `${token(place)}=${transition(from, to)}`;
  });
  const whole = parts.join('+');
  if (whole.length <= LONGEST_CHANGE || parts.length === 1) return whole;
  // Without the instance's name, so that one id with `*` can stand for many.
  return `${parts[0] ?? ''}+${parts.length - 1}-more-${digest(anonymous(whole, id))}`;
}

/** Names the places only. The values are for `diff` to show. */
function leftOver(differences: readonly Difference[]): Observation {
  const places = differences.map((each) =>
    each.path.length === 1 ? `${placeOf(each)} (${verbOf(each)})` : placeOf(each),
  );
  const distinct = [...new Set(places)];
  return {
    severity: 'unguarded',
    rule: NOT_JUDGED,
    message: `the guard does not know the effect of changing ${listOf(distinct, MOST_LISTED)}`,
    fix: 'Review it yourself. "gitlab-fleet diff --render" shows what becomes of the chart\'s objects.',
    fields: causesOf(differences),
    differences: distinct,
  };
}
