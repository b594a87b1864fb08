import { posix } from 'node:path';
import { getIn, keysOf, listAt, textAt } from '../../../model/json';
import type { Comparison } from './comparison';
import type { Effect, RenderRule } from './effect';
import { type ChartObject, podSpecOf } from './objects';

const REMOUNTED: RenderRule = {
  rule: 'render-remounted',
  when: 'A path that held data gets another volume, another `subPath` or no volume',
  severity: 'blocking',
  lead: 'data is mounted from elsewhere, so what is there now would be hidden',
  fix: 'Keep the mount as it is, or stop the pods and move the data to the new place first.',
};

/** The sources of a volume that does not outlive its pod. */
const PASSING = ['emptyDir', 'ephemeral', 'csi', 'configMap', 'secret', 'projected', 'downwardAPI', 'image'];

/** The kernel's and the runtime's own paths, which hold no data. */
const SYSTEM_PATH = /^\/(sys|proc|dev|run|var\/run)(\/|$)/;

interface Source {
  readonly text: string;
  readonly lasts: boolean;
  /** The PersistentVolumeClaim, where the volume names one. */
  readonly claim?: string;
}

export interface Mount extends Source {
  readonly path: string;
}

function sourceOf(object: ChartObject, name: string | undefined): Source {
  const templates = listAt(object.manifest, 'spec.volumeClaimTemplates');
  // A claim template beats a volume of the same name.
  if (templates.some((claim) => textAt(claim, 'metadata.name') === name))
    return { text: `claim template ${name ?? ''}`, lasts: true };
  const volume = listAt(podSpecOf(object), 'volumes').find((each) => textAt(each, 'name') === name);
  const type = keysOf(volume).find((key) => key !== 'name' && getIn(volume, [key]) !== null) ?? 'emptyDir';
  if (PASSING.includes(type)) return { text: type, lasts: false };
  const claim = textAt(volume, 'persistentVolumeClaim.claimName');
  if (claim !== undefined) return { text: `claim ${claim}`, lasts: true, claim };
  const place = keysOf(getIn(volume, [type]))
    .filter((key) => !['readOnly', 'type'].includes(key))
    .sort()
    .flatMap((key) => textAt(volume, [type, key]) ?? [])
    .join(' ');
  return { text: `${type} ${place}`, lasts: !(type === 'hostPath' && SYSTEM_PATH.test(place)) };
}

/** Those of the containers that keep running, by the container's name. */
function mountsByContainer(object: ChartObject): Map<string | undefined, Mount[]> {
  const mountOf = (mount: unknown): Mount => {
    const source = sourceOf(object, textAt(mount, 'name'));
    const folder = textAt(mount, 'subPath') ?? textAt(mount, 'subPathExpr') ?? '';
    const path = posix.resolve('/', textAt(mount, 'mountPath') ?? '');
    return { ...source, path, text: source.text + posix.resolve('/', folder).replace(/^\/$/, '') };
  };
  return new Map(
    listAt(podSpecOf(object), 'containers').map((container) => [
      textAt(container, 'name'),
      listAt(container, 'volumeMounts').map(mountOf),
    ]),
  );
}

export const mountsOf = (object: ChartObject): Mount[] => [...mountsByContainer(object).values()].flat();

/** A Job starts afresh each time, so what it mounts is scratch space or another's data. */
export const keepsRunning = ({ kind }: ChartObject): boolean =>
  ['Deployment', 'StatefulSet', 'DaemonSet'].includes(kind);

/** Each path that held data must show the same data, with nothing new mounted over a part of it. */
function remounts(before: readonly Mount[], after: readonly Mount[]): Pick<Effect, 'part' | 'ends'>[] {
  const at = (mounts: readonly Mount[], wanted: string) => mounts.find(({ path }) => path === wanted)?.text;
  return before
    .filter(({ lasts }) => lasts)
    .flatMap(({ path, text }) => {
      if (at(after, path) !== text) return { part: path, ends: [text, at(after, path)] as const };
      return after
        .filter((inner) => inner.path.startsWith(`${path}/`) && at(before, inner.path) === undefined)
        .map((inner) => ({ part: inner.path, ends: [text, inner.text] as const }));
    });
}

export const mountEffects = ({ kept }: Comparison): Effect[] =>
  kept
    .filter(([, object]) => keepsRunning(object))
    .flatMap(([old, object]) => {
      const now = mountsByContainer(object);
      // A container that is renamed or dropped loses nothing while another has its mounts.
      return [...mountsByContainer(old)]
        .flatMap(([name, mounts]) => remounts(mounts, now.get(name) ?? mountsOf(object)))
        .map((remount) => ({ ...remount, harm: REMOUNTED, object }));
    });

export const MOUNT_RULES = [REMOUNTED];
