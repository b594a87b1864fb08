// The key pair to which backups encrypt the Rails keys and the SSH host keys.
import { spawnSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { Refusal } from '../../model/diagnostics';
import { repositoryOf } from '../baseline/git';
import { writing } from '../transaction';

export interface BackupKey {
  readonly certificate: string;
  readonly privateKey: string;
  /** Where the private half belongs. Its name has the start of the certificate's fingerprint. */
  readonly file: string;
}

const REQUEST = 'req -x509 -newkey rsa:3072 -nodes -days 36500 -subj /CN=gitlab-fleet-backups -keyout -';

const pemIn = (text: string, label: string): string | undefined =>
  new RegExp(`-----BEGIN ${label}-----\n[^-]+-----END ${label}-----\n`).exec(text)?.[0];

/** Follows the links in as much of a path as exists. */
const real = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(real(dirname(path)), basename(path));

/** Makes a pair for the fleet in `folder`, and writes nothing. */
export function newBackupKey(folder: string): BackupKey {
  const home = resolve(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'gitlab-fleet');
  const isInFleet = `${real(home)}${sep}`.startsWith(`${real(folder)}${sep}`);
  if (isInFleet || repositoryOf(real(home)) !== undefined)
    throw new Refusal(
      `Nothing was written, because the backups' private key would go to ${home}, where it could be committed. Set XDG_CONFIG_HOME to a folder outside the fleet and any repository.`,
    );
  const { stdout, stderr, error } = spawnSync('openssl', REQUEST.split(' '), { encoding: 'utf8' });
  const [certificate, privateKey] = error
    ? []
    : ['CERTIFICATE', 'PRIVATE KEY'].map((label) => pemIn(stdout, label));
  if (certificate === undefined || privateKey === undefined)
    throw new Refusal(
      `Nothing was written, because openssl could not make the backups' key pair: ${error?.message ?? stderr.trim()}`,
    );
  const fingerprint = new X509Certificate(certificate).fingerprint256.replaceAll(':', '').slice(0, 12);
  return { certificate, privateKey, file: join(home, `${basename(folder)}-backups-${fingerprint}.key`) };
}

export function savePrivateKey({ file, privateKey }: BackupKey): void {
  writing(file, () => {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, privateKey, { mode: 0o600, flag: 'wx', flush: true });
  });
}
