import { posix } from 'node:path';
import { Diagnostics } from '../../model/diagnostics';
import { memoized } from '../../model/memoized';
import type { Baseline, Merge } from '../../review/guard/baseline';
import { isCluster } from '../../review/guard/finding';
import { parseYamlBytes } from '../read-inputs';
import type { Git } from './git';
import { type Deployed, staysOf } from './history';

/** A fleet in its repository. */
export interface Tracked {
  readonly git: Git;
  readonly ids: ReadonlySet<string>;
  /** The path from `dist/` to `fleet.yaml`, if there is one. */
  readonly fleetFile?: string;
}

/** The merges up to a baseline that changed these instances or clusters, or a neighbour in the namespace. */
export function mergesOf(
  { git, ids, fleetFile }: Tracked,
  deployed: Deployed,
  subjects: readonly string[],
  distAt: (commit: string | undefined) => Baseline,
): Merge[] {
  const covers = (subject: string) => deployed.covers(`${subject}/`);
  const wanted = new Set(
    subjects.filter(covers).map((each) => (isCluster(each) ? each : posix.dirname(each))),
  );
  if (fleetFile === undefined || wanted.size === 0) return [];
  const parsed = memoized((blob) =>
    parseYamlBytes(fleetFile, git.bytesOf(blob), new Diagnostics()).map(({ data }) => data),
  );
  return staysOf(git, deployed.commit, deployed.folder, ids).flatMap(({ last, folder }) => {
    const commits = git.commitsChanging(last, ...[...wanted].map((path) => folder + path));
    const blobs = git.blobsAt(commits, posix.join(folder, fleetFile));
    return commits.flatMap((commit, index): Merge[] => {
      const blob = blobs[index];
      if (blob === undefined) return [];
      const sides: Merge['sides'] = () => {
        const parent = git.commitOf(`${commit}^`);
        return parent === undefined && git.isShallow ? undefined : [distAt(parent), distAt(commit)];
      };
      return [{ title: commit.slice(0, 8), fleetFile: parsed(blob)[0], covers, sides }];
    });
  });
}
