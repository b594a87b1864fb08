import { PRAEFECT } from '../../chart/components/praefect';
import type { VersionMap } from '../../model/catalog';
import type { Facts } from '../../model/facts';
import { getIn, keysOf, type Path, withValue } from '../../model/json';
import { BUCKET_CLASSES } from '../../model/schema/object-storage';
import type { Baseline, FactsPair, FormerFacts, History } from './baseline';
import { parseFacts } from './facts-file';
import type { Finding } from './finding';
import { findingsBetween } from './rules';
import { isInternal } from './rules/gitaly';

// Data outlives what is removed or turned off. What comes back meets that data, of which the baseline says nothing.

/** Something of an instance that can be turned off, and that leaves its data behind. */
interface Part {
  readonly title: string;
  /** A key or an item one level down in `facts.yaml`, while the part is on. */
  readonly name: string;
  isOn(facts: Facts): boolean;
  /** The facts that say where its data is. */
  readonly paths: readonly Path[];
}

const OF_REGISTRY = [['registryBucket'], ['registryStorage'], ['otherDatabases', 'registry.database']];

const BUCKETS = BUCKET_CLASSES.map((name): Part => ({
  title: `the ${name} bucket`,
  name,
  isOn: ({ buckets, unnamedBuckets = [] }) => buckets[name] !== undefined || unnamedBuckets.includes(name),
  paths: [['buckets', name], ['unnamedBuckets'], ['endpoint'], ...(name === 'registry' ? OF_REGISTRY : [])],
}));

const store = (name: string): Part => ({
  title: `the managed ${name}`,
  name,
  isOn: ({ stores }) => getIn(stores, [name]) !== undefined,
  paths: [['stores', name]],
});

const bundled = (name: string): Part => ({
  title: `the chart's own ${name}`,
  name,
  isOn: ({ bundledVolumes }) => bundledVolumes?.[name] !== undefined,
  paths: [['bundledVolumes', name]],
});

const OF_REPOSITORIES: readonly Part[] = [
  {
    title: 'Gitaly in the cluster',
    name: 'storages',
    isOn: ({ gitaly }) => gitaly.storages.some(isInternal),
    paths: ['size', 'class', 'nameOverride'].map((key) => ['gitaly', key]),
  },
  {
    title: 'Praefect',
    name: 'virtualStorages',
    isOn: ({ gitaly }) => gitaly.praefect,
    paths: [
      ['gitaly', 'virtualStorages'],
      ['otherDatabases', PRAEFECT.psql.path],
    ],
  },
];

const turnedOn = (before: Facts, after: Facts): Part[] =>
  [
    ...BUCKETS,
    ...OF_REPOSITORIES,
    ...keysOf(after.stores).map(store),
    ...keysOf(after.bundledVolumes).map(bundled),
  ].filter((part) => part.isOn(after) && !part.isOn(before));

/** These rules are about a release that is running, and a removed instance has none. */
const OF_A_RUNNING_RELEASE =
  /^(sync|release-(kind|owner|record)|retired|left-running|backups|bundled-removed|(domain|operator)-.*)$/;

const cannotTell = (why: string, fix: string): Finding => ({
  severity: 'unguarded',
  rule: 'history',
  message: `something that is added or turned on may have run before and left data behind, but ${why}`,
  fix,
  fields: [],
});

const SHALLOW = cannotTell(
  'this clone is shallow and lacks that history',
  'Run "git fetch --unshallow", or have CI clone the whole history.',
);

const damaged = ({ until }: FormerFacts, problem: string): Finding =>
  cannotTell(
    `the facts.yaml from before ${until} ${problem}`,
    'Look at that commit yourself, and compare the version and the place of the data.',
  );

export const recalling = (since: string, finding: Finding): Finding => ({
  ...finding,
  message: `${since}, and ${finding.message}`,
  fix:
    finding.severity === 'blocking'
      ? `${finding.fix}\nIf the data from that earlier run has been moved or deleted, accept this.`
      : finding.fix,
});

/** An instance that is added, is back from retirement, or has a part turned on. */
interface Arrival {
  readonly id: string;
  readonly before?: Facts;
  readonly after: Facts;
}

const startsToRun = ({ before, after }: Arrival): boolean =>
  !after.retired && (!before || before.retired === true);

