import { RAILS_KEYS } from '../../chart/components/shared-secrets';
import { HOST_KEYS } from '../../chart/components/shell';
import type { Draft } from '../../model/draft';
import type { UserSecret } from '../../model/secret-needs';

/** The two Secrets that GitLab's own backups leave out, by the field under `secrets` that supplies each. */
export const IRREPLACEABLE = {
  railsSecret: { ...RAILS_KEYS, title: 'the Rails keys' },
  hostKeysSecret: { ...HOST_KEYS, title: 'the SSH host keys' },
};

export const KEY_FIELDS = ['railsSecret', 'hostKeysSecret'] as const;

export type KeyField = (typeof KEY_FIELDS)[number];

export const titleOfKeys = (fields: readonly KeyField[]): string =>
  fields.map((field) => IRREPLACEABLE[field].title).join(' and ');

export const GIVE_KEYS_A_HOME =
  'Set backup.recipient with backups on, let the keys be copied to a secrets.store, or seal them under SOPS.';

/** What a Secret of the user's must hold. The SSH server offers whichever types of key it finds. */
export function keysIn(field: KeyField, name: string): Omit<UserSecret, 'delivered'> {
  const { keys, usedBy } = IRREPLACEABLE[field];
  const asked = field === 'railsSecret' ? { keys } : { keys: [], optionalKeys: keys };
  return { madeBy: 'user', name, ...asked, usedBy, field: `secrets.${field}` };
}

/** Hands the user's own Rails keys and host keys to the chart, which otherwise generates them. */
export function suppliedKeys(draft: Draft): void {
  for (const field of KEY_FIELDS) {
    const name = draft.instance.spec.secrets[field];
    if (name === undefined) continue;
    draft.values.copy(IRREPLACEABLE[field].renamedBy, `secrets.${field}`);
    draft.secrets.push({ ...keysIn(field, name), delivered: true });
  }
}
