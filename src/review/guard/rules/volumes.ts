import { hasPlainVolumes } from '../../../chart/changes/idle';
import type { Component } from '../../../chart/component';
import { COMPONENTS } from '../../../chart/components';
import { scope } from '../../../chart/entries';
import { Key } from '../../../chart/key';
import { inValues } from '../../../chart/patterns';
import { Reader } from '../../../chart/reader';
import type { VolumeFacts } from '../../../model/facts';
import { hasHiddenPart } from '../../../model/hidden';
import { keysOf } from '../../../model/json';
import { amount } from '../../../model/quantity';
import { changed, type Finding } from '../finding';
import type { Rule } from '../rule';

export interface Volume {
  /** Begins the rules' names. */
  readonly rule: string;
  readonly what: string;
  readonly fields: Readonly<Record<keyof VolumeFacts, readonly string[]>>;
}

/** Above zero where the volume grows, and `NaN` where a size is not a quantity. */
export const growth = (before: VolumeFacts, after: VolumeFacts): number =>
  amount(after.size ?? '') - amount(before.size ?? '');

export function volumeRules(
  { rule, what, fields }: Volume,
  before: VolumeFacts,
  after: VolumeFacts,
): Finding[] {
  const size = {
    rule: `${rule}-size`,
    what: `the size of ${what}`,
    harm: 'a volume cannot shrink',
    fix: 'Keep the size. For a smaller volume, restore a backup into a new instance.',
    fields: fields.size,
  };
  const storageClass = {
    rule: `${rule}-class`,
    what: `the storage class of ${what}`,
    harm: 'a claim cannot take another class, and a new claim would be empty',
    fix: 'Keep the class. For another, restore a backup into a new instance.',
    fields: fields.class,
  };
  const grown = growth(before, after);
  const severity = hasHiddenPart(before.size) || hasHiddenPart(after.size) ? 'unguarded' : 'blocking';
  return [
    ...(grown >= 0 ? [] : changed(size, before.size, after.size, severity)),
    ...changed(storageClass, before.class, after.class),
  ];
}

export function nodeRules(
  rule: string,
  nodes: string,
  fields: readonly string[],
  before: { readonly nodes: number },
  after: { readonly nodes: number },
): Finding[] {
  const watched = {
    rule: `${rule}-nodes`,
    what: `the number of ${nodes}`,
    harm: 'fewer copies of the data remain',
    fix: 'Confirm that the nodes which stay are healthy, in step, and have room for all of the data.',
    fields,
  };
  if (!(after.nodes < before.nodes)) return [];
  const [from, to] = [String(before.nodes), String(after.nodes)];
  return after.nodes > 0
    ? changed(watched, from, to, 'warning')
    : changed({ ...watched, harm: 'no copy of the data remains', fix: 'Keep at least one.' }, from, to);
}

const WITH_VOLUMES = COMPONENTS.filter(hasPlainVolumes);

/** The volumes of a component's StatefulSet. A component that is turned on has no data yet. */
function componentVolumeRules(component: Component, old: Reader, next: Reader): Finding[] {
  if (old.isSurelyOff(component)) return [];
  const rule = String(component.values.segments.at(-1)).replace(/^gitlab-/, '');
  if (!component.isOn(next)) {
    const harm = `nothing serves ${component.volumes.map(({ holds }) => holds).join(' or ')} any more`;
    const fix = 'Stop GitLab from using it first. Its volumes stay until you delete them.';
    const watched = {
      rule: `${rule}-removed`,
      what: component.title,
      harm,
      fix,
      fields: [component.values.field],
    };
    return component.isOn(old) ? changed(watched, 'on', 'off') : [];
  }
  return component.volumes.flatMap(({ holds, size, storageClass }) => {
    const [before = {}, after = {}] = [old, next].map((release): VolumeFacts => ({
      size: release.text(size),
      class: release.text(storageClass),
    }));
    const causesOf = (key: Key) => [
      key.field,
      ...keysOf(component.fields).filter((field) => component.fields[field] === key),
    ];
    const volume = {
      rule,
      what: `the volume with ${holds}`,
      fields: { size: causesOf(size), class: causesOf(storageClass) },
    };
    const grown = {
      rule: `${rule}-grown`,
      what: `the size of ${volume.what}`,
      harm: 'a StatefulSet cannot grow its volumes by itself',
      fix: 'Once this is merged, the release fails until you expand the claims and delete the StatefulSet with --cascade=orphan.',
      fields: volume.fields.size,
    };
    return [
      ...volumeRules(volume, before, after),
      ...(growth(before, after) > 0 ? changed(grown, before.size, after.size, 'warning') : []),
    ];
  });
}

export const VOLUMES: Rule = {
  blocks: {
    '<volume>-size, <volume>-class': 'A volume gets smaller, or gets another storage class',
    '<component>-removed': 'A component that has volumes is turned off',
  },
  warns: { '<component>-grown': "A component's volume grows, which takes some steps by hand" },
  covers: WITH_VOLUMES.flatMap(({ volumes }) =>
    volumes.map(({ size, storageClass }) => scope(inValues(size, storageClass))),
  ),
  ofValues: (old, next) => WITH_VOLUMES.flatMap((component) => componentVolumeRules(component, old, next)),
};
