import { join } from 'node:path';
import { parse } from 'yaml';
import { asText } from '../../test/support/documents';
import { cli, output, readTree, tempFleet, tempFolder } from '../../test/support/folder';

export const CANARY = 'c4n4ry';

const home = tempFolder();
const keyFile = join(home, 'age.key');
output('age-keygen', ['-o', keyFile]);
export const RECIPIENT = output('age-keygen', ['-y', keyFile]).trim();

/** sops looks for keys in the home folder too, so it gets an empty one. */
export const WITHOUT_KEY = {
  HOME: home,
  XDG_CONFIG_HOME: home,
  SOPS_AGE_KEY_FILE: undefined,
  SOPS_AGE_KEY: undefined,
};
export const WITH_KEY = { ...WITHOUT_KEY, SOPS_AGE_KEY_FILE: keyFile };

export const sops = (args, input) => output('sops', args, { input, env: WITH_KEY, cwd: home });

export const secret = (name, stringData, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, ...metadata },
  stringData,
});

export const sealingFleet = (files) =>
  tempFleet({ '.sops.yaml': { creation_rules: [{ path_regex: '^secrets/', age: RECIPIENT }] }, ...files });

/** Runs a command, which must not print the canary whatever else it does. */
export function watched(root, args, options = {}) {
  const result = cli(root, args, { env: WITH_KEY, ...options });
  expect(result.stdout + result.stderr).not.toContain(CANARY);
  return result;
}

export const seal = (root, given, args = [], env = WITH_KEY) =>
  watched(root, ['secrets', 'seal', ...args, ...(given ? ['--from', '-'] : [])], {
    input: given && asText(given),
    env,
  });

/** The values of a Secret as text. */
export const valuesOf = ({ data = {}, stringData }) => ({
  ...Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]),
  ),
  ...stringData,
});

export const opened = (root, file) => valuesOf(parse(sops(['decrypt', join(root, file)])));

export const filesWithCanary = (folder) =>
  Object.entries(readTree(folder))
    .filter(([, text]) => text.includes(CANARY) || text.includes(btoa(CANARY)))
    .map(([path]) => path);
