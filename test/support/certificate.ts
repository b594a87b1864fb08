import { join } from 'node:path';
import { output, tempFolder } from './folder';

/** A certificate for `backup.recipient`, and the file of its private key. */
export function keyPair(type) {
  const privateKey = join(tempFolder(), 'private.pem');
  const curve = type === 'ec' ? ['-pkeyopt', 'ec_paramgen_curve:P-256'] : [];
  const request = ['req', '-x509', '-nodes', '-subj', '/CN=backups', '-keyout', privateKey];
  return { certificate: output('openssl', [...request, '-newkey', type, ...curve]), privateKey };
}

export const certificate = (type) => keyPair(type).certificate;
