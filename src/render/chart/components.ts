import type { PodSettings } from '../../chart/component';
import { COMPONENTS } from '../../chart/components';
import type { Key } from '../../chart/key';
import { Reader } from '../../chart/reader';
import type { Draft } from '../../model/draft';

/** Turns the fields that concern a single component into its values. */
export function components(draft: Draft): void {
  for (const component of COMPONENTS) {
    for (const [field, key] of Object.entries(component.fields)) draft.values.copy(key, field);
    component.configure(draft);
  }
}

/** Every key at which some component takes this setting. */
export const keysFor = (setting: keyof PodSettings, release: Reader): Key[] => [
  ...new Set(COMPONENTS.flatMap((component) => component.podSettings(release)?.[setting] ?? [])),
];

/** A changed pod annotation rolls the pods. */
export const RESTARTED_AT = 'gitlab-fleet/restarted-at';

/** What reaches the pods of every component. It follows the parts that turn components on. */
export function podSettings(draft: Draft): void {
  const { instance, values } = draft;
  if ((instance.spec.placement ?? instance.spec.restartedAt) === undefined) return;
  const release = Reader.of(draft);
  for (const key of keysFor('nodeSelector', release)) values.copy(key, 'placement.nodeSelector');
  for (const key of keysFor('tolerations', release)) values.copy(key, 'placement.tolerations');
  for (const key of keysFor('annotations', release)) values.copy(key.entry(RESTARTED_AT), 'restartedAt');
}
