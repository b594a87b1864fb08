import { secretName } from '../../chart/components/common';
import { Reader } from '../../chart/reader';
import type { Facts } from '../../model/facts';
import type { Instance } from '../../model/instance';
import { textAt } from '../../model/json';
import { secretWrittenBy } from '../../model/kinds';
import type { Resource } from '../../model/resource';
import { when } from '../../model/steps/plan';
import { backupsCarryKeys } from '../chart/backup';
import { IRREPLACEABLE, type KeyField } from './irreplaceable';

/** Where the Rails keys and the SSH host keys would survive the loss of the cluster, read from the final objects. */
export function keyHomesOf(
  { spec }: Instance,
  release: Reader,
  resources: readonly Resource[],
): NonNullable<Facts['keyHomes']> {
  const inBackups = backupsCarryKeys(release);
  const homesOf = (field: KeyField) => {
    const secret = secretName(IRREPLACEABLE[field], release);
    const pushes = ({ manifest }: Resource) =>
      manifest.kind === 'PushSecret' && textAt(manifest, 'spec.selector.secret.name') === secret;
    const isSealed = ({ manifest, ciphertext }: Resource) =>
      ciphertext !== undefined && manifest.metadata.name === secret;
    const holders = resources.filter((each) => pushes(each) || secretWrittenBy(each.manifest) === secret);
    const isBrought = spec.secrets.provider === 'existing' && spec.secrets[field] !== undefined;
    return [
      ...when(
        holders.some(({ own }) => !own),
        'store',
      ),
      ...when(resources.some(isSealed), 'sealed'),
      ...when(inBackups, 'backups'),
      ...when(isBrought || holders.some(({ own }) => own), 'own'),
    ];
  };
  return { railsSecret: homesOf('railsSecret'), hostKeysSecret: homesOf('hostKeysSecret') };
}
