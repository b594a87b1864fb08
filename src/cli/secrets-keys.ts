// The Rails keys and SSH host keys in `secrets seal`.
import { Refusal } from '../model/diagnostics';
import { isSecondary } from '../model/geo';
import { groupBy } from '../model/group-by';
import { when } from '../model/steps/plan';
import { FLEET, sh } from '../model/steps/shell';
import type { Member } from '../render/build';
import type { Outcome } from '../repo/seal';
import type { PlainSecret } from '../repo/seal/input';
import { newKeys } from '../repo/seal/new-keys';
import type { Slot } from '../repo/seal/slots';

export function newKeysFor({ instance, facts }: Member, slots: readonly Slot[]): PlainSecret[] {
  if (isSecondary(facts))
    throw new Refusal(
      `${instance.id} is a Geo secondary, and needs its primary's keys. Seal those with --from.`,
    );
  const fresh = slots.flatMap(({ holds, need, instance: owner }): PlainSecret[] => {
    if (!holds || owner !== instance) return [];
    const [{ namespace }, place] = [instance, instance.tiers.place(need.field)];
    return [{ ...newKeys(holds), name: need.name, namespace, place, doubtful: new Map(), isNew: true }];
  });
  if (fresh.length === 0)
    throw new Refusal(`The keys of ${instance.id} are made in the cluster, so none can be sealed.`);
  return fresh;
}

/** The commands that seal the keys that have no file yet. */
export function howToSealKeys(slots: readonly Slot[], outcomes: readonly Outcome[]): string[] {
  const sealed = new Set(outcomes.map(({ file }) => file));
  const unsealed = slots.filter(({ holds, file }) => holds && !sealed.has(file));
  const commands = groupBy(unsealed, ({ instance }) => instance.id).map((own) => {
    const { id, namespace, cluster } = own[0].instance;
    const context = when(cluster.spec.context, '--context', cluster.spec.context ?? '');
    const names = own.map(({ need }) => need.name);
    return sh`  kubectl ${[...context, '-n', namespace]} get secret ${names} -o yaml | ${FLEET} secrets seal ${id} --from -`;
  });
  return when(
    commands.length > 0,
    '\nThe Rails keys or SSH host keys are not sealed, and a restore needs them. To seal those that run:',
    ...commands,
    'For an instance that has never run, make them with --new-keys.',
  );
}
