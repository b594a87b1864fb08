import type { VolumeFacts } from '../../../model/facts';
import { hasHiddenPart } from '../../../model/hidden';
import { amount } from '../../../model/quantity';
import { changed, type Observation } from '../finding';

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
): Observation[] {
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
): Observation[] {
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
