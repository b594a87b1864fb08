import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '../../model/diagnostics';

/** The nearest folder at or above this one that is a repository. Needs no git. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** A version of a file that a commit changed or removed. */
export interface Replaced {
  readonly path: string;
  readonly blob: string;
  /** That commit. */
  readonly by: string;
}

/** The git repository around a folder. Only reads. */
export class Git {
  readonly isShallow: boolean;
  /** The hash that names its objects. */
  private readonly hash: string;
  readonly top: string;
  /** From `top` to the folder, with a slash at its end unless it is empty. */
  readonly prefix: string;

  /**
   * Nothing outside a repository. Inside one that git cannot read, an error. `below` leads from `folder` to the
   * folder that is meant, where that does not exist.
   */
  static around(folder: string, below = ''): Git | undefined {
    const repository = repositoryOf(folder);
    return repository === undefined ? undefined : new Git(folder, below, dirname(repository));
  }

  private constructor(
    private readonly folder: string,
    below: string,
    /** Git would pass over a repository that it cannot read, and take one around it. */
    private readonly ceiling: string,
  ) {
    const questions = ['--is-shallow-repository', '--show-object-format', '--show-toplevel', '--show-prefix'];
    const [shallow, hash = '', top = '', prefix = ''] = this.must(['rev-parse', ...questions])
      .toString()
      .split('\n');
    [this.isShallow, this.hash, this.top, this.prefix] = [shallow === 'true', hash, top, prefix + below];
  }

  /** What a command prints, or nothing if it fails. */
  ask(...args: string[]): string | undefined {
    const { status, stdout } = this.run(args);
    return status === 0 ? stdout.toString().trim() : undefined;
  }

  commitOf(ref: string): string | undefined {
    return this.ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);
  }

  /** Whether git would pass over new files in the folder. */
  isIgnored(): boolean {
    return (
      this.ask('--no-literal-pathspecs', 'check-ignore', join(this.top, this.prefix, 'any.yaml')) !==
      undefined
    );
  }

  /** The id that a file with this text has. */
  blobOf(text: string): string {
    return createHash(this.hash)
      .update(`blob ${Buffer.byteLength(text)}\0`)
      .update(text)
      .digest('hex');
  }

  /** The ids of a commit's files under a folder, by their path in it. The folder is given from `top`. */
  blobsUnder(commit: string, folder: string): Map<string, string> {
    const listing = this.must(['ls-tree', '-r', '-z', '--full-tree', commit, '--', folder || '.']).toString();
    const entries = listing.matchAll(/100\d+ blob (\w+)\t([^\0]+)\0/g);
    return new Map(Array.from(entries, ([, id = '', path = '']) => [path.slice(folder.length), id]));
  }

  /** The id of one file in each of the commits that has it. Its path is given from `top`. */
  blobsAt(commits: readonly string[], path: string): (string | undefined)[] {
    if (path.startsWith('../')) return [];
    const names = commits.map((commit) => `${commit}:${path}\n`).join('');
    const lines = this.must(['cat-file', '--batch-check'], names).toString().split('\n');
    return lines.map((line) => /^(\w+) blob /.exec(line)?.[1]);
  }

  bytesOf(blob: string): Buffer {
    return this.must(['cat-file', 'blob', blob]);
  }

  /** The commits up to `last` that changed any of the folders, newest first. A merged branch's own were never deployed. */
  commitsChanging(last: string, ...folders: string[]): string[] {
    const args = ['rev-list', '--first-parent', last, '--', ...folders.map((folder) => folder || '.')];
    return this.must(['-C', this.top, ...args])
      .toString()
      .split('\n')
      .filter(Boolean);
  }

  /** What each of the commits replaced since the next in the list, of the files under a folder that match a glob. */
  replacedIn(commits: readonly string[], folder: string, glob: string): Replaced[] {
    const steps = commits.slice(1).map((older, index) => `${commits[index] ?? ''} ${older}\n`);
    if (steps.length === 0) return [];
    const pathspec = `:(top,glob)${folder.replace(/[\\*?[]/g, '\\$&')}${glob}`;
    const args = ['diff-tree', '--stdin', '-r', '-z', '--no-renames', '--diff-filter=DM', '--', pathspec];
    const listing = this.must(['--no-literal-pathspecs', ...args], steps.join('')).toString();
    const replaced: Replaced[] = [];
    let by = '';
    for (const [, commit, blob = '', path] of listing.matchAll(
      /(\w+)\0|:\d+ \d+ (\w+) \w+ \w\0([^\0]+)\0/g,
    )) {
      by = commit ?? by;
      if (path !== undefined) replaced.push({ path: path.slice(folder.length), blob, by });
    }
    return replaced;
  }

  /** The text of many blobs, from one process. */
  read(ids: readonly string[]): string[] {
    if (ids.length === 0) return [];
    const output = this.must(['cat-file', '--batch'], `${ids.join('\n')}\n`);
    let offset = 0;
    return ids.map((id) => {
      const start = output.indexOf('\n', offset) + 1;
      const [, type, size] = output.toString('utf8', offset, start - 1).split(' ');
      if (type !== 'blob') throw new Refusal(`The baseline cannot be read: git lacks the object ${id}.`);
      offset = start + Number(size) + 1;
      return output.toString('utf8', start, offset - 1);
    });
  }

  private must(args: readonly string[], input?: string): Buffer {
    const { status, stdout, stderr } = this.run(args, input);
    if (status !== 0)
      throw new Refusal(`The baseline cannot be read. Git says:\n${stderr.toString().trim()}`);
    return stdout;
  }

  private run(args: readonly string[], input?: string) {
    // A hook's GIT_DIR would make git take the fleet's folder for the top of the repository.
    const { GIT_DIR, GIT_WORK_TREE, ...env } = process.env;
    const result = spawnSync('git', ['--literal-pathspecs', ...args], {
      cwd: this.folder,
      env: { ...env, GIT_CEILING_DIRECTORIES: this.ceiling },
      input,
      maxBuffer: Infinity,
    });
    if (result.error && result.status === null)
      throw new Refusal(`The baseline is in git, which could not be run: ${result.error.message}`);
    return result;
  }
}
