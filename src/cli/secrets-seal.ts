import { readFileSync, realpathSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Diagnostics, Refusal, wholeFile } from '../model/diagnostics';
import { type Instance } from '../model/instance';
import { Git } from '../repo/baseline/git';
import type { LoadedFleet } from '../repo/load';
import { decode } from '../repo/read-inputs';
import { type Outcome, seal } from '../repo/seal';
import { isEncrypted, type PlainSecret, readSecrets } from '../repo/seal/input';
import { slotsOf } from '../repo/seal/slots';
import { findMember, UsageError } from './context';
import { print, printJson } from './print';
import { howToSealKeys, newKeysFor } from './secrets-keys';

export interface SealOptions {
  readonly from?: readonly string[];
  readonly newKeys?: boolean;
  readonly format: string;
}

const usesSops = ({ spec }: Instance) => spec.secrets.provider === 'sops';

export async function sealFleet(
  fleet: LoadedFleet,
  wanted: string | undefined,
  { from = [], newKeys, format }: SealOptions,
): Promise<void> {
  const all = fleet.members.map(({ instance }) => instance).filter(usesSops);
  const member = wanted === undefined ? undefined : findMember(fleet, wanted);
  const named = member?.instance;
  if (newKeys && !member) throw new UsageError('--new-keys needs the name of an instance that has never run');
  if (named ? !usesSops(named) : all.length === 0) {
    const who = named ? `${named.id} does not use` : 'No instance uses';
    throw new Refusal(`${who} SOPS, so there is nothing to seal. Set secrets.provider to sops.`);
  }

  const diagnostics = new Diagnostics();
  const given: PlainSecret[] = [];
  for (const file of from) given.push(...(await readGiven(fleet.root, file, diagnostics)));
  const slots = slotsOf(named ? [named] : all, all);
  if (newKeys && member) given.push(...newKeysFor(member, slots));
  const outcomes = seal(fleet.root, slots, given, diagnostics);
  if (format === 'json') printJson(outcomes);
  else print([summary(outcomes), ...howToSealKeys(slots, outcomes)].join('\n'));
}

async function readGiven(root: string, file: string, diagnostics: Diagnostics): Promise<PlainSecret[]> {
  const isStdin = file === '-';
  if (!isStdin && statSync(file, { throwIfNoEntry: false })?.isDirectory() !== false)
    throw new UsageError(`--from ${file}: no such file`);
  const name = isStdin ? 'stdin' : file;
  const bytes = isStdin ? await buffer(process.stdin) : readFileSync(file);
  const text = decode(name, bytes, diagnostics);
  if (text === undefined) return [];
  if (!isStdin && !isEncrypted(text) && couldBeCommitted(root, file)) {
    const fix =
      'Move it out, or pipe it in with --from -. If it was ever committed, change the credentials in it.';
    diagnostics.error(
      wholeFile(name),
      "plaintext must not be in the fleet's folder or repository, where it could be committed",
      fix,
    );
    return [];
  }
  return readSecrets(root, name, text, diagnostics);
}

function couldBeCommitted(root: string, file: string): boolean {
  const tree = Git.around(root)?.top ?? root;
  return realpathSync(file).startsWith(`${realpathSync(tree)}${sep}`);
}

function summary(outcomes: readonly Outcome[]): string {
  const lines = outcomes
    .filter(({ state }) => state !== 'unchanged')
    .map(
      ({ state, file, kept }) =>
        `${state.padEnd(7)} ${file}${kept.length > 0 ? ` (kept ${kept.join(', ')})` : ''}`,
    );
  const last = lines.length > 0 ? 'Now synthesize, and commit secrets/ with dist/.' : 'Nothing changed.';
  return [...lines, last].join('\n');
}
