import { FACTS_FILE } from '../../render/output/tree';
import { groupBy } from '../../model/group-by';
import { type History, homeOf } from '../../review/guard/baseline';
import type { Git, Replaced } from './git';
import { formerDist } from './moves';

/** A commit's `dist/`, and which instances it is the baseline of. */
export interface Deployed {
  readonly commit: string;
  /** From the top of the repository. */
  readonly folder: string;
  /** Takes an instance's id, or a path in `dist/`. */
  readonly covers: (path: string) => boolean;
}

/** What came before the baselines. It takes a few git processes for each move of the fleet, and none for an instance. */
export function historyOf(
  git: Git,
  baselines: readonly Deployed[],
  members: ReadonlySet<string>,
  ids: readonly string[],
): History {
  const versions = baselines.flatMap((deployed) => {
    const wanted = new Set(ids.filter((id) => deployed.covers(id)));
    return (
      wanted.size > 0 ? replacedFacts(git, staysOf(git, deployed.commit, deployed.folder, members)) : []
    )
      .map((version) => ({ ...version, id: homeOf(version.path) ?? '' }))
      .filter(({ id }) => wanted.has(id));
  });
  const texts = git.read(versions.map(({ blob }) => blob));
  const former = versions.map((version, index) => ({
    ...version,
    until: version.by.slice(0, 8),
    text: texts[index] ?? '',
  }));
  return {
    facts: new Map(groupBy(former, ({ id }) => id).map((own) => [own[0].id, own])),
    isShallow: git.isShallow,
    filesBeside: (facts) => {
      const wanted = new Set(facts);
      return filesBefore(
        git,
        former.filter((each) => wanted.has(each)),
      );
    },
  };
}

/** Facts that a commit replaced in `folder`, where the fleet's `dist/` was at the time. */
type Version = Replaced & { readonly folder: string };

function filesBefore(git: Git, versions: readonly Version[]): Map<string, string> {
  const blobs = groupBy(versions, ({ by, folder }) => `${by} ${folder}`).flatMap((own) => {
    const homes = new Set(own.map(({ path }) => homeOf(path)));
    return [...git.blobsUnder(`${own[0].by}^`, own[0].folder)].filter(([path]) => homes.has(homeOf(path)));
  });
  const texts = git.read(blobs.map(([, blob]) => blob));
  return new Map(blobs.map(([path], index) => [path, texts[index] ?? '']));
}

/** The time that the fleet's `dist/` spent in one folder. */
interface Stay {
  readonly folder: string;
  readonly last: string;
  /** The commits that changed it there, newest first. */
  readonly commits: readonly string[];
}

/** From the folder that it has in `last`, back through those that the fleet has moved from. */
export function staysOf(git: Git, last: string, folder: string, members: ReadonlySet<string>): Stay[] {
  const commits = git.commitsChanging(last, folder);
  const first = commits.at(-1);
  const parent = first && git.commitOf(`${first}^`);
  const former = parent && formerDist(git, parent, members);
  return [{ folder, last, commits }, ...(former ? staysOf(git, parent, former, members) : [])];
}

/** Newest first. A move replaces all that it leaves. */
function replacedFacts(git: Git, stays: readonly Stay[]): Version[] {
  return stays.flatMap(({ folder, last, commits }, index) => {
    const move = stays[index - 1]?.commits.at(-1);
    const left =
      move === undefined
        ? []
        : [...git.blobsUnder(last, folder)]
            .filter(([path]) => path === `${homeOf(path) ?? ''}/${FACTS_FILE}`)
            .map(([path, blob]) => ({ path, blob, by: move }));
    return [...left, ...git.replacedIn(commits, folder, `*/*/*/${FACTS_FILE}`)].map((each) => ({
      ...each,
      folder,
    }));
  });
}
