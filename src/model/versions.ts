import { compare, lt, major, minor } from 'semver';
import type { VersionMap } from './catalog';
import type { Diagnostics, Place } from './diagnostics';
import { getIn } from './json';
import { nearest } from './suggest';

/** Chart 8 ships GitLab 17, and so on. Minors agree as well; patches do not. */
const GITLAB_MAJOR_OFFSET = 9;

export const CHART_GENERATIONS = [8, 9, 10] as const;

export type ChartGeneration = (typeof CHART_GENERATIONS)[number];

export interface ResolvedVersion {
  /** Unknown under `helm.version`, which names only the chart. */
  readonly gitlab?: string;
  readonly chart: string;
  readonly generation: ChartGeneration;
  /** The alias, if any, and the entry of the version map that led here. */
  readonly via: readonly Place[];
}

/** The GitLab minor, such as `18.5`, that a chart version ships. */
export const gitlabMinorOf = (chart: string): string =>
  `${major(chart) + GITLAB_MAJOR_OFFSET}.${minor(chart)}`;

export const gitlabMajorOf = (generation: ChartGeneration): number => generation + GITLAB_MAJOR_OFFSET;

/** The PostgreSQL majors that each chart generation's GitLab runs on. */
export const POSTGRES_MAJORS: Readonly<Record<ChartGeneration, { min: number; max: number }>> = {
  8: { min: 14, max: 16 },
  9: { min: 16, max: 17 },
  10: { min: 17, max: 17 },
};

/** The first chart whose toolbox has the client programs of PostgreSQL 17. */
export const FIRST_CHART_TO_DUMP_17 = '9.6.0';

/** The major of the toolbox's `pg_dump`, which refuses a newer server. */
export const pgDumpMajorOf = (chart: string): number => (lt(chart, `${FIRST_CHART_TO_DUMP_17}-0`) ? 16 : 17);

/** The versions on offer, oldest first. */
export const versionsOf = (map: VersionMap): string[] => Object.keys(map.value.spec.versions).sort(compare);

/** What to say of an entry that is marked `avoid`, and nothing for any other. */
export function avoidance(map: VersionMap, version: string): string | undefined {
  const reason = map.value.spec.versions[version]?.avoid;
  return reason && `${version} is marked avoid: ${reason.trim().replace(/\s+/g, ' ').replace(/\.$/, '')}`;
}

/** The versions that may be picked without being named, oldest first. */
export const eligibleVersions = (map: VersionMap): string[] =>
  versionsOf(map).filter((version) => avoidance(map, version) === undefined);

const entriesUnder = (map: VersionMap, prefix: string): string[] =>
  Object.keys(map.value.spec.versions)
    .filter((version) => version.startsWith(`${prefix}.`))
    .sort(compare);

/** The exact entry, or else the highest one under a prefix of whole segments that is not avoided. */
function entryFor(map: VersionMap, wanted: string): string | undefined {
  if (Object.hasOwn(map.value.spec.versions, wanted)) return wanted;
  return entriesUnder(map, wanted).findLast((version) => avoidance(map, version) === undefined);
}

/** Resolves an alias, an exact version or a prefix, in that order. */
export function lookUp(
  map: VersionMap,
  wanted: string,
): { gitlab: string; chart: string; via: Place[] } | undefined {
  const target = getIn(map.value.spec.aliases, [wanted]) as string | undefined;
  const gitlab = entryFor(map, target ?? wanted);
  const chart = gitlab === undefined ? undefined : map.value.spec.versions[gitlab]?.chartVersion;
  if (gitlab === undefined || chart === undefined) return undefined;
  const paths = [...(target === undefined ? [] : [['aliases', wanted]]), ['versions', gitlab]];
  return { gitlab, chart, via: paths.map((path) => ({ source: map.source, path: ['spec', ...path] })) };
}

/** The fix for a version that the map lacks: the alias that it resembles, or the entries on either side. */
export function nearestVersions(map: VersionMap, wanted: string): string {
  const passedOver = entriesUnder(map, wanted).flatMap((version) => avoidance(map, version) ?? []);
  if (passedOver.length > 0)
    return `A prefix skips versions that are marked avoid, and ${passedOver.join('; ')}. Add a later patch, or name the exact version.`;
  const aliases = Object.keys(map.value.spec.aliases ?? {});
  const alias = /^[a-z]+$/i.test(wanted) ? nearest(wanted, aliases) : undefined;
  if (alias !== undefined) return `Did you mean "${alias}"?`;
  const versions = versionsOf(map);
  const above = versions.findIndex(
    (version) => version.localeCompare(wanted.replace(/^v/, ''), 'en', { numeric: true }) > 0,
  );
  const neighbours = above < 0 ? versions.slice(-2) : versions.slice(Math.max(0, above - 1), above + 1);
  const aliasList = aliases.length > 0 ? `; aliases: ${aliases.join(', ')}` : '';
  return `Add it to the map, or use what is there (nearest: ${neighbours.join(', ') || 'none'}${aliasList}).`;
}

/** A wrong entry stops the run once an instance is on it, since the guard would judge one version and another run. */
export function checkVersionMap(
  map: VersionMap,
  inUse: ReadonlySet<string | undefined>,
  diagnostics: Diagnostics,
): void {
  const { source, value } = map;
  for (const [alias, target] of Object.entries(value.spec.aliases ?? {})) {
    const place = { source, path: ['spec', 'aliases', alias] };
    const avoided = avoidance(map, target);
    if (avoided) diagnostics.warn(place, avoided, 'Point the alias at another version.');
    else if (entryFor(map, target) === undefined)
      diagnostics.error(place, `"${target}" is not among the versions`, nearestVersions(map, target));
  }
  for (const [gitlab, { chartVersion }] of Object.entries(value.spec.versions)) {
    if (gitlab.startsWith(`${gitlabMinorOf(chartVersion)}.`)) continue;
    diagnostics[inUse.has(gitlab) ? 'error' : 'warn'](
      { source, path: ['spec', 'versions', gitlab, 'chartVersion'] },
      `chart ${chartVersion} ships GitLab ${gitlabMinorOf(chartVersion)}, not ${gitlab}`,
      'Look the pair up in https://docs.gitlab.com/charts/installation/version_mappings/.',
    );
  }
}
