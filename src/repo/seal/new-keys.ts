// Makes the Rails keys and the SSH host keys in the forms that the chart's hook gives them.
import { spawnSync } from 'node:child_process';
import { generateKeyPairSync, randomBytes, randomInt } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { RAILS_KEYS_FILE } from '../../chart/components/shared-secrets';
import { HOST_KEY_TYPES } from '../../chart/components/shell';
import { Refusal } from '../../model/diagnostics';
import type { KeyField } from '../../render/secrets/irreplaceable';
import type { Content } from './input';

const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

const base = () => randomBytes(64).toString('hex');
const word = () => Array.from({ length: 32 }, () => ALPHANUMERIC[randomInt(ALPHANUMERIC.length)]).join('');
const signingKey = () =>
  generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs8', format: 'pem' });

/** The chart's hook invents whichever of these it does not find. */
export const RAILS_KEYS = {
  secret_key_base: base,
  otp_key_base: base,
  db_key_base: base,
  encrypted_settings_key_base: base,
  openid_connect_signing_key: signingKey,
  active_record_encryption_primary_key: () => [word()],
  active_record_encryption_deterministic_key: () => [word()],
  active_record_encryption_key_derivation_salt: word,
};

function railsKeys(): Content['data'] {
  const production = Object.fromEntries(Object.entries(RAILS_KEYS).map(([key, make]) => [key, make()]));
  const text = stringify({ production }, { lineWidth: 0 });
  return new Map([[RAILS_KEYS_FILE, Buffer.from(text)]]);
}

/** ssh-keygen writes only to files, so these pass through a folder that nobody else can read. */
function hostKeys(): Content['data'] {
  const folder = mkdtempSync(join(tmpdir(), 'gitlab-fleet-'));
  try {
    for (const type of HOST_KEY_TYPES) {
      const args = ['-q', '-t', type, '-N', '', '-C', '', '-f', join(folder, `ssh_host_${type}_key`)];
      const { status, stderr, error } = spawnSync('ssh-keygen', args, { encoding: 'utf8' });
      if (status !== 0)
        throw new Refusal(
          `--new-keys needs OpenSSH's ssh-keygen, and nothing was written: ${error?.message ?? stderr.trim()}`,
        );
    }
    return new Map(readdirSync(folder).map((key) => [key, readFileSync(join(folder, key))]));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export const newKeys = (field: KeyField): Content => ({
  data: field === 'railsSecret' ? railsKeys() : hostKeys(),
});
