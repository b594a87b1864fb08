// Where an instance's Rails keys and SSH host keys are kept.
import { textAt } from '../model/json';
import type { Manifest } from '../model/resource';
import { KEY_FIELDS, type KeyField } from '../render/secrets/irreplaceable';
import { storedName } from '../render/secrets/push';
import type { Subject } from './subject';

export interface StoredCopy {
  readonly field: KeyField;
  /** The Secret that GitLab uses. */
  readonly secret: string;
  /** The key in the store. */
  readonly entry: string;
  /** The ExternalSecret that shows the entry, in a Secret of the same name. */
  readonly reader: Manifest;
}

export const storedCopiesOf = (subject: Subject): StoredCopy[] =>
  KEY_FIELDS.flatMap((field) => {
    const name = storedName(subject.instance, field);
    const reader = subject.objects('ExternalSecret').find(({ metadata }) => metadata.name === name);
    const secret = field === 'railsSecret' ? subject.facts.railsSecret : subject.hostKeysSecret;
    return reader
      ? { field, secret, entry: textAt(reader, 'spec.dataFrom.0.extract.key') ?? '', reader }
      : [];
  });

const HOMES: Readonly<Record<string, string>> = {
  store: 'the store',
  sealed: 'the sealed files',
  backups: "the backup job's backups",
  own: 'your own tooling',
};

export function homesInWords({ facts: { keyHomes } }: Subject): string {
  const shared = keyHomes?.railsSecret.filter((home) => keyHomes.hostKeysSecret.includes(home)) ?? [];
  return shared.length === 0
    ? 'No backup holds them.'
    : `This is a copy beside what ${shared.map((home) => HOMES[home]).join(' and ')} should hold.`;
}
