import { applyOperation, JsonPatchError, type Operation, unescapePathComponent } from 'fast-json-patch';
import type { Draft } from '../model/draft';
import { getIn, type Path } from '../model/json';
import type { Manifest, Resource } from '../model/resource';
import { objectName } from '../model/schema/common';
import { suggest } from '../model/suggest';

/** An object that a patch's target matches, but that one of its operations cannot be applied to. */
interface Misfit {
  readonly index: number;
  readonly field: Path;
  readonly message: string;
}

/** Applies `spec.patches` to an instance's objects, which arrive in more than one batch. */
export class Patcher {
  private readonly matched = new Set<number>();
  private readonly applied = new Set<number>();
  private readonly misfits: Misfit[] = [];
  private readonly seen: Manifest[] = [];

  constructor(private readonly draft: Draft) {}

  apply(resources: readonly Resource[]): Resource[] {
    const { patches = [] } = this.draft.instance.spec;
    return resources.map((resource) => {
      const { kind, metadata } = resource.manifest;
      this.seen.push(resource.manifest);
      let { manifest } = resource;
      for (const [index, { target, patch }] of patches.entries()) {
        if (target.kind !== kind || (target.name ?? metadata.name) !== metadata.name) continue;
        this.matched.add(index);
        if (resource.ciphertext !== undefined) this.keepToMetadata(patch, index);
        manifest = this.patched(manifest, patch as Operation[], index);
      }
      return { ...resource, manifest };
    });
  }

  /** A patch that fits some objects of its kind leaves the others as they are. One that fits none is an error. */
  reportMisfits(): void {
    for (const { index, field, message } of this.misfits) {
      const [severity, fix] = this.applied.has(index)
        ? (['warning', 'That object is left as it is. To patch only the others, give target.name.'] as const)
        : ([
            'error',
            'Compare it with the file in dist/. `add` needs the parent to exist, and "/" in a key is "~1".',
          ] as const);
      this.draft.report(severity, field, message, fix);
    }
  }

  reportUnmatched(): void {
    for (const [index, { target }] of (this.draft.instance.spec.patches ?? []).entries()) {
      if (this.matched.has(index)) continue;
      const names = this.seen.filter(({ kind }) => kind === target.kind).map(({ metadata }) => metadata.name);
      const kinds = [...new Set(this.seen.map(({ kind }) => kind))];
      const [field, fix] =
        names.length > 0
          ? ['name', suggest(target.name ?? '', names)]
          : ['kind', suggest(target.kind, kinds)];
      const message = `matches no object of ${this.draft.instance.name}`;
      const hint = names.length > 0 ? '' : " For the chart's own objects use helm.postRenderers.";
      this.draft.report('error', ['patches', index, 'target', field], message, fix + hint);
    }
  }

  /** Anything else would leave a sealed Secret that cannot be decrypted, or put a value beside it in the clear. */
  private keepToMetadata(operations: readonly { path: string }[], index: number): void {
    if (operations.every(({ path }) => /^\/metadata\/(labels|annotations)(\/|$)/.test(path))) return;
    const message = 'changes more than the labels and annotations of a sealed Secret';
    this.draft.report(
      'error',
      ['patches', index, 'patch'],
      message,
      'To change anything else, run "gitlab-fleet secrets seal".',
    );
  }

  private patched(original: Manifest, operations: readonly Operation[], index: number): Manifest {
    const field = ['patches', index, 'patch'];
    const what = `${original.kind} ${original.metadata.name}`;
    // Through JSON, so that a list used in many places becomes many lists.
    const manifest = JSON.parse(JSON.stringify(original)) as Manifest;
    for (const [step, operation] of operations.entries()) {
      const reason = failureOf(manifest, operation);
      if (reason !== undefined) {
        const message = `cannot be applied to ${what}: ${reason}`;
        this.misfits.push({ index, field: [...field, step, 'path'], message });
        return original;
      }
    }
    this.applied.add(index);
    const fixed = ['apiVersion', 'kind', 'metadata.namespace'].find(
      (path) => getIn(manifest, path) !== getIn(original, path),
    );
    if (fixed !== undefined || !objectName.safeParse(getIn(manifest, 'metadata.name')).success) {
      const message = `${fixed === undefined ? 'leaves no valid name on' : `changes the ${fixed} of`} ${what}`;
      this.draft.report(
        'error',
        field,
        message,
        'A patch can change an object, but not turn it into another.',
      );
      return original;
    }
    const lost = Object.keys(original.metadata.annotations ?? {}).filter(
      (key) => getIn(manifest, ['metadata', 'annotations', key]) === undefined,
    );
    if (lost.length > 0 && operations.some(({ path }) => /^\/metadata(\/annotations)?$/.test(path))) {
      const fix = 'Patch one at a time, as /metadata/annotations/KEY.';
      this.draft.report(
        'warning',
        field,
        `replaces all annotations of ${what}, and drops ${lost.join(', ')}`,
        fix,
      );
    }
    if (manifest.metadata.name !== original.metadata.name && original.kind !== 'HelmRelease') {
      const fix = 'Make sure that helm.values or other patches follow the new name.';
      this.draft.report('warning', field, `renames ${what}, but not what refers to it`, fix);
    }
    return manifest;
  }
}

const LARGEST_REQUEST = 3 * 2 ** 20;

const pathOfPointer = (pointer: string): Path => pointer.split('/').slice(1).map(unescapePathComponent);

/** Applies the operation, or says why it cannot be. The library's own message would print the whole object. */
function failureOf(manifest: Manifest, operation: Operation): string | undefined {
  const unresolved = 'the path does not resolve';
  // The library would also follow what every object inherits, such as `constructor`.
  const path = pathOfPointer(operation.path);
  const mustExist = [
    ['add', 'move', 'copy'].includes(operation.op) ? path.slice(0, -1) : path,
    ...('from' in operation ? [pathOfPointer(operation.from)] : []),
  ];
  if (mustExist.some((each) => getIn(manifest, each) === undefined)) return unresolved;
  try {
    applyOperation(manifest, structuredClone(operation), true);
    // Each copy can double the object.
    const isHuge = operation.op === 'copy' && JSON.stringify(manifest).length > LARGEST_REQUEST;
    return isHuge ? 'it grows past what an API server takes' : undefined;
  } catch (error) {
    return error instanceof JsonPatchError && error.name === 'TEST_OPERATION_FAILED'
      ? 'the test fails'
      : unresolved;
  }
}
