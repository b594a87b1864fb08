import type { Build } from '../../render/build';
import type { Cluster } from '../../model/clusters';
import type { Diagnostic, Location, Place } from '../../model/diagnostics';
import type { Facts } from '../../model/facts';
import type { Instance } from '../../model/instance';
import { formatPath } from '../../model/json';
import { Ledger } from './accounting';
import { anonymous } from './instance-patterns';
import type { Baseline, Pair } from './baseline';
import { causeInCluster, causeOf } from './cause';
import { about, ANY_INSTANCE, type Finding, findingId } from './finding';
import { findingsBetween } from './rules';
import { recall } from './history';
import { withoutRepeats } from './rules/defaults';
import { hopNeedRules } from './rules/hop-needs';
import { geoRules } from './rules/geo';
import { removalRules, unreadableRules } from './rules/lifecycle';

/** A finding, with where it comes from and whether it is accepted. */
export interface Risk extends Finding {
  readonly location: Location;
  readonly field?: string;
  /** The reason given in `acceptedRisks`. */
  readonly accepted?: string;
}

export interface Verdict {
  readonly risks: readonly Risk[];
  /** Warnings about entries of `acceptedRisks` that accept nothing. */
  readonly staleAcceptances: readonly Diagnostic[];
}

export const blocks = ({ severity, accepted }: Risk): boolean =>
  severity === 'blocking' && accepted === undefined;

/** Judges the facts that have changed, and then accounts for every other difference. */
export function guard(fleet: Build, baseline: Baseline, pairs: readonly Pair[]): Verdict {
  const successors = successorsAmong(pairs);
  const reasons = reasonsIn(fleet);
  const memory = recall(pairs, baseline, fleet.versionMap);
  const findingsOf = ({ id, before, after, problem }: Pair) => {
    if (problem !== undefined) return about(id, unreadableRules(problem));
    if (!before || before === after?.facts) return [];
    if (after)
      return [
        ...findingsBetween(before, after.facts, fleet.versionMap),
        ...about(id, hopNeedRules(before, after)),
      ];
    const successor = likenesses(before)
      .map((key) => successors.get(key))
      .find(Boolean);
    return about(id, removalRules(before, successor));
  };
  const ledger = new Ledger(fleet.files, baseline, pairs, memory.lastRuns);
  const ofGeo = geoRules(pairs);
  const ofInstances = pairs.flatMap((pair) => {
    const found = [
      ...findingsOf(pair),
      ...about(pair.id, [...(memory.findings.get(pair.id) ?? []), ...(ofGeo.get(pair.id) ?? [])]),
    ];
    const all = [...found, ...about(pair.id, ledger.ofInstance(pair, found))];
    return withoutRepeats(all.map((finding) => asRisk(finding, pair.after?.instance, reasons)));
  });
  const ofClusters = fleet.clusters.flatMap((cluster) => {
    const found = ofInstances.filter(({ instance }) => instance.startsWith(`${cluster.name}/`));
    return about(cluster.name, ledger.ofCluster(cluster.name, found)).map((finding) => ({
      ...asRisk(finding, undefined, reasons),
      ...placeInFleetFile(cluster, finding.fields),
    }));
  });
  const risks = [...ofInstances, ...ofClusters];
  return { risks, staleAcceptances: staleAcceptances(fleet, risks) };
}

const likenesses = ({ name, domains }: Facts): string[] => [
  ...(domains.gitlab === undefined ? [] : [`domain ${domains.gitlab}`]),
  `name ${name}`,
];

const successorsAmong = (pairs: readonly Pair[]): Map<string, string> =>
  new Map(
    pairs.flatMap(({ id, before, after, problem }) =>
      after && !before && !problem ? likenesses(after.facts).map((key) => [key, id] as const) : [],
    ),
  );

export const reasonsIn = ({ fleetFile }: Build): ReadonlyMap<string, string> =>
  new Map(fleetFile?.value.acceptedRisks?.map(({ id, reason }) => [id, reason]));

function acceptingIds(finding: Finding): string[] {
  const { severity, id, change, instance } = finding;
  if (severity !== 'blocking') return [];
  const pattern = { ...finding, change: change && anonymous(change, instance) };
  return [id, findingId(finding, ANY_INSTANCE), findingId(pattern, ANY_INSTANCE)];
}

const located = ({ source, path }: Place) => ({ location: source.locate(path), field: formatPath(path) });

function placeInFleetFile(cluster: Cluster, fields: readonly string[]) {
  const place = causeInCluster(cluster, fields);
  return place ? located(place) : { location: { file: `dist/${cluster.name}`, line: 1, column: 1 } };
}

export const asRisk = (
  finding: Finding,
  instance: Instance | undefined,
  reasons: ReadonlyMap<string, string>,
): Risk => ({
  ...finding,
  ...(instance
    ? located(causeOf(instance, finding.fields))
    : { location: { file: `dist/${finding.instance}/facts.yaml`, line: 1, column: 1 } }),
  accepted: acceptingIds(finding)
    .map((id) => reasons.get(id))
    .find(Boolean),
});

/** Only a run that `rendered` the charts can tell whether a `render-` finding is still there. */
export function staleAcceptances(
  { fleetFile }: Build,
  risks: readonly Risk[],
  rendered = false,
): Diagnostic[] {
  const used = new Set(risks.flatMap(acceptingIds));
  return (fleetFile?.value.acceptedRisks ?? []).flatMap(({ id }, index) =>
    used.has(id) || !fleetFile || (!rendered && id.startsWith('render-'))
      ? []
      : {
          severity: 'warning',
          ...located({ source: fleetFile.source, path: ['acceptedRisks', index, 'id'] }),
          message: `${id} matches no blocking finding`,
          fix: 'Remove it once its change is merged, so that it cannot accept a later one.',
        },
  );
}
