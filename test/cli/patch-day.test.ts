import { join } from 'node:path';
import { parse } from 'yaml';
import { horizonOf, standingOf } from '../../src/plans/patching';
import { instance, versionMap } from '../support/documents';
import { cli, PROJECT, readTree, tempFleet, writeFiles } from '../support/folder';
import { geoFleet } from '../support/geo';
import { attempt, synth } from '../support/synth';

const MAP = 'profiles/versions.yaml';
const BROKEN = { avoid: 'a migration fails' };
const map = (spec = {}) =>
  versionMap({
    versions: {
      '18.5.8': { chartVersion: '9.5.8', ...BROKEN },
      '19.5.1': { chartVersion: '10.5.1' },
      '19.6.1': BROKEN,
    },
    aliases: { latest: '19.5' },
    ...spec,
  });
const fleetOf = (specs, spec) => ({
  [MAP]: map(spec),
  'instances/all.yaml': Object.entries(specs).map(([name, each]) => instance(each, { name })),
});
const chart = (version) => ({ version: null, helm: { version } });
const json = (root, ...args) => JSON.parse(cli(root, [...args, '--format', 'json']).stdout);

describe('avoid', () => {
  test.each([
    ['18.5', '18.5.7'],
    ['19', '19.5.2'],
  ])('the prefix %s passes over it, to %s', (version, expected) => {
    const { members, warnings } = synth(fleetOf({ a: { version } }));
    expect([members[0].facts.gitlab, warnings]).toEqual([expected, []]);
  });

  test('a prefix with nothing else under it is an error that gives the reason', () => {
    expect(attempt(fleetOf({ a: { version: '19.6' } })).errors).toEqual([
      expect.stringContaining('19.6.1 is marked avoid: a migration fails'),
    ]);
  });

  test.each([
    [{ version: '18.5.8' }, {}, ['spec.version']],
    [chart('9.5.8'), {}, ['spec.helm.version']],
    [{ version: 'old' }, { aliases: { old: '18.5.8', latest: '19' } }, ['spec.version', 'spec.aliases.old']],
  ])('%j runs it, with a warning', (a, spec, fields) => {
    const { members, warnings } = synth(fleetOf({ a }, spec));
    expect(members[0].facts.chart).toBe('9.5.8');
    expect(warnings).toEqual(
      fields.map((field) => expect.stringContaining(`${field}: 18.5.8 is marked avoid: a migration fails`)),
    );
  });

  test('no hop picks it, and naming it gives the reason', () => {
    const root = tempFleet(fleetOf({ a: { version: '18.2.8' } }));
    expect(json(root, 'upgrade', 'a', '--to', '18.8')).toMatchObject([{ to: '18.5.7' }]);
    expect(json(root, 'upgrade', 'a', '--to', '18.5.8')).toMatchObject([
      { to: '18.5.8', notes: ['18.5.8 is marked avoid: a migration fails.'] },
    ]);
  });

  test('versions sync keeps it, even as it updates the chart', () => {
    const gitlab = [{ version: '9.5.9', appVersion: 'v18.5.8' }];
    const root = tempFleet({ [MAP]: map(), 'index.yaml': { apiVersion: 'v1', entries: { gitlab } } });
    cli(root, ['versions', 'sync', '--update-charts', '--from', join(root, 'index.yaml')]);
    expect(parse(readTree(root)[MAP]).spec.versions['18.5.8']).toEqual({ chartVersion: '9.5.9', ...BROKEN });
  });

  test("no alias of the scaffold's map is on it", () => {
    const text = readTree(join(PROJECT, 'profiles'))['versions.yaml'];
    expect(parse(text).spec.versions['19.6.1']).toHaveProperty('avoid');
    expect(synth({ [MAP]: text, 'instances/a.yaml': instance({ version: 'latest' }) }).warnings).toEqual([]);
  });
});

