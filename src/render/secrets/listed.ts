// The Secrets that `secrets.extra` and `secrets.local` list.
import { secretName } from '../../chart/components/common';
import { RAILS_KEYS } from '../../chart/components/shared-secrets';
import { Reader } from '../../chart/reader';
import type { FinalValues } from '../../model/chart-values';
import type { Draft } from '../../model/draft';
import type { Resource } from '../../model/resource';
import { consolidate, isSource, type SecretNeed, type UserSecret } from '../../model/secret-needs';
import { referencedSecrets } from './references';
import { namedStore } from './stores';
import { writtenByOwn } from './written';

const [EXTRA, LOCAL] = ['secrets.extra', 'secrets.local'];

/** All that a finished draft needs, once it is settled which of them the provider delivers. */
export function needsOf(draft: Draft, values: FinalValues, own: readonly Resource[]): SecretNeed[] {
  const { extra = [], local = [], provider } = draft.instance.spec.secrets;
  const written = writtenByOwn(own).map(({ name }) => name);
  if (extra.length + local.length + written.length === 0)
    return consolidate(draft.secrets, values.valuesFrom);

  checkExtra(draft, values);
  checkLocal(draft);
  const referenced = referencedSecrets(values, draft.secrets);
  const need = (name: string, field: string, keys?: readonly string[]): UserSecret => {
    const { usedBy = field, keys: named = [] } = referenced.find((each) => each.name === name) ?? {};
    return { madeBy: 'user', name, keys: keys ?? named, usedBy, field, delivered: field === EXTRA };
  };
  const otherwiseUnknown = [...new Set([...local, ...written])].filter(
    (name) => !draft.secrets.some((each) => each.name === name),
  );
  const needs = [
    ...draft.secrets,
    ...extra.map(({ name, keys }) => need(name, EXTRA, keys)),
    ...otherwiseUnknown.map((name) => need(name, local.includes(name) ? LOCAL : 'objects')),
  ];
  const hasSupply =
    provider === 'sops' || (provider !== 'existing' && namedStore(draft.instance) !== undefined);
  const isMadeHere = ({ name, delivered }: UserSecret) =>
    local.includes(name) || (written.includes(name) && !(delivered && hasSupply));
  return consolidate(needs, values.valuesFrom).map((each) =>
    each.madeBy === 'user' && isMadeHere(each) ? { ...each, delivered: false, local: true } : each,
  );
}

function checkExtra({ instance, report }: Draft, final: FinalValues): void {
  const { spec, tiers } = instance;
  const { extra = [], local = [], railsSecret } = spec.secrets;
  const railsKeys = secretName(RAILS_KEYS, Reader.ofFinal(instance, final));
  for (const [index, { name }] of extra.entries()) {
    const refuse = (message: string, fix: string) => {
      report('error', ['secrets', 'extra', index, 'name'], message, fix);
    };
    if (name === railsKeys && name !== railsSecret)
      refuse(
        'holds the Rails keys, and a refresh would drop those that the chart adds',
        'Name it in secrets.railsSecret instead.',
      );
    // An instance may keep the provider off one that its profile lists.
    if (local.includes(name) && tiers.rank(LOCAL) <= tiers.rank(EXTRA))
      refuse('is in secrets.local too', 'Keep it in one of the two lists.');
  }
}

function checkLocal({ instance, secrets, report }: Draft): void {
  const { local = [], provider } = instance.spec.secrets;
  if (provider === 'existing') return;
  for (const [index, name] of local.entries()) {
    const refuse = (message: string, fix: string) => {
      report('error', ['secrets', 'local', index], message, fix);
    };
    const ours = secrets.find((need) => need.name === name && need.madeBy === 'fleet');
    if (ours)
      refuse(
        `is made by gitlab-fleet, for ${ours.usedBy}`,
        'To make it yourself, set secrets.provider to existing, or name a storage document under objectStorage.existing.',
      );
    if (provider === 'sops' && isSource({ name }, secrets))
      refuse(
        "is what the chart's storage documents are composed from, and sealing cannot read it in the cluster",
        'Use the provider external-secrets, or bring the documents as objectStorage.existing.',
      );
  }
}
