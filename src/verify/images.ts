import { managerOfObject } from '../backends';
import { RUNNER } from '../chart/keys/runner';
import { Reader } from '../chart/reader';
import { jobImages } from '../chart/runner-jobs';
import type { Place } from '../model/diagnostics';
import { groupBy } from '../model/group-by';
import { isIn, locateIn } from '../model/images';
import { textAt } from '../model/json';
import type { Resource } from '../model/resource';
import { installationsOf } from '../render/operators/catalog';
import { isByOlm, settingsOfOperators } from '../render/operators/mirror-and-proxy';
import type { Rendered } from '../render/render';
import { type ChartObject, containersOf, stableNameOf, STAND_IN } from '../review/guard/rendered/objects';
import { listOf } from '../review/wording';
import { type Finding, isWritten, placeOf, standing } from './finding';

/** An image as it is pulled. */
export interface ImageUse {
  readonly image: string;
  /** As in `Deployment acme-kas`. */
  readonly by: string;
  /** The mirror that it is meant to come from. */
  readonly mirror: string | undefined;
  /** The object, if it is one of ours. */
  readonly resource?: Resource;
}

const inPodsOf = (object: ChartObject): string[] =>
  containersOf(object).flatMap((container) => textAt(container, 'image') ?? []);

/** No object names the helper's image. Its version is that in the runner's tag. */
function inJobs(release: Reader, objects: readonly ChartObject[]): string[] {
  const [runner] = objects.filter(({ owner }) => owner[0] === RUNNER.path).flatMap(inPodsOf);
  const version = /:[^/]*?v(\d+\.\d+\.\d+)[^/]*$/.exec(runner ?? '')?.[1];
  return version === undefined ? [] : jobImages(release, version);
}

function inResource({ manifest, store }: Resource, mirror: string | undefined): string[] {
  const { images } = managerOfObject(manifest) ?? {};
  if (!images) return inPodsOf({ kind: manifest.kind, name: '', owner: [], manifest, repeatedKeys: [] });
  return [
    ...Object.values(images.of(manifest)).flatMap((image) => image ?? []),
    ...(store ? images.inPlans(manifest).map(locateIn(mirror)) : []),
  ];
}

/** Every image that an instance runs: its chart's `objects`, ours, the plans' and its operators'. */
export function imagesOf(
  { instance, resources, facts, reader }: Rendered,
  objects: readonly ChartObject[],
): ImageUse[] {
  const mirror = instance.spec.images?.mirror;
  const ofOperators = settingsOfOperators(instance).images?.mirror;
  return [
    ...objects.flatMap((object) =>
      inPodsOf(object).map((image) => ({ image, mirror, by: `${object.kind} ${stableNameOf(object)}` })),
    ),
    ...inJobs(reader, objects).map((image) => ({ image, mirror, by: "the runner's jobs" })),
    ...resources.flatMap((resource) => {
      const by = `${resource.manifest.kind} ${resource.manifest.metadata.name}`;
      return inResource(resource, mirror).map((image) => ({ image, mirror, by, resource }));
    }),
    ...installationsOf(instance, facts)
      .filter((installation) => !isByOlm(facts, installation))
      .flatMap(({ operator, version }) =>
        [operator.image(version), operator.sidecar ?? []].flat().map((source) => ({
          image: locateIn(ofOperators)(source),
          mirror: ofOperators ?? mirror,
          by: `the operator ${operator.name}`,
        })),
      ),
  ].filter(({ image }) => !image.includes(STAND_IN));
}

function originOf(rendered: Rendered, { image, resource }: ImageUse): Place {
  const { tiers } = rendered.instance;
  if (resource) return tiers.place(resource.own ? ['objects', resource.own.key] : 'patches');
  const repository = image.replace(/(:[^/@]*)?(@.*)?$/, '');
  const written = standing(rendered).findLast(
    (assignment) => isWritten(assignment) && JSON.stringify(assignment.value ?? null).includes(repository),
  );
  return written ? placeOf(rendered, written) : tiers.place('images.mirror');
}

export function mirrorFindings(rendered: Rendered, objects: readonly ChartObject[]): Finding[] {
  const outside = imagesOf(rendered, objects).filter(({ image, mirror }) => mirror && !isIn(mirror, image));
  return groupBy(outside, ({ image }) => image).map((uses) => {
    const [{ image, mirror }] = uses;
    const users = [...new Set(uses.map(({ by }) => by))];
    return {
      check: 'mirror',
      severity: 'error',
      place: originOf(rendered, uses[0]),
      message: `${listOf(users, 1)} would pull ${image}, which is outside the mirror`,
      fix: `Name it as ${locateIn(mirror)(image)}, where "gitlab-fleet images" says to copy it.`,
    };
  });
}
