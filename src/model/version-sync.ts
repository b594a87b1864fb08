import { compare, gt, major, valid } from 'semver';
import type { VersionMap } from './catalog';
import { Refusal } from './diagnostics';
import { getIn, merge } from './json';
import { minorOf } from './upgrade-path';
import { CHART_GENERATIONS, gitlabMinorOf, lookUp, nearestVersions } from './versions';

/** One release of the chart, as a repository's index states it. */
export interface IndexEntry {
  readonly gitlab: string;
  readonly chart: string;
}

export interface SyncRequest {
  /** Give an existing entry the newer chart that ships the same GitLab. */
  readonly updateCharts?: boolean;
  /** By alias, the version or prefix to which it is to move. */
  readonly aliases: ReadonlyMap<string, string>;
}

export interface SyncPlan {
  readonly map: VersionMap;
  readonly added: readonly IndexEntry[];
  /** Entries for which the index has a newer chart. They get it only under `updateCharts`. */
  readonly newerCharts: readonly (IndexEntry & { readonly from: string; readonly updated: boolean })[];
  /** Aliases that resolve to something else afterwards, or that are written anew. */
  readonly aliases: readonly { name: string; from?: string; to: string; asked: boolean }[];
  /** The charts of a generation whose values we do not know yet. */
  readonly tooNew: readonly string[];
}

const isRelease = (version: string): boolean => valid(version) === version && !version.includes('-');

/** The highest chart for each released GitLab, oldest first. */
function releasesIn(index: readonly IndexEntry[]): IndexEntry[] {
  const releases = index
    .filter(
      ({ gitlab, chart }) =>
        isRelease(gitlab) && isRelease(chart) && gitlabMinorOf(chart) === minorOf(gitlab),
    )
    .sort((a, b) => compare(a.gitlab, b.gitlab) || compare(a.chart, b.chart));
  return [...new Map(releases.map((release) => [release.gitlab, release])).values()];
}

const extended = (map: VersionMap, spec: object): VersionMap =>
  ({ ...map, value: merge(map.value, { spec }) }) as VersionMap;

/** What the map becomes. Nothing is ever taken out of it. */
export function planSync(before: VersionMap, index: readonly IndexEntry[], request: SyncRequest): SyncPlan {
  const releases = releasesIn(index);
  const known = releases.filter(({ chart }) => CHART_GENERATIONS.some((each) => each === major(chart)));
  if (known.length === 0)
    throw new Refusal(`The index has no release of chart ${CHART_GENERATIONS.join(', ')}.`);

  const chartOf = (gitlab: string) => before.value.spec.versions[gitlab]?.chartVersion;
  const added = known.filter(({ gitlab }) => chartOf(gitlab) === undefined);
  const updated = request.updateCharts ?? false;
  const newerCharts = known
    .map((release) => ({ ...release, from: chartOf(release.gitlab) ?? release.chart, updated }))
    .filter(({ chart, from }) => gt(chart, from));
  const entries = [...added, ...(updated ? newerCharts : [])];
  const grown = extended(before, {
    versions: Object.fromEntries(entries.map(({ gitlab, chart }) => [gitlab, { chartVersion: chart }])),
  });

  const targets = [...request.aliases].map(([name, wanted]) => {
    const target = lookUp(grown, wanted)?.gitlab;
    if (target !== undefined) return [name, target] as const;
    throw new Refusal(`--alias ${name}: there is no version "${wanted}". ${nearestVersions(grown, wanted)}`);
  });
  const map = extended(grown, { aliases: Object.fromEntries(targets) });
  const aliases = Object.entries(map.value.spec.aliases ?? {}).flatMap(([name, target]) => {
    const asked = target !== getIn(before.value.spec.aliases, [name]);
    const [from, to] = [before, map].map((side) => lookUp(side, name)?.gitlab);
    return to !== undefined && (asked || from !== to) ? { name, from, to, asked } : [];
  });
  const tooNew = releases
    .map(({ chart }) => chart)
    .filter((chart) => major(chart) > Math.max(...CHART_GENERATIONS));
  return { map, added, newerCharts, aliases, tooNew };
}
