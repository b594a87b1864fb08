import type { Draft } from '../../model/draft';

export const HOST_KEY_TYPES = ['ecdsa', 'ed25519', 'rsa'] as const;

/** The two Secrets that GitLab's own backups leave out, by the field under `secrets` that supplies each. */
export const IRREPLACEABLE = {
  railsSecret: {
    title: 'the Rails keys',
    value: 'global.railsSecrets.secret',
    suffix: 'rails-secret',
    keys: ['secrets.yml'],
    usedBy: 'encryption of data in the database',
  },
  hostKeysSecret: {
    title: 'the SSH host keys',
    value: 'global.shell.hostKeys.secret',
    suffix: 'gitlab-shell-host-keys',
    keys: HOST_KEY_TYPES.flatMap((type) => [`ssh_host_${type}_key`, `ssh_host_${type}_key.pub`]),
    usedBy: "the SSH server's identity",
  },
} as const;

export const KEY_FIELDS = ['railsSecret', 'hostKeysSecret'] as const;

export type KeyField = (typeof KEY_FIELDS)[number];

export const GIVE_KEYS_A_HOME =
  'Set backup.recipient with backups on, let the keys be copied to a secrets.store, or seal them under SOPS.';

/** Hands the user's own Rails keys and host keys to the chart, which otherwise generates them. */
export function suppliedKeys(draft: Draft): void {
  const { railsSecret, hostKeysSecret } = IRREPLACEABLE;
  draft.values.copy(railsSecret.value, 'secrets.railsSecret');
  draft.needUserSecret('secrets.railsSecret', railsSecret.keys, railsSecret.usedBy);

  const field = 'secrets.hostKeysSecret';
  const name = draft.instance.spec.secrets.hostKeysSecret;
  if (name === undefined) return;
  draft.values.copy(hostKeysSecret.value, field);
  // The server offers whichever types of key it finds.
  const { keys: optionalKeys, usedBy } = hostKeysSecret;
  draft.secrets.push({ madeBy: 'user', name, keys: [], optionalKeys, usedBy, field, delivered: true });
}
