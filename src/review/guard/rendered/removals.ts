import { getIn, keysOf, listAt, textAt } from '../../../model/json';
import type { Comparison } from './comparison';
import type { Effect, RenderRule } from './effect';
import { keepsRunning, mountsOf } from './mounts';
import { type ChartObject, isHook, podTemplateOf, replicasOf } from './objects';

const DATA_GONE: RenderRule = {
  rule: 'render-data-gone',
  when: 'A volume claim, or a StatefulSet with volumes, is deleted or renamed',
  severity: 'blocking',
  lead: 'what holds data is deleted or renamed, and the data does not follow',
  fix: 'Undo the change, or move the data out first.',
};

const FEWER_VOLUMES: RenderRule = {
  rule: 'render-scaled-down',
  when: 'A StatefulSet with volumes loses pods',
  severity: 'blocking',
  lead: 'pods stop that have volumes of their own, whose data is then out of reach',
  fix: 'Keep the replicas, or make sure that the pods which stay have all of the data.',
  restates: /-nodes$/,
};

const CLAIMS_DELETED: RenderRule = {
  rule: 'render-retention',
  when: 'Deleting a StatefulSet would from now on delete its claims',
  severity: 'blocking',
  lead: 'volumes would from now on be deleted with their pods or their StatefulSet',
  fix: 'Leave the policy at Retain.',
};

const GONE: RenderRule = {
  rule: 'render-gone',
  when: 'A Service, a route or a workload without data is removed, is scaled to zero or selects no pod',
  severity: 'warning',
  lead: 'the release no longer runs or serves these',
  fix: 'Make sure that you mean to turn them off or rename them, and that nothing still uses them.',
};

const SERVES = /^(Deployment|StatefulSet|DaemonSet|Job|CronJob|Service|Ingress\w*|Gateway|\w*Route)$/;

const hasClaimTemplates = ({ manifest }: ChartObject): boolean =>
  listAt(manifest, 'spec.volumeClaimTemplates').length > 0;

/** A claim that only Jobs mount is their scratch space. */
function holdsData(object: ChartObject, among: readonly ChartObject[]): boolean {
  if (object.kind !== 'PersistentVolumeClaim')
    return object.kind === 'PersistentVolume' || hasClaimTemplates(object);
  const users = among.filter((other) => mountsOf(other).some(({ claim }) => claim === object.name));
  return users.length === 0 || users.some(keepsRunning);
}

function removed(object: ChartObject, before: readonly ChartObject[]): Effect[] {
  if (isHook(object)) return [];
  if (holdsData(object, before)) return [{ harm: DATA_GONE, object }];
  return SERVES.test(object.kind) || object.kind === 'PersistentVolumeClaim' ? [{ harm: GONE, object }] : [];
}

function scaledDown(old: ChartObject, object: ChartObject): Effect[] {
  const [from, to] = [replicasOf(old) ?? 1, replicasOf(object)];
  if (to === undefined || to >= from) return [];
  const effect = { object, part: 'replicas', ends: [String(from), String(to)] as const };
  if (hasClaimTemplates(old)) return [{ ...effect, harm: FEWER_VOLUMES }];
  return to === 0 ? [{ ...effect, harm: GONE }] : [];
}

/** A claim's name ends in its pod's ordinal. */
function renumbered(old: ChartObject, object: ChartObject): Effect[] {
  const [from, to] = [old, object].map(({ manifest }) => textAt(manifest, 'spec.ordinals.start') ?? '0');
  return hasClaimTemplates(old) && from !== to
    ? [{ harm: FEWER_VOLUMES, object, part: 'ordinals.start', ends: [from, to] }]
    : [];
}

const unretained = (old: ChartObject, object: ChartObject): Effect[] =>
  ['whenDeleted', 'whenScaled'].flatMap((when) => {
    const part = `persistentVolumeClaimRetentionPolicy.${when}`;
    const [from, to] = [old, object].map(({ manifest }) => textAt(manifest, `spec.${part}`) ?? 'Retain');
    return to === 'Delete' && from !== to ? { harm: CLAIMS_DELETED, object, part, ends: [from, to] } : [];
  });

function hasPods({ kind, manifest }: ChartObject, among: readonly ChartObject[]): boolean {
  const selector = getIn(manifest, 'spec.selector');
  const keys = kind === 'Service' ? keysOf(selector) : [];
  const selects = (pod: unknown) =>
    keys.every((key) => textAt(pod, ['metadata', 'labels', key]) === textAt(selector, [key]));
  return keys.length > 0 && among.filter(keepsRunning).map(podTemplateOf).some(selects);
}

/** What stops running, serving or being kept. */
export const removalEffects = ({ before, after, gone, kept }: Comparison): Effect[] => [
  ...gone.flatMap((object) => removed(object, before)),
  ...kept.flatMap(([old, object]) => [
    ...scaledDown(old, object),
    ...renumbered(old, object),
    ...unretained(old, object),
    ...(hasPods(old, before) && !hasPods(object, after)
      ? [{ harm: GONE, object, part: 'selects no pod' }]
      : []),
  ]),
];

export const REMOVAL_RULES = [DATA_GONE, FEWER_VOLUMES, CLAIMS_DELETED, GONE];