describe('support', () => {
  test.each([
    ['19.6.1', '19.4'],
    ['19.2.0', '19.0'],
    ['19.1.3', '18.11'],
    ['19.0.0', '18.10'],
  ])('a map that ends at %s has %s as the oldest maintained minor', (newest, oldestMaintained) => {
    const value = { spec: { versions: { [newest]: {}, '17.3.7': {} } } };
    expect(horizonOf({ value })).toEqual({ newest, oldestMaintained });
  });

  test.each([
    [{ gitlab: '19.5.2', chart: '10.5.2' }, 'current', undefined],
    [{ gitlab: '19.6.1', chart: '10.6.1' }, 'current', undefined],
    [{ gitlab: '19.5.1', chart: '10.5.1' }, 'behind', '19.5.2'],
    [{ chart: '10.5.0' }, 'behind', '19.5.2'],
    [{ chart: '10.5.3' }, 'current', undefined],
    [{ chart: '10.4.0' }, 'unknown', undefined],
    [{ gitlab: '19.2.4', chart: '10.2.4' }, 'unsupported', undefined],
    [{ gitlab: '18.5.5', chart: '9.5.5' }, 'unsupported', '18.5.7'],
    [{ gitlab: '19.5.2', chart: '10.5.2', railsVersion: 'v19.5.1' }, 'behind', '19.5.2'],
    [{ gitlab: '19.5.2', chart: '10.5.2', railsVersion: 'master' }, 'unknown', undefined],
  ])('%j is %s', (facts, support, patch) => {
    expect(standingOf(facts, { value: map() })).toEqual({ support, patch });
  });

  test('list --outdated shows who is behind or out of support, and exits 1 only then', () => {
    const [a, b, c] = ['19.5', '19.5.1', '17.11'].map((version) => ({ version }));
    const root = tempFleet(fleetOf({ a, b, c, d: { ...c, retired: true } }));
    expect(json(root, 'list')).toMatchObject([
      { support: 'current', nextHop: null, newestInMap: '19.6.1' },
      { support: 'behind', newerPatch: '19.5.2' },
      { support: 'unsupported', state: 'active' },
      { support: null },
    ]);
    expect(cli(root, ['list', '--outdated'])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(
        /SUPPORT\n.* b .*behind \(patch 19\.5\.2\)\n.* c .*out of support\n\n.*ends at 19\.6\.1.* 19\.4 and later/,
      ),
    });
    expect(cli(root, ['list', '--outdated', '-l', 'tier=misspelt'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no instance has the labels'),
    });
    writeFiles(root, fleetOf({ a }));
    expect(cli(root, ['list', '--outdated']).status).toBe(0);
    writeFiles(root, { ...fleetOf({ a: chart('9.5.7') }), [MAP]: null });
    expect(cli(root, ['list', '--outdated'])).toMatchObject({ status: 1, stdout: '' });
  });
});

describe('upgrade --patch', () => {
  const pinned = { version: '18.5.5' };

  test('takes the whole fleet to the newest patch of its own minors, around those that cannot move', () => {
    const specs = {
      a: pinned,
      b: chart('10.5.1'),
      c: { version: '18.5' },
      d: { version: 'stable' },
      e: { ...pinned, suspend: true },
      f: { ...pinned, retired: true },
    };
    const root = tempFleet(fleetOf(specs));
    expect(json(root, 'upgrade', '--patch').map(({ to, skipped }) => to ?? skipped)).toEqual([
      '18.5.7',
      '19.5.2',
      expect.stringContaining('no later patch'),
      expect.stringContaining('no later patch'),
      expect.stringContaining('is suspended'),
      'is retired',
    ]);
    const expected = tempFleet(fleetOf({ ...specs, a: { version: '18.5.7' }, b: chart('10.5.2') }));
    expect(readTree(root)).toEqual(readTree(expected));
    expect(cli(root, ['upgrade', 'e', '--patch']).status).toBe(1);
    expect(cli(root, ['upgrade', 'a', '--patch', '--to', '18.8']).status).toBe(2);
  });

  test('moves a Geo primary in one run, and its secondary in the next', () => {
    const root = tempFleet(geoFleet('fields', pinned, pinned));
    const run = () => json(root, 'upgrade', '--patch').map(({ to }) => to);
    expect([run(), run()]).toEqual([
      ['18.5.7', null],
      [null, '18.5.7'],
    ]);
  });

  test('leaves a Geo pair that is in the middle of a hop', () => {
    const root = tempFleet({ [MAP]: map(), ...geoFleet('fields', { version: '19.5.1' }, pinned) });
    expect(json(root, 'upgrade', '--patch').map(({ skipped }) => skipped)).toEqual([
      expect.stringContaining('waits for its Geo secondary'),
      expect.stringContaining('must follow its Geo primary'),
    ]);
  });
});
