import type { Declared } from '../model/declared';
import { Diagnostics, formatLocation, type Source } from '../model/diagnostics';
import { withValue } from '../model/json';
import { build } from '../render/build';
import type { LoadedFleet } from './load';
import { readInputs } from './read-inputs';
import { Revisions } from './revisions';

/** A fleet as it would be if no prefix or alias had followed the version map since `HEAD`. */
export interface HeldBack {
  readonly fleet: LoadedFleet;
  /** For each instance that the next synthesis moves with no edit to its file, the version in `HEAD`. */
  readonly followers: ReadonlyMap<string, string>;
}

const placeOf = (source: Source): string => formatLocation(source.locate([]));

export function heldBack(fleet: LoadedFleet, declared: readonly Declared[]): HeldBack {
  const floating = fleet.members.filter(
    ({ instance, facts }) => facts.gitlab !== undefined && instance.spec.version !== facts.gitlab,
  );
  const committed = new Revisions(fleet).committedVersions(floating.map(({ instance }) => instance.id));
  const moving = floating.flatMap(({ instance: { id, source }, facts }) => {
    const version = committed.get(id);
    return version === undefined || version === facts.gitlab ? [] : { id, place: placeOf(source), version };
  });
  const followers = new Map(moving.map(({ id, version }) => [id, version]));
  if (moving.length === 0) return { fleet, followers };

  const pins = new Map(moving.map(({ place, version }) => [place, version]));
  const diagnostics = new Diagnostics();
  const inputs = readInputs(fleet.root, declared, diagnostics);
  const documents = inputs.documents.map((document) => {
    const version = pins.get(placeOf(document.source));
    return version === undefined
      ? document
      : { ...document, data: withValue(document.data, ['spec', 'version'], version) };
  });
  const built = build({ ...inputs, documents }, diagnostics);
  // If the old version no longer builds, the instance is not what HEAD holds, and is refused for that.
  return { fleet: diagnostics.errors.length > 0 ? fleet : { ...built, root: fleet.root }, followers };
}
