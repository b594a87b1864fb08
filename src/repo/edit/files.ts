import { createHash } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Refusal } from '../../model/diagnostics';
import { isSystemError } from '../file-failure';
import { isRunning } from '../lock';
import { allOrNothing, type Step, writing } from '../transaction';
import { changedMeanwhile } from './unchanged';

export interface Edit {
  /** From the fleet's folder. */
  readonly file: string;
  /** Without it, the file is removed. */
  readonly content?: string | Buffer;
}

/** What a file held when its edit was worked out. Nothing, if it was not there. */
export type AsRead = (file: string) => string | Buffer | undefined;

/** An edit, as what is done beside its file, and the step that shows. */
interface Staged {
  readonly preparation: readonly Step[];
  readonly change: Step;
  readonly path: string;
}

/**
 * The one way in which a user's files are written: all of them, in this order, or none. A file keeps its mode,
 * its links and, as far as we may, its owner. One that is read-only, or no longer as it was read, is not replaced.
 */
export function editFiles(root: string, edits: readonly Edit[], asRead: AsRead): void {
  const staged = edits.map((edit, index) => writing(edit.file, () => stage(root, edit, index)));
  allOrNothing([
    ...staged.flatMap(({ preparation }) => preparation),
    ...staged.map(({ change, path }) => confirming(change.file, path, asRead)),
    ...staged.map(({ change }) => change),
  ]);
  for (const folder of new Set(staged.map(({ path }) => dirname(path)))) sweep(folder);
}

/** Hidden, so that what a killed run leaves behind is never taken for an input. */
const asideName = (path: string, index: number, age: string) =>
  `.gitlab-fleet-${process.pid}-${index}-${markOf(path)}.${age}`;
const ASIDE = /^\.gitlab-fleet-(\d+)-\d+(?:-(\w+))?\.(new|old)$/;

/** Stands for a file's name, which may be too long to add to. */
const markOf = (path: string): string =>
  createHash('sha256').update(basename(path)).digest('hex').slice(0, 12);

/**
 * The copies beside a file are also its lock: we make ours, and then look for another run's. If that run has ended
 * meanwhile, the file shows it, as it shows an editor's change.
 */
function confirming(file: string, path: string, asRead: AsRead): Step {
  const take = () => {
    for (const name of readdirSync(dirname(path))) {
      const [, pid, mark] = ASIDE.exec(name) ?? [];
      if (mark === markOf(path) && Number(pid) !== process.pid && isRunning(Number(pid)))
        throw new Refusal(
          `Another run (process ${pid ?? ''}) is writing ${file}. Try again; if there is none, delete ${name} beside it.`,
        );
    }
    const read = asRead(file);
    const isAsRead = existsSync(path)
      ? read !== undefined && readFileSync(path).equals(Buffer.from(read))
      : read === undefined;
    if (!isAsRead) throw changedMeanwhile(file);
  };
  return { file, take };
}

/** Removes the copies that we have made, and those of a run that was killed. */
function sweep(folder: string): void {
  for (const name of readdirSync(folder)) {
    const pid = Number(ASIDE.exec(name)?.[1]);
    if (pid === process.pid || (pid > 0 && !isRunning(pid))) rmSync(join(folder, name), { force: true });
  }
}

function stage(root: string, { file, content }: Edit, index: number): Staged {
  const named = join(root, file);
  const stats = statSync(named, { throwIfNoEntry: false });
  const path = stats && content !== undefined ? realpathSync(named) : named;
  const aside = (age: string) => join(dirname(path), asideName(path, index, age));
  const [next, old] = [aside('new'), aside('old')];
  const plan = (preparation: Step[], change: Omit<Step, 'file'>): Staged => ({
    preparation,
    change: { file, shows: true, ...change },
    path,
  });

  if (content === undefined) return plan([], { take: moving(path, old), undo: moving(old, path) });
  if (!stats) {
    const preparation = [...foldersFor(file, dirname(path)), setAside(file, next, content)];
    return plan(preparation, { take: moving(next, path), undo: removing(path) });
  }

  accessSync(path, constants.W_OK);
  const before = readFileSync(path);
  const copies = [setAside(file, next, content, stats), setAside(file, old, before, stats)];
  if (stats.nlink === 1) return plan(copies, { take: moving(next, path), undo: moving(old, path) });
  // A rename would part the file from its hard links. The copies prove that there is room, and outlast a crash.
  return plan(copies, { isGradual: true, take: overwriting(path, content), undo: overwriting(path, before) });
}

export const moving = (from: string, to: string) => (): void => {
  renameSync(from, to);
};

const removing = (path: string) => (): void => {
  rmSync(path, { force: true });
};

/** Cuts the file to length afterwards, so that it is never empty. */
const overwriting = (path: string, content: string | Buffer) => (): void => {
  writeFileSync(path, content, { flag: 'r+', flush: true });
  truncateSync(path, Buffer.byteLength(content));
};

/** Makes those of a folder and its parents that are missing, outermost first. */
function foldersFor(file: string, folder: string): Step[] {
  if (existsSync(folder)) return [];
  let isOurs = false;
  const take = () => {
    isOurs = mkdirSync(folder, { recursive: true }) !== undefined;
  };
  const undo = () => {
    if (isOurs) rmdirSync(folder);
  };
  return [...foldersFor(file, dirname(folder)), { file, take, undo }];
}

function setAside(file: string, path: string, content: string | Buffer, like?: Stats): Step {
  const take = () => {
    writeFileSync(path, content, { mode: like && 0o600, flush: true });
    if (like) resemble(path, like);
  };
  return { file, isGradual: true, take, undo: removing(path) };
}

function resemble(path: string, { uid, gid, mode }: Stats): void {
  try {
    // Only root may give a file away, but a member of its group may keep that.
    chownSync(path, process.getuid?.() === 0 ? uid : -1, gid);
  } catch (error) {
    if (!isSystemError(error) || !['EPERM', 'EINVAL'].includes(error.code ?? '')) throw error;
  }
  chmodSync(path, mode);
}
