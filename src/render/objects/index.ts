import { syncNamespaceOf } from '../../model/clusters';
import type { Draft } from '../../model/draft';
import { getIn, keysOf } from '../../model/json';
import { STORAGE_KINDS } from '../../model/kinds';
import { KEY_ANNOTATION, LAYERS, type Manifest, type Readiness, type Resource } from '../../model/resource';
import { suggest } from '../../model/suggest';
import { OPERATORS_NAMESPACE } from '../operators/catalog';
import { IS_READY } from '../secrets/stores';
import { targetOf } from '../sync';
import { stamped } from '../sync/target';
import { manifestAt } from './manifest';

/** The user's own objects, from `spec.objects`, in the order of their layers. */
export function ownObjects(draft: Draft): Resource[] {
  const { namespace, spec } = draft.instance;
  const resources = Object.entries(spec.objects ?? {}).flatMap(([key, entry]): Resource[] => {
    if (entry === null) checkRemoves(draft, key);
    const manifest = entry && manifestAt(draft, key, entry);
    if (!entry || !manifest) return [];
    const { layer = 'release', retained = STORAGE_KINDS.includes(manifest.kind) } = entry;
    const annotations = { ...manifest.metadata.annotations, [KEY_ANNOTATION]: key };
    const resource = {
      manifest: { ...manifest, metadata: { ...manifest.metadata, annotations } },
      placement: layer,
      retained,
      readiness: layer === 'release' ? undefined : readinessOf(manifest),
      own: { key, isElsewhere: (manifest.metadata.namespace ?? namespace) !== namespace },
    };
    checkNamespace(draft, key, manifest);
    checkStamp(draft, key, resource);
    return [resource];
  });
  return LAYERS.flatMap((layer) => resources.filter(({ placement }) => placement === layer));
}

function readinessOf({ kind }: Manifest): Readiness | undefined {
  // A claim may be bound only once a pod of a later layer uses it.
  if (kind === 'PersistentVolumeClaim') return undefined;
  // With no status yet, Flux would take these for ready.
  return ['ExternalSecret', 'Certificate'].includes(kind) ? IS_READY : { builtIn: true };
}

/** A misspelt key would leave the object that it was to remove. */
function checkRemoves({ instance: { tiers }, report }: Draft, key: string): void {
  const keys = tiers.all.flatMap(({ spec }) => keysOf(spec.objects).filter((each) => spec.objects?.[each]));
  if (keys.includes(key) || tiers.origin(['objects', key])?.kind !== 'instance') return;
  const fix = keys.length > 0 ? suggest(key, [...new Set(keys)]) : 'Give it a manifest, or take it out.';
  report('warning', ['objects', key], 'is empty, but no profile has an object of this key to remove', fix);
}

function checkNamespace({ instance, report }: Draft, key: string, { kind, metadata }: Manifest): void {
  const namespace = kind === 'Namespace' ? metadata.name : metadata.namespace;
  if ([syncNamespaceOf(instance.cluster), OPERATORS_NAMESPACE].includes(namespace ?? '')) {
    const message = `the namespace ${namespace ?? ''} belongs to the cluster's sync tool or operators`;
    report(
      'error',
      ['objects', key],
      message,
      "Put it in the instance's namespace, or apply it by other means.",
    );
  } else if (kind === 'Namespace' && namespace === instance.namespace) {
    const fix = 'Set createNamespace to true, and give it labels or annotations by a patch.';
    report('error', ['objects', key], "is the instance's own Namespace, which must outlive its layers", fix);
  }
}

function checkStamp({ instance, report }: Draft, key: string, resource: Resource): void {
  const { metadata } = stamped(resource, targetOf(instance.cluster)).manifest;
  for (const map of ['labels', 'annotations'] as const) {
    for (const [name, value] of Object.entries(resource.manifest.metadata[map] ?? {})) {
      if (getIn(metadata, [map, name]) === value) continue;
      const field = ['objects', key, 'manifest', 'metadata', map, name];
      report('warning', field, "is replaced by gitlab-fleet's own", 'Remove it, or set it by a patch.');
    }
  }
}

/** Reports the user's objects that the sync tool would not be allowed to apply. `resources` are the final ones. */
export function checkAdmitted({ instance, report }: Draft, resources: readonly Resource[]): void {
  for (const { manifest, own } of resources) {
    const objection = own && targetOf(instance.cluster).objectionTo(manifest, instance, resources);
    if (objection) report(objection.severity, ['objects', own.key], objection.message, objection.fix);
  }
}
