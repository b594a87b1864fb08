import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { split } from 'shlex';
import { loadFleet } from '../../src/repo/load';
import { review } from '../../src/repo/synthesize';
import { instance } from '../support/documents';
import { cli, tempFolder, writeFiles } from '../support/folder';
import { acme, cloneOf, commit, deploy, git, repository } from './repository';

const at = (version) => acme({ version, postgres: { version: 16 } });

/** The rules that the fleet at `root` trips with `acme` on `version`. */
function tripped(root, version, options) {
  writeFiles(root, at(version));
  return review(loadFleet(root, []), options).risks.map(({ rule }) => rule);
}

/** A clone, on a branch that has made these hops from 18.2, one to a commit. */
function branchWith(...versions) {
  const origin = repository(at('18.2'));
  const clone = cloneOf(origin);
  git(clone, 'switch', '--quiet', '--create', 'hops');
  for (const version of versions) {
    deploy(clone, at(version));
    commit(clone);
  }
  return { origin, clone };
}

test('two hops in two commits of a branch are caught against the base', () => {
  const { clone } = branchWith('18.5', '18.8');
  expect(cli(clone, ['check'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('id: skipped-stop:default/acme/acme:18.2.8->18.8.10'),
  });
});

test("the baseline goes by its branch's name", () => {
  const { baseline } = review(loadFleet(branchWith().clone, []));
  expect(baseline.title).toMatch(/^origin\/main \(\w{8}\)$/);
});

test('undoing an unmerged bump is no downgrade', () => {
  const { clone } = branchWith('18.5');
  writeFiles(clone, at('18.2'));
  expect(cli(clone, ['synth'])).toMatchObject({ status: 0, stderr: '' });
});

test('what the remote has gained since is not held against a branch, unless its tip is named', () => {
  const { origin, clone } = branchWith();
  deploy(origin, at('18.5'));
  commit(origin);
  git(clone, 'fetch', '--quiet');
  expect(tripped(clone, '18.2')).toEqual([]);
  expect(tripped(clone, '18.2', { base: 'origin/main' })).toEqual(['downgrade']);

  git(clone, 'merge', '--quiet', '--no-ff', '--no-commit', 'origin/main');
  expect(tripped(clone, '18.2')).toEqual(['downgrade']);
});

test('--base beats GITLAB_FLEET_BASE, which beats the default', () => {
  const { clone } = branchWith('18.5', '18.8');
  const env = { GITLAB_FLEET_BASE: 'HEAD~1' };
  expect(cli(clone, ['check'], { env }).status).toBe(0);
  expect(cli(clone, ['check', '--base', 'main'], { env }).status).toBe(1);
});

test('each cluster is compared with the branch that it syncs', () => {
  const fleet = (version) => ({
    'fleet.yaml': { clusters: { test: {}, live: { source: { branch: 'production' } } } },
    'instances/acme.yaml': ['test', 'live'].map((name) =>
      instance({ version, cluster: name, postgres: { version: 16 } }, { name }),
    ),
  });
  const origin = repository(fleet('18.2'));
  git(origin, 'branch', 'production');
  deploy(origin, fleet('18.5'));
  commit(origin);
  const clone = cloneOf(origin);
  writeFiles(clone, fleet('18.8'));
  expect(review(loadFleet(clone, [])).risks).toMatchObject([
    { instance: 'live/live/live', rule: 'skipped-stop' },
    { instance: 'test/test/test', rule: 'leaving-stop' },
  ]);
});

test("without the remote's branch, synth warns and uses HEAD, and check fails", () => {
  const root = repository(at('18.2'));
  git(root, 'remote', 'add', 'origin', tempFolder());
  const advice = expect.stringContaining('git remote set-head origin --auto');
  expect(cli(root, ['check'])).toMatchObject({ status: 1, stderr: advice });
  expect(cli(root, ['synth'])).toMatchObject({ status: 0, stderr: advice });
  writeFiles(root, at('18.1'));
  expect(cli(root, ['synth'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is a downgrade'),
  });
});

describe('a shallow clone that lacks the base says how to fetch it, and that works', () => {
  const commandsIn = (text) => [...text.matchAll(/"git ([^"]+)"/g)].map(([, words]) => split(words));

  test.each([
    ['the branch', [], []],
    ['a named branch', [], ['--base', 'origin/main']],
    ['a named commit', [], ['--base', 'HEAD~2']],
    ['the merge base', ['--no-single-branch'], []],
  ])('%s', (_what, cloneOptions, args) => {
    const { origin, clone } = branchWith('18.5', '18.8');
    git(clone, 'push', '--quiet', 'origin', 'hops');
    const shallow = cloneOf(origin, '--depth=1', '--branch=hops', ...cloneOptions);
    const { status, stderr } = cli(shallow, ['check', ...args]);
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('shallow') });
    for (const command of commandsIn(stderr)) git(shallow, ...command);
    expect(cli(shallow, ['check', ...args]).stderr).toContain('skips the required stop 18.5');
  });
});

test('a named baseline that cannot be read is an error', () => {
  const root = repository(at('18.2'));
  for (const base of ['mian', '--output=x', '0'.repeat(40), 'HEAD:dist'])
    expect(() => tripped(root, '18.2', { base })).toThrow('is not a commit');
  const outside = tempFolder();
  deploy(outside, at('18.2'));
  expect(() => tripped(outside, '18.2', { base: 'main' })).toThrow('not in a git repository');
});

test('a repository that git cannot read is an error', () => {
  const root = repository(at('18.2'));
  writeFiles(root, { '.git/HEAD': 'damaged' });
  expect(() => tripped(root, '18.2')).toThrow('The baseline cannot be read');
});

