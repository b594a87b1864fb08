import { managerOfObject } from '../backends';
import type { Managed } from '../backends/backend';
import type { Draft } from '../model/draft';
import { toPath, withValue } from '../model/json';
import type { Manifest } from '../model/resource';

type Edit = readonly [path: string, value: unknown];

/** Sets fields of each object that a backend's operator reads. */
export function editBackends(
  { resources }: Draft,
  editsOf: (backend: Managed, object: Manifest) => readonly Edit[],
): void {
  for (const [index, resource] of resources.entries()) {
    const backend = managerOfObject(resource.manifest);
    if (!backend) continue;
    const manifest = editsOf(backend, resource.manifest).reduce(
      (object, [path, value]) => withValue(object, toPath(path), value) as Manifest,
      resource.manifest,
    );
    resources[index] = { ...resource, manifest };
  }
}
