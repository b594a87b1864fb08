import { quote } from 'shlex';
import { Refusal } from '../../model/diagnostics';
import type { Git } from './git';

export const BASE_VARIABLE = 'GITLAB_FLEET_BASE';

/** A commit to compare with. There is none before the first. */
export interface Base {
  readonly commit?: string;
  readonly title: string;
  /** Why this is only `HEAD`, which does not show what a branch has done so far. */
  readonly doubt?: string;
}

const UNSHALLOW = 'This clone is shallow: run "git fetch --unshallow", or have CI clone the whole history.';

const titled = (commit: string, name: string): Base => ({
  commit,
  title: commit.startsWith(name) ? commit.slice(0, 8) : `${name} (${commit.slice(0, 8)})`,
});

/** With a refspec, since a clone of one branch would fetch no other. */
const fetchCommand = (remote: string, branch: string): string =>
  `"git fetch ${remote} ${quote(`+refs/heads/${branch}:refs/remotes/${remote}/${branch}`)}"`;

export function namedBase(git: Git, ref: string): Base {
  const commit = git.commitOf(ref);
  if (commit !== undefined) return titled(commit, ref);
  const remote = remotesOf(git).find((name) => ref.startsWith(`${name}/`));
  const fetch = remote && `Fetch it with ${fetchCommand(remote, ref.slice(remote.length + 1))}.`;
  const fix = fetch ?? (git.isShallow ? UNSHALLOW : 'Check its spelling, or fetch it with "git fetch".');
  const shallow =
    fetch !== undefined && git.isShallow ? ' This clone is shallow, and may hold one branch only.' : '';
  throw new Refusal(`The baseline ${ref} is not a commit of this repository. ${fix}${shallow}`);
}

const remotesOf = (git: Git): string[] => git.ask('remote')?.split('\n').filter(Boolean) ?? [];

const NAME_A_BASE = `name a baseline with --base or ${BASE_VARIABLE}`;

/** Nothing only before the first commit of a repository. */
function headOf(git: Git): string | undefined {
  const head = git.commitOf('HEAD');
  const isUnborn = () =>
    git.ask('symbolic-ref', 'HEAD') !== undefined && git.ask('rev-parse', '--verify', 'HEAD') === undefined;
  if (head !== undefined || isUnborn()) return head;
  throw new Refusal('The baseline cannot be read, because HEAD is damaged. Run "git fsck", or clone again.');
}

/** The branch that is deployed, or else why it is not at hand. A lone branch is its own baseline. */
interface Branch {
  readonly name: string;
  readonly tip?: string;
  readonly doubt?: string;
}

function onRemote(git: Git, remote: string, branch: string | undefined): Branch {
  const asked = `${remote}/${branch ?? 'HEAD'}`;
  const name = git.ask('symbolic-ref', `refs/remotes/${asked}`)?.replace('refs/remotes/', '') ?? asked;
  const tip = git.commitOf(`refs/remotes/${asked}`);
  if (tip !== undefined) return { name, tip };
  const fetch =
    branch === undefined
      ? `Run ${fetchCommand(remote, '*')} and "git remote set-head ${remote} --auto", set source.branch in fleet.yaml`
      : `Run ${fetchCommand(remote, branch)}`;
  const doubt = `${name}, the branch that is deployed, is not in this clone. ${fetch}, or ${NAME_A_BASE}.`;
  return { name, doubt: git.isShallow ? `${doubt} ${UNSHALLOW}` : doubt };
}

function withoutRemote(git: Git, branch: string | undefined): Branch {
  const listed = git.ask('rev-parse', '--symbolic', '--branches')?.split('\n').filter(Boolean) ?? [];
  const current = git.ask('branch', '--show-current');
  const candidates = [branch, 'main', 'master'].filter((name) => name !== undefined);
  const name = candidates.find((each) => listed.includes(each));
  if (name === current && name !== undefined) return { name };
  const tip = name && git.commitOf(`refs/heads/${name}`);
  if (name && tip) return { name, tip };
  if (current && listed.every((each) => each === current)) return { name: current };
  const doubt = `this repository has no remote, and no branch named ${candidates.join(' or ')}. Set source.branch in fleet.yaml, or ${NAME_A_BASE}.`;
  return { name: 'HEAD', doubt };
}

/** Where this checkout left the branch that a cluster syncs, which by default is the remote's own default. */
export function defaultBase(git: Git, branch: string | undefined): Base {
  const head = headOf(git);
  const remotes = remotesOf(git);
  const remote = remotes.includes('origin') ? 'origin' : remotes[0];
  const { name, tip, doubt } =
    remote === undefined ? withoutRemote(git, branch) : onRemote(git, remote, branch);
  if (head === undefined) return tip === undefined ? beforeFirstCommit(git, doubt) : titled(tip, name);
  const here = titled(head, 'HEAD');
  if (tip === undefined) return { ...here, doubt };
  // During a merge, the files on disk already hold what the other side brings.
  const base = git.ask('merge-base', tip, head, 'MERGE_HEAD') ?? git.ask('merge-base', tip, head);
  if (base !== undefined) return titled(base, base === tip ? name : `the merge base with ${name}`);
  const fix = git.isShallow ? UNSHALLOW : `Check out another branch, or ${NAME_A_BASE}.`;
  return { ...here, doubt: `HEAD has no commit in common with ${name}. ${fix}` };
}

/** A branch whose file is lost looks like one with no commit yet, but its commits are still there. */
function beforeFirstCommit(git: Git, doubt: string | undefined): Base {
  if (git.ask('rev-list', '--max-count=1', '--all', '--reflog') === '') return { title: 'HEAD', doubt };
  throw new Refusal(
    `The baseline cannot be read, because HEAD names no commit, although this repository has some. Check out a branch, or ${NAME_A_BASE}.`,
  );
}
