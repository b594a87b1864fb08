import { join } from 'node:path';
import { output, tempFolder } from '../../test/support/folder';

export function readWithS3cmd(text) {
  const dump = output('s3cmd', ['--config', join(tempFolder({ s3cfg: text }), 's3cfg'), '--dump-config']);
  return Object.fromEntries([...dump.matchAll(/^(\w+) = (.*)$/gm)].map(([, key, value]) => [key, value]));
}