/** An instance that comes back, as it was when it last had a release. */
export interface LastRun {
  readonly facts: Facts;
  /** The commit that ended it, as shown to people. */
  readonly until: string;
  /** Its files, by their paths. */
  readonly texts: ReadonlyMap<string, string>;
  /** What the rules find between then and now. They say so themselves, or did when it changed. */
  readonly found: readonly Finding[];
}

/** What git's history has to add to the baseline, by instance. */
export interface Memory {
  readonly findings: ReadonlyMap<string, readonly Finding[]>;
  readonly lastRuns: ReadonlyMap<string, LastRun>;
}

export function recall(pairs: readonly FactsPair[], baseline: Baseline, map: VersionMap | undefined): Memory {
  const arrivals = pairs.flatMap(({ id, before, after, problem }) => {
    if (!after || problem !== undefined || before === after.facts) return [];
    const arrival = { id, before, after: after.facts };
    return !before || startsToRun(arrival) || turnedOn(before, after.facts).length > 0 ? arrival : [];
  });
  const history = arrivals.length > 0 ? baseline.history?.(arrivals.map(({ id }) => id)) : undefined;
  if (!history) return { findings: new Map(), lastRuns: new Map() };
  return {
    findings: historyRules(arrivals, history, map),
    lastRuns: lastRunsOf(arrivals.filter(startsToRun), history, map),
  };
}

function lastRunsOf(arrivals: readonly Arrival[], history: History, map: VersionMap | undefined) {
  const runs = arrivals.flatMap(({ id, after }) => {
    for (const former of history.facts.get(id) ?? []) {
      const facts = parseFacts(id, former.text);
      if ('problem' in facts) break;
      if (!facts.retired) return { id, former, facts, found: findingsBetween(facts, after, map) };
    }
    return [];
  });
  const texts = history.filesBeside(runs.map(({ former }) => former));
  return new Map(runs.map(({ id, former, ...run }) => [id, { ...run, until: former.until, texts }]));
}

/** Judges each instance or part of one that comes back against the last that git's history knows of it. */
function historyRules(arrivals: readonly Arrival[], history: History, map: VersionMap | undefined) {
  const unknown = history.isShallow ? [SHALLOW] : [];

  function ofInstance(id: string, after: Facts, past: readonly FormerFacts[]): Finding[] {
    const [last] = past;
    if (!last) return unknown;
    const before = parseFacts(id, last.text);
    if ('problem' in before) return [damaged(last, before.problem)];
    const own = findingsBetween(before, after, map)
      .filter(({ rule }) => !OF_A_RUNNING_RELEASE.test(rule))
      .map((finding) => recalling(`the instance was removed in ${last.until}`, finding));
    return [...own, ...ofParts(id, before, after, past)];
  }

  function ofParts(id: string, before: Facts, after: Facts, past: readonly FormerFacts[]): Finding[] {
    const said = findingsBetween(before, after, map);
    const all = turnedOn(before, after).flatMap((part) => ofPart(id, part, after, past));
    return all.filter((each, index) => ![...said, ...all.slice(0, index)].some(isLike(each)));
  }

  function ofPart(id: string, part: Part, after: Facts, past: readonly FormerFacts[]): Finding[] {
    // Parsing every version of a large fleet's facts would take minutes.
    const mention = new RegExp(`^  (- )?${part.name}(:|\\s)`, 'm');
    for (const former of past.filter(({ text }) => mention.test(text))) {
      const facts = parseFacts(id, former.text);
      if ('problem' in facts) return [damaged(former, facts.problem)];
      if (!part.isOn(facts)) continue;
      return findingsBetween(withPartOf(facts, part, after), after, map).map((finding) =>
        recalling(`${part.title} was in use until ${former.until}`, finding),
      );
    }
    return unknown;
  }

  return new Map(
    arrivals.map(({ id, before, after }) => {
      const past = history.facts.get(id) ?? [];
      return [id, before ? ofParts(id, before, after, past) : ofInstance(id, after, past)];
    }),
  );
}

/** Today's facts with one part as it was, so that nothing else differs. */
const withPartOf = (former: Facts, { paths }: Part, today: Facts): Facts =>
  paths.reduce((facts, path) => withValue(facts, path, getIn(former, path)) as Facts, today);

const isLike =
  (one: Finding) =>
  ({ rule, change }: Finding): boolean =>
    rule === one.rule && change === one.change;