describe('a HEAD that cannot be read is never taken for a new fleet', () => {
  const objectOf = (root) => git(root, 'rev-parse', 'HEAD').replace(/^../, '.git/objects/$&/');
  test.each([
    ['its branch is an empty file', () => ({ '.git/refs/heads/main': '' })],
    ['its branch is garbage', () => ({ '.git/refs/heads/main': 'damaged\n' })],
    ['its branch is lost', () => ({ '.git/refs/heads/main': null })],
    ['its commit is lost', (root) => ({ [objectOf(root)]: null })],
    ['it names a commit that is not there', () => ({ '.git/HEAD': `${'1'.repeat(40)}\n` })],
  ])('when %s', (_how, damage) => {
    const root = repository(at('18.2'));
    writeFiles(root, damage(root));
    expect(() => tripped(root, '18.1')).toThrow('The baseline cannot be read');
  });

  test('when another repository lies around it', () => {
    const root = join(repository(at('18.1'), 'other'), 'inner');
    renameSync(repository(at('18.2')), root);
    writeFiles(root, { '.git/HEAD': '' });
    expect(() => tripped(root, '18.1')).toThrow('The baseline cannot be read');
  });
});

describe('with no remote, a side branch', () => {
  const sized = (size) => acme({ gitaly: { storage: { size } } });
  function shrunk(trunk, fleetFile = {}) {
    const root = repository({ ...sized('100Gi'), 'fleet.yaml': fleetFile });
    git(root, 'branch', '--move', trunk);
    git(root, 'switch', '--quiet', '--create', 'side');
    deploy(root, { ...sized('50Gi'), 'fleet.yaml': fleetFile });
    commit(root);
    return root;
  }
  const check = (root) => review(loadFleet(root, []), { strict: true }).risks.map(({ rule }) => rule);

  test.each([['main'], ['master'], ['live', { clusters: { default: { source: { branch: 'live' } } } }]])(
    'is compared with %s',
    (trunk, fleetFile = {}) => {
      const root = shrunk(trunk, fleetFile);
      expect(check(root)).toEqual(['gitaly-size']);
      git(root, 'switch', '--quiet', '--detach');
      expect(check(root)).toEqual(['gitaly-size']);
    },
  );

  test('has no baseline where the deployed branch cannot be told, unless it is the only one', () => {
    const root = shrunk('trunk');
    expect(() => check(root)).toThrow('Set source.branch');
    git(root, 'branch', '--quiet', '--delete', 'trunk');
    expect(check(root)).toEqual([]);
  });
});

test.each(['text', 'markdown', 'json'])(
  'a diff as %s gives no verdict without the deployed branch',
  (format) => {
    const { origin, clone } = branchWith('18.1');
    git(clone, 'push', '--quiet', 'origin', 'hops');
    const { stdout } = cli(cloneOf(origin, '--depth=1', '--branch=hops'), ['diff', '--format', format]);
    expect(stdout).toContain('git fetch --unshallow');
    expect(stdout).not.toMatch(/No changes|no risks/);
  },
);

test('before the first commit, every instance is new', () => {
  const root = tempFolder();
  git(root, 'init', '--quiet');
  deploy(root, at('18.2'));
  expect(tripped(root, '18.1')).toEqual([]);
});

describe('a downgrade is caught', () => {
  const layouts = {
    'with no remote': () => repository(at('18.2')),
    'in a repository of SHA-256': () => repository(at('18.2'), '.', '--object-format=sha256'),
    'in a sub-folder': () => join(repository(at('18.2'), 'plat form/[gitlab]ü'), 'plat form/[gitlab]ü'),
    'with dist/ deleted from the disk': () => {
      const root = join(repository(at('18.2'), 'fleet'), 'fleet');
      writeFiles(root, { dist: null });
      return root;
    },
    'in a fleet that has moved within its repository': () => {
      const top = repository(at('18.2'), 'old');
      renameSync(join(top, 'old'), join(top, 'new'));
      writeFiles(top, { 'old/dist/.DS_Store': '' });
      return join(top, 'new');
    },
    'in a linked work tree': () => {
      const tree = join(tempFolder(), 'tree');
      git(repository(at('18.2')), 'worktree', 'add', '--quiet', tree);
      return tree;
    },
    'through a link to the fleet': () => {
      const top = repository(at('18.2'), 'fleet');
      deploy(join(top, 'fleet'), at('18.1'));
      const link = join(tempFolder(), 'link');
      symlinkSync(join(top, 'fleet'), link);
      return link;
    },
    'where dist/ is a link': () => {
      const top = repository(at('18.2'));
      renameSync(join(top, 'dist'), join(top, 'deployed'));
      symlinkSync('deployed', join(top, 'dist'));
      commit(top);
      return top;
    },
    'where git ignores dist/': () => {
      const top = repository({ ...at('18.2'), '.gitignore': 'dist/\n' });
      expect(git(top, 'ls-files', 'dist')).toBe('');
      return top;
    },
    'outside git': () => {
      const root = tempFolder();
      deploy(root, at('18.2'));
      return root;
    },
  };
  test.each(Object.entries(layouts))('%s', (_where, make) => {
    const root = make();
    expect(tripped(root, '18.2')).toEqual([]);
    expect(tripped(root, '18.1')).toEqual(['downgrade']);
  });
});

test('a new fleet is not compared with its neighbour', () => {
  const top = repository(at('18.2'), 'first');
  deploy(join(top, 'second'), at('18.1'));
  expect(tripped(join(top, 'second'), '18.1')).toEqual([]);
});
