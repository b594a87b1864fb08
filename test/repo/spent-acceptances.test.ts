import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { loadFleet } from '../../src/repo/load';
import { review } from '../../src/repo/synthesize';
import { withAcceptances } from '../../src/review/guard/acceptance';
import { about } from '../../src/review/guard/finding';
import { blocks } from '../../src/review/guard/verdict';
import { ACME, values } from '../review/compare';
import { cloneOf, commit, deploy, git, repository } from '../review/repository';
import { instance } from '../support/documents';
import { cli, writeFiles } from '../support/folder';

jest.spyOn(process.stderr, 'write').mockReturnValue(true);

/** A fleet of acme and beta. `null` leaves one out. */
const fleet = (acceptedRisks: object[], acme: object | null = {}, beta: object = {}, more = {}) => ({
  'fleet.yaml': { acceptedRisks, ...more },
  'instances/all.yaml': [...(acme ? [instance(acme)] : []), instance(beta, { name: 'beta' })],
});

type Files = ReturnType<typeof fleet>;

/** A repository with one commit for each fleet. */
function merged(first: Files, ...later: Files[]): string {
  const root = repository(first);
  for (const files of later) {
    deploy(root, files);
    commit(root);
  }
  return root;
}

function blocked(root: string, files: Files) {
  writeFiles(root, files);
  return review(loadFleet(root, [])).risks.filter(blocks);
}

const entry = (id: string, reason = 'Backed up on 3 March.') => ({ id, reason });
const RETIRED = { retired: true };

describe('after an instance was retired and brought back', () => {
  const used = entry(`retired:${ACME}`);
  const history = () => merged(fleet([]), fleet([used], RETIRED), fleet([used]));
  const root = history();
  const retirement = git(root, 'rev-parse', '--short=8', 'HEAD^');

  test('the old entry does not retire it again', () => {
    expect(blocked(root, fleet([used], RETIRED))).toMatchObject([
      { id: used.id, fix: expect.stringContaining(`was used by ${retirement}. Give it a new reason`) },
    ]);
  });

  test('nor does its reason, wrapped anew', () => {
    expect(blocked(root, fleet([entry(used.id, 'Backed up\non 3 March.\n')], RETIRED))).toHaveLength(1);
  });

  test('a new reason does, in its place or beside it', () => {
    const renewed = entry(used.id, 'Backed up on 9 May.');
    expect(blocked(root, fleet([renewed], RETIRED))).toEqual([]);
    expect(blocked(root, fleet([renewed, used], RETIRED))).toEqual([]);
    expect(blocked(root, fleet([used, renewed], RETIRED))).toEqual([]);
  });

  test('nor does a revert that brings the old entry back', () => {
    const tidied = merged(fleet([]), fleet([used], RETIRED), fleet([]));
    expect(blocked(tidied, fleet([used], RETIRED))).toHaveLength(1);
  });

  test('the entry stays spent when the fleet moves to another folder', () => {
    const top = history();
    mkdirSync(join(top, 'moved'));
    for (const name of ['instances', 'profiles', 'dist', 'fleet.yaml'])
      renameSync(join(top, name), join(top, 'moved', name));
    commit(top);
    expect(blocked(join(top, 'moved'), fleet([used], RETIRED))).toHaveLength(1);
  });

  test('a shallow clone trusts only a new reason', () => {
    const shallow = cloneOf(root, '--depth=1');
    expect(blocked(shallow, fleet([used], RETIRED))).toMatchObject([
      { fix: expect.stringContaining('shallow clone') },
    ]);
    expect(blocked(shallow, fleet([entry(used.id, 'Anew.')], RETIRED))).toEqual([]);
  });
});

test('a change that is not merged passes as often as it is run', () => {
  const clone = cloneOf(merged(fleet([])));
  git(clone, 'switch', '--quiet', '--create', 'retire');
  writeFiles(clone, fleet([entry(`retired:${ACME}`)], RETIRED));
  expect([cli(clone, ['synth']).status, cli(clone, ['synth']).status]).toEqual([0, 0]);
  commit(clone);
  expect(cli(clone, ['check']).status).toBe(0);
});

test('an entry that was merged ahead of its change waits for it', () => {
  const early = [entry(`retired:${ACME}`)];
  const root = merged(fleet([]), fleet(early), fleet(early, values({ global: { time_zone: 'UTC' } })));
  expect(blocked(root, fleet(early, RETIRED))).toEqual([]);
});

test('a pattern is spent for each instance by itself', () => {
  const [pattern, ee, ce] = [[entry('edition:*:ee->ce')], { edition: 'ee' }, { edition: 'ce' }];
  const touched = { ...ee, ...values({ global: { time_zone: 'UTC' } }) };
  const root = merged(fleet([], ee, ee), fleet(pattern, ce, touched), fleet(pattern, ee, ee));
  expect(blocked(root, fleet(pattern, ce, ce))).toMatchObject([{ instance: ACME }]);
});

const operators = (percona: string) => ({
  clusters: { default: { operators: 'helm', operatorVersions: { percona } } },
});

test.each<[string, (entries: object[], isChanged: boolean) => Files]>([
  ['removed', (entries, isChanged) => fleet(entries, isChanged ? null : {})],
  [
    'gitaly-mount',
    (entries, isChanged) =>
      fleet(entries, isChanged ? values({ gitlab: { gitaly: { persistence: { subPath: 'a' } } } }) : {}),
  ],
  [
    'operator-downgrade',
    (entries, isChanged) => fleet(entries, {}, {}, operators(isChanged ? '3.0.0' : '3.0.1')),
  ],
])('an entry for %s is spent too', (rule, at) => {
  const root = merged(at([], false));
  const entries = blocked(root, at([], true)).map(({ id }) => entry(id));
  expect(blocked(root, at(entries, true))).toEqual([]);
  for (const isChanged of [true, false]) {
    deploy(root, at(entries, isChanged));
    commit(root);
  }
  expect(blocked(root, at(entries, true))).toMatchObject([{ rule }]);
});

test('an entry for a render is spent by any merge that changed its instance', () => {
  const entries = [entry('render-immutable:*:x')];
  const root = merged(fleet([]), fleet(entries, values({ global: { time_zone: 'UTC' } })));
  const finding = {
    severity: 'blocking',
    rule: 'render-immutable',
    change: 'x',
    message: '',
    fix: '',
    fields: [],
  } as const;
  const findings = [ACME, 'default/beta/beta'].flatMap((id) => about(id, [finding]));
  const loaded = loadFleet(root, []);
  expect(withAcceptances(findings, loaded, review(loaded).baseline).map(({ accepted }) => accepted)).toEqual([
    undefined,
    'Backed up on 3 March.',
  ]);
});
