import type { Files } from '../../render/output/files';
import type { VersionMap } from '../../model/catalog';
import type { Facts } from '../../model/facts';
import { Ledger } from './accounting';
import type { Baseline, FactsPair } from './baseline';
import { about, type Risk, type Finding } from './finding';
import { recall } from './history';
import { findingsBetween } from './rules';
import { keysImageRules } from './rules/keys';
import { removalRules, unreadableRules } from './rules/lifecycle';

/** One `dist/` set against an earlier one. It takes no inputs, so a past merge can be judged as well. */
interface Step {
  readonly baseline: Baseline;
  readonly files: Files;
  readonly pairs: readonly FactsPair[];
  readonly clusters: readonly string[];
}

/**
 * Judges the facts that have changed, and then accounts for every other difference. `fromInputs` adds what only an
 * instance's inputs can tell.
 */
export function findingsIn(
  { baseline, files, pairs, clusters }: Step,
  map: VersionMap | undefined,
  fromInputs: ReadonlyMap<string, readonly Finding[]> = new Map(),
): Risk[] {
  const successors = successorsAmong(pairs);
  const memory = recall(pairs, baseline, map);
  const ofFacts = ({ id, before, after, problem }: FactsPair) => {
    if (problem !== undefined) return about(id, unreadableRules(problem));
    if (!before) return after ? about(id, keysImageRules(undefined, after.facts)) : [];
    if (before === after?.facts) return [];
    if (after) return findingsBetween(before, after.facts, map);
    const successor = likenesses(before)
      .map((key) => successors.get(key))
      .find(Boolean);
    return about(id, removalRules(before, successor));
  };
  const ledger = new Ledger(files, baseline, pairs, memory.lastRuns);
  const ofInstances = pairs.flatMap((pair) => {
    const found = [
      ...ofFacts(pair),
      ...about(pair.id, [...(memory.findings.get(pair.id) ?? []), ...(fromInputs.get(pair.id) ?? [])]),
    ];
    return [...found, ...about(pair.id, ledger.ofInstance(pair, found))];
  });
  const ofClusters = clusters.flatMap((name) => {
    const found = ofInstances.filter(({ instance }) => instance.startsWith(`${name}/`));
    return about(name, ledger.ofCluster(name, found));
  });
  return [...ofInstances, ...ofClusters];
}

const likenesses = ({ name, domains }: Facts): string[] => [
  ...(domains.gitlab === undefined ? [] : [`domain ${domains.gitlab}`]),
  `name ${name}`,
];

const successorsAmong = (pairs: readonly FactsPair[]): Map<string, string> =>
  new Map(
    pairs.flatMap(({ id, before, after, problem }) =>
      after && !before && !problem ? likenesses(after.facts).map((key) => [key, id] as const) : [],
    ),
  );
