import { type Instance } from '../../model/instance';
import { isComposed, type SecretNeed } from '../../model/secret-needs';
import { readSealed, SEAL_FORMAT, type SealRecord } from './sealed-file';

interface SealProblem {
  readonly state: 'missing' | 'damaged' | 'newer' | 'unencrypted' | 'incomplete' | 'stale' | 'dated';
  readonly message: string;
}

/** Why a file cannot stand for a Secret in a namespace, if it cannot. A source is a Secret that documents are composed from. */
export function problemOf(
  text: string | undefined,
  need: SecretNeed,
  namespace: string,
  isSource = false,
): SealProblem | undefined {
  if (text === undefined) return { state: 'missing', message: 'is missing' };
  const file = readSealed(text);
  if (!file) return { state: 'damaged', message: 'is not one Secret with readable metadata' };
  const { record } = file;
  if (record && record.format > SEAL_FORMAT)
    return { state: 'newer', message: `has format ${record.format}, from a later release of gitlab-fleet` };
  if (!file.encrypted) return { state: 'unencrypted', message: 'is not encrypted' };
  const lacking = need.keys.filter((key) => !file.keys.includes(key));
  if (lacking.length > 0) return { state: 'incomplete', message: `lacks ${lacking.join(', ')}` };
  if (file.name !== need.name || file.namespace !== namespace)
    return { state: 'stale', message: 'is stale: it was sealed under another name or namespace' };
  if (!record) return { state: 'stale', message: 'is stale: it has no record of what it was sealed from' };
  if (isSource && !file.receipted)
    return {
      state: 'stale',
      message: 'has changed since documents were composed from it, so those are stale',
    };
  const changed = changesSince(record, need);
  if (changed.length === 0) return undefined;
  const what = `${changed.join(', ')} changed`;
  return isComposed(need) && changed.every((each) => need.document.dispensable?.includes(each))
    ? { state: 'dated', message: `would be better sealed again: ${what}` }
    : { state: 'stale', message: `is stale: ${what}` };
}

function changesSince({ from, stated = {} }: SealRecord, need: SecretNeed): string[] {
  if (!isComposed(need)) return [];
  return from === need.from ? need.document.changesSince(stated) : [need.field];
}

/** `lacksInput`: some Secret that the user gives is not sealed yet, so no seal succeeds without it. */
export function fixFor(
  { state }: SealProblem,
  need: SecretNeed,
  instance: Instance,
  lacksInput = false,
): string {
  const seal = `npx gitlab-fleet secrets seal ${instance.id}`;
  if (state === 'newer') return 'Upgrade gitlab-fleet.';
  if (state === 'damaged') return `Restore it from git, or delete it and run: ${seal} --from FILE`;
  if (state === 'unencrypted') return `Do not commit it. Run: ${seal}`;
  const needsInput = lacksInput || (need.madeBy === 'user' && state !== 'stale');
  return `Run: ${seal}${needsInput ? ' --from FILE' : ''}`;
}
