import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { CI_FILES, CI_SCRIPTS, newFiles } from '../../src/repo/scaffold/files';
import { instance, versionMap } from '../support/documents';
import { BIN, output, tempFolder, writeFiles } from '../support/folder';
import { synth } from '../support/synth';
import { mockForge } from './mock-forge';
import { RUNNERS } from './runners';

/** The package tests run the real `npm ci`. This one installs the checkout's binary. */
const programs = tempFolder({
  npm: `#!/bin/sh\n[ "$*" = ci ] && mkdir -p node_modules/.bin && ln -sf '${BIN}' node_modules/.bin/gitlab-fleet\n`,
});
chmodSync(join(programs, 'npm'), 0o755);

export const PASSED = { passed: true };
export const failedWith = (text) => ({ passed: false, log: expect.stringMatching(text) });

const gitIn =
  (cwd) =>
  (...args) =>
    output('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd }).trim();

/** A fleet with its CI files, pushed to a bare repository: acme runs 18.2 and beta 18.5. */
export async function hostedFleet(forge, distBy, folder = '.') {
  const [host, work, api] = [tempFolder(), tempFolder(), await mockForge()];
  const remote = join(host, 'ops/fleet.git');
  const git = gitIn(work);
  git('init', '--quiet', '--bare', '--initial-branch', 'main', remote);
  git('init', '--quiet', '--initial-branch', 'main');
  git('remote', 'add', 'origin', remote);

  const scaffolded = newFiles({ ci: forge, distBy });
  writeFiles(work, {
    [CI_FILES[forge]]: scaffolded[CI_FILES[forge]].replace('FLEET_DIR: .', `FLEET_DIR: ${folder}`),
  });

  /** Commits files of the fleet. */
  function commit(files) {
    writeFiles(join(work, folder), files);
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message', 'Change');
  }

  /** Commits the instances that have changed and, unguarded, the dist/ of all. */
  function change(specs, { withDist = distBy === 'author' } = {}) {
    const all = Object.entries({ acme: { version: '18.2' }, beta: { version: '18.5' }, ...specs });
    const inputs = Object.fromEntries(
      all.map(([name, spec]) => [
        `instances/${name}.yaml`,
        instance({ postgres: { version: 16 }, ...spec }, { name }),
      ]),
    );
    const dist = withDist ? [...synth(inputs).files].map(([path, text]) => [`dist/${path}`, text]) : [];
    commit({ ...inputs, ...Object.fromEntries(dist) });
  }

  /** Pushes the current branch, and returns the event. */
  function push() {
    const branch = git('branch', '--show-current');
    const before = git('ls-remote', 'origin', branch).slice(0, 40) || '0'.repeat(40);
    git('push', '--quiet', '--force', 'origin', branch);
    return { branch, before };
  }

  /** Clones a branch as a runner does, and as shallowly as it might. */
  function checkOut(branch, project = 'ops/fleet') {
    const checkout = tempFolder();
    git('clone', '--quiet', '--depth', '1', '--branch', branch, `file://${host}/${project}.git`, checkout);
    gitIn(checkout)('checkout', '--quiet', '--detach');
    return checkout;
  }

  /** Runs the job that an event starts, if any. The job has no git identity, and none of our variables. */
  async function pipeline({ checkout, env, ...event }) {
    checkout ??= checkOut(event.branch);
    // Only a test that brings charts may render, so that none is ever pulled.
    const render = env?.GITLAB_FLEET_CHARTS ? {} : { FLEET_RENDER: 'false' };
    const all = { PATH: `${programs}:${process.env.PATH}`, ...render, ...env };
    const result = await RUNNERS[forge]({ ...event, checkout, host, api: api.url, env: all });
    return result && { ...result, checkout };
  }

  writeFiles(join(work, folder), {
    'profiles/versions.yaml': versionMap(),
    ...Object.fromEntries(CI_SCRIPTS.map((path) => [path, scaffolded[path]])),
  });
  change({}, { withDist: true });
  const firstPush = push();
  return {
    ...{ host, remote, api, git, commit, change, push, checkOut, pipeline, firstPush },
    onRemote: gitIn(remote),
    /** Pushes the current branch, and runs the pipeline of its request to main. */
    request: (more = {}) => pipeline({ branch: push().branch, target: 'main', ...more }),
  };
}
