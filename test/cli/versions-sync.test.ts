import { join } from 'node:path';
import { stringify } from 'yaml';
import { readIndex } from '../../src/repo/charts/repository';
import { instance } from '../support/documents';
import { readTree, tempFolder } from '../support/folder';
import { cliAsync, serve } from '../support/server';

const FILE = 'profiles/versions.yaml';
const MAP = `\uFEFF# Ours.
apiVersion: k8s.bnerd.com/v1alpha1
kind: GitlabVersionMap
metadata: { name: default }
spec:
  versions:
    "17.3.7": { chartVersion: "8.3.7" } # No longer in the index.
    "17.11.5": { chartVersion: "8.11.5" }
    "18.2.8": { chartVersion: "9.2.8", values: { global: { time_zone: UTC } } }
  aliases:
    stable: "18.2.8" # Agreed.
    edge: "18"
`;

const RELEASES = [
  ['11.0.0', 'v20.0.0'],
  ['9.10.0-rc1', 'v18.10.0'],
  ['9.9.1', 'v18.9.1'],
  ['9.9.2', 'v18.9.1'],
  ['9.8.0', 'master'],
  ['9.2.10', 'v18.2.10'],
  ['9.2.8', 'v18.2.8'],
  ['8.11.6', 'v17.11.5'],
  ['7.11.0', 'v16.11.0'],
];
const indexOf = (releases) =>
  stringify({
    apiVersion: 'v1',
    entries: {
      gitlab: releases.map(([version, appVersion]) => ({ name: 'gitlab', version, appVersion })),
      'gitlab-runner': [{ name: 'gitlab-runner', version: '9.3.0', appVersion: '18.3.0' }],
    },
  });
const INDEX = indexOf(RELEASES);
const SYNCED = MAP.replace(
  '  aliases:',
  '    "18.2.10": { chartVersion: "9.2.10" }\n    "18.9.1": { chartVersion: "9.9.2" }\n  aliases:',
);

const VERSIONS = { aliased: 'stable', edge: 'edge', exact: '17.11.5', minor: '18.2', waiting: '18.9' };
const FLEET = {
  [FILE]: MAP,
  'instances/fleet.yaml': Object.entries(VERSIONS).map(([name, version]) => instance({ version }, { name })),
};

const ANSWERS = {
  '/charts/index.yaml': (response) => response.end(INDEX),
  '/moved/index.yaml': (response) => response.writeHead(302, { location: '/charts/index.yaml' }).end(),
  '/private/index.yaml': (response, { headers }) =>
    headers.authorization === `Basic ${btoa('me:p@ss')}`
      ? response.end(INDEX)
      : response.writeHead(401).end(),
  '/error/index.yaml': (response) => response.writeHead(503).end(INDEX),
  '/page/index.yaml': (response) => response.end('<!DOCTYPE html>\n<html><body>Sign in: now</body></html>'),
  '/notice/index.yaml': (response) => response.end('*maintenance*'),
  '/blank/index.yaml': (response) => response.end(),
  '/empty/index.yaml': (response) => response.end('apiVersion: v1\nentries: {}\n'),
  '/old/index.yaml': (response) => response.end(indexOf(RELEASES.slice(-1))),
  '/cut/index.yaml': (response) =>
    response
      .writeHead(200, { 'content-length': INDEX.length })
      .write(INDEX.slice(0, 300), () => response.destroy()),
  '/stalled/index.yaml': (response) => response.write(INDEX.slice(0, 300)),
};

let url;
beforeAll(async () => {
  url = await serve((request, response) => ANSWERS[request.url](response, request));
});

async function sync(from, args = [], files = {}) {
  const root = tempFolder({ ...FLEET, ...files });
  const before = readTree(root);
  const result = await cliAsync(root, ['versions', 'sync', '--from', from, ...args]);
  const changed = Object.entries(readTree(root)).filter(([path, text]) => text !== before[path]);
  return { ...result, changed: Object.fromEntries(changed) };
}

