import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

/** The sample fleet's certificate, whose private key was thrown away. */
export const RECIPIENT = parse(readFileSync(join(__dirname, '../../fleet.yaml'), 'utf8')).clusters.default
  .defaults.backup.recipient;
