import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { Refusal } from '../../model/diagnostics';
import type { Baseline } from '../../review/guard/baseline';
import { type Base, BASE_VARIABLE, defaultBase, namedBase } from './commit';
import { DIST } from '../dist';
import { Git } from './git';
import { type Deployed, historyOf } from './history';
import { mergesOf, type Tracked } from './merges';
import { formerDist } from './moves';
import type { LoadedFleet } from '../load';

export interface BaselineOptions {
  /** A git revision. */
  readonly base?: string;
  /** Refuse, rather than warn and use `HEAD`, when the deployed branch is not at hand. */
  readonly strict?: boolean;
}

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

const pathFrom = (folder: string, file: string): string => relative(folder, file).replaceAll(sep, '/');

/** `dist/` as it is deployed, as far as git can tell. The number of git processes does not grow with the fleet. */
export function openBaseline(
  { root, clusters, members, fleetFile }: LoadedFleet,
  { base, strict }: BaselineOptions = {},
): Baseline {
  const ref = base ?? process.env[BASE_VARIABLE];
  // A link or a submodule may put dist/ elsewhere than it seems to be.
  const dist = join(root, DIST);
  const realDist = isFolder(dist) ? realpathSync(dist) : join(realpathSync(root), DIST);
  const git = isFolder(dist) ? Git.around(realDist) : Git.around(realpathSync(root), `${DIST}/`);
  if (!git && ref)
    throw new Refusal(`The baseline ${ref} cannot be read, because ${root} is not in a git repository.`);
  if (!git) return onDisk(dist, `${DIST}/ on disk`);
  const tracked: Tracked = {
    git,
    ids: new Set(members.map(({ instance }) => instance.id)),
    fleetFile: fleetFile && pathFrom(realDist, realpathSync(join(root, fleetFile.source.locate([]).file))),
  };
  if (ref) return inGit(tracked, [{ ...namedBase(git, ref), covers: () => true }]);

  const branchOf = new Map(clusters.map(({ name, spec }) => [name, spec.source?.branch]));
  const bases = [...new Set(branchOf.values())].map((branch): Covering => {
    const found = defaultBase(git, branch);
    if (found.doubt !== undefined && strict) throw new Refusal(`There is no baseline: ${found.doubt}`);
    if (found.doubt !== undefined)
      process.stderr.write(`warning: comparing with ${found.title} only: ${found.doubt}\n`);
    const covers = (path: string) => {
      const cluster = path.slice(0, path.indexOf('/'));
      // A cluster that has left fleet.yaml may have synced any of the branches.
      return !branchOf.has(cluster) || branchOf.get(cluster) === branch;
    };
    return { ...found, covers };
  });
  const committed = inGit(tracked, bases);
  if (committed.paths.size > 0 || !git.isIgnored()) return committed;
  return onDisk(dist, `${DIST}/ on disk, which git ignores`);
}

/** A commit, and the part of `dist/` that it is the baseline of. */
type Covering = Base & Pick<Deployed, 'covers'>;

/** A fleet that has moved within its repository is not a new one. */
function distAt(git: Git, commit: string, ids: ReadonlySet<string>) {
  const blobs = git.blobsUnder(commit, git.prefix);
  const isThere = [...blobs.keys()].some((path) => path.endsWith('.yaml'));
  const folder = isThere ? undefined : formerDist(git, commit, ids);
  return folder === undefined
    ? { folder: git.prefix, blobs }
    : { folder, blobs: git.blobsUnder(commit, folder) };
}

function inGit(tracked: Tracked, bases: readonly Covering[]): Baseline {
  const { git, ids } = tracked;
  const deployed = bases.flatMap(({ commit, covers }) =>
    commit === undefined ? [] : { commit, covers, ...distAt(git, commit, ids) },
  );
  const blobs = new Map(deployed.flatMap((each) => [...each.blobs].filter(([path]) => each.covers(path))));
  const title = [...new Set(bases.map((each) => each.title))].join(' and ');
  return {
    title: blobs.size > 0 ? title : `${title}, which has no ${DIST}/`,
    doubt: bases.find(({ doubt }) => doubt)?.doubt,
    paths: new Set([...blobs.keys()].filter((path) => path.endsWith('.yaml'))),
    holds: (path, text) => blobs.get(path) === git.blobOf(text),
    read: (paths) => {
      const texts = git.read(paths.map((path) => blobs.get(path) ?? ''));
      return new Map(paths.map((path, index) => [path, texts[index] ?? '']));
    },
    history: (wanted) => historyOf(git, deployed, ids, wanted),
    merges: (subjects) =>
      deployed.flatMap((each) =>
        mergesOf(tracked, each, subjects, (commit) =>
          inGit(tracked, [{ commit, title, covers: each.covers }]),
        ),
      ),
  };
}

function onDisk(folder: string, title: string): Baseline {
  const entries = isFolder(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const paths = entries
    .filter((entry) => entry.isFile() && entry.name.endsWith('.yaml'))
    .map(({ parentPath, name }) => pathFrom(folder, join(parentPath, name)));
  const textOf = (path: string) => readFileSync(join(folder, path), 'utf8');
  return {
    title,
    paths: new Set(paths),
    holds: (path, text) => textOf(path) === text,
    read: (wanted) => new Map(wanted.map((path) => [path, textOf(path)])),
  };
}