test('adds the highest chart of each release, keeps every other byte, and says what would move', async () => {
  const { status, stdout, changed } = await sync(`${url}/charts`);
  expect({ status, changed }).toEqual({ status: 0, changed: { [FILE]: SYNCED } });
  expect(stdout.split('\n')).toEqual([
    '+ 18.2.10 (chart 9.2.10)',
    '+ 18.9.1 (chart 9.9.2)',
    '17.11.5 keeps chart 8.11.5; --update-charts would give it 8.11.6.',
    '~ alias edge: 18.2.8 -> 18.9.1, since it names a prefix',
    'Charts up to 11.0.0 were passed over: they need a newer gitlab-fleet.',
    'These instances would move:',
    '  default/edge/edge: 18.2.8 (chart 9.2.8) -> 18.9.1 (chart 9.9.2)',
    '    This skips the required stop 18.5, 18.8, which synth will block.',
    '    This loses the values of the entry 18.2.8.',
    '  default/minor/minor: 18.2.8 (chart 9.2.8) -> 18.2.10 (chart 9.2.10)',
    '    This loses the values of the entry 18.2.8.',
    '  default/waiting/waiting: not in the map -> 18.9.1 (chart 9.9.2)',
    `Updated ${FILE}. Run "gitlab-fleet synth" to make these moves.`,
    '',
  ]);
});

test('moves an alias and a chart when asked', async () => {
  const args = ['--alias', 'stable=18.2', '--alias', 'next=18', '--update-charts', '--format', 'json'];
  const { stdout, changed } = await sync(`${url}/charts/index.yaml`, args);
  expect(changed[FILE]).toBe(
    SYNCED.replace('"8.11.5"', '"8.11.6"').replace(
      '"18.2.8" # Agreed.',
      '"18.2.10" # Agreed.\n    next: "18.9.1"',
    ),
  );
  const moved = JSON.parse(stdout).moves.map((move) => move.instance.split('/')[2]);
  expect(moved).toEqual(Object.keys(VERSIONS));
});

test('a second run, or a dry one, writes nothing', async () => {
  const file = join(tempFolder({ 'index.yaml': INDEX }), 'index.yaml');
  const [second, dry] = await Promise.all([sync(file, [], { [FILE]: SYNCED }), sync(file, ['--dry-run'])]);
  expect(second).toMatchObject({ status: 0, stdout: expect.stringContaining('No instance would move.') });
  expect(dry).toMatchObject({ status: 0, stdout: expect.stringContaining('+ 18.9.1') });
  expect([second.changed, dry.changed]).toEqual([{}, {}]);
});

test.each([
  ['error', [], 'the server answered 503'],
  ['page', [], 'it is a web page'],
  ['empty', [], 'lists no chart named gitlab'],
  ['old', [], 'no release of chart 8, 9, 10'],
  ['stalled', ['--timeout', '1'], 'timed out after 1 s'],
  ['charts', ['--alias', 'stable=18.3'], 'there is no version "18.3"'],
])('/%s %j leaves the map alone', async (path, args, reason) => {
  const { status, stdout, stderr, changed } = await sync(`${url}/${path}`, args);
  expect({ status, stdout, changed }).toEqual({ status: 1, stdout: '', changed: {} });
  expect(stderr).toContain(reason);
  expect(stderr).toMatch(/^.*\nThe version map is unchanged.\n$/);
});

test('a broken map is reported at its line', async () => {
  const { status, stderr, changed } = await sync(`${url}/charts`, [], {
    [FILE]: MAP.replace('"8.3.7"', '"8.3"'),
  });
  expect({ status, changed }).toEqual({ status: 1, changed: {} });
  expect(stderr).toContain(`${FILE}:7:17: error`);
});

describe('the index', () => {
  test('is followed through a redirect, and read with a login', async () => {
    expect(await readIndex(`${url}/moved/`, 30)).toHaveLength(RELEASES.length);
    expect(await readIndex(`${url.replace('//', '//me:p%40ss@')}/private`, 30)).toHaveLength(RELEASES.length);
  });

  test('never has its login shown', async () => {
    await expect(readIndex(`${url.replace('//', '//me:wrong@')}/private`, 30)).rejects.toThrow(
      `${url}/private cannot be fetched: the server answered 401`,
    );
  });

  test.each([
    ['notice', 'it is not valid YAML'],
    ['blank', 'it has no entries'],
    ['cut', 'cannot be fetched'],
  ])('is refused from /%s', async (path, reason) => {
    await expect(readIndex(`${url}/${path}`, 30)).rejects.toThrow(reason);
  });

  test('may be saved with a BOM and CRLF', async () => {
    const read = (text) => readIndex(tempFolder({ 'index.yaml': text }), 30);
    expect(await read(`\uFEFF${INDEX.replaceAll('\n', '\r\n')}`)).toEqual(await read(INDEX));
  });
});
