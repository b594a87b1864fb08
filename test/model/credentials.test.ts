import { join } from 'node:path';
import { parse } from 'yaml';
import { summarize, problemLine } from '../../src/cli/status-report';
import { merge } from '../../src/model/json';
import { Subject } from '../../src/plans/subject';
import { fieldChanges } from '../../src/review/report/fields';
import { failuresOf } from '../../src/verify/failures';
import { RenderCache } from '../../src/verify/render-cache';
import { instance } from '../support/documents';
import { PROJECT, readTree, tempFolder } from '../support/folder';
import { EXTERNAL_BACKENDS, helmRelease, imported } from '../support/imports';
import { errorsOf, synth } from '../support/synth';
import { CANARY, LEAKS, LOOK_ALIKES } from '../support/credentials';

const mapOf = (entry) => (typeof entry === 'string' ? { text: entry } : entry);
const textOf = (entry) => (typeof entry === 'string' ? entry : JSON.stringify(entry));
const keyOf = (index) => `entry${index}x`;
const byKey = (entries) => Object.fromEntries(entries.map((entry, index) => [keyOf(index), mapOf(entry)]));
const valuesOf = (entries) => ({ gitlab: { toolbox: byKey(entries) } });
const objectOf = (entries) => ({
  apiVersion: 'example.com/v1',
  kind: 'Thing',
  metadata: { name: 'a' },
  spec: byKey(entries),
});

const subject = new Subject(synth([instance()]).members[0]);

/** For a surface that takes all entries at once, and names the keys that it holds back. */
const naming = (entries, said, held) => ({
  said,
  held: entries.filter((_, index) => held.join().includes(keyOf(index))),
});
const refusing = (entries, errors) =>
  naming(
    entries,
    errors,
    errors.filter((error) => error.includes('is a literal credential')),
  );
const comparing = (entries, before) => {
  const changes = fieldChanges(before, {});
  return naming(
    entries,
    changes,
    changes.flatMap(({ path, before }) => (before === '(hidden)' ? path : [])),
  );
};
const masking = (entries, show) => {
  const said = entries.map((entry) => JSON.stringify(show(textOf(entry))));
  return { said, held: entries.filter((_, index) => said[index].includes('(hidden)')) };
};

/** What each surface prints or stores of the entries, and which of them it holds back. */
const SURFACES = {
  'helm.values': (entries) => refusing(entries, errorsOf({ helm: { values: valuesOf(entries) } })),
  objects: (entries) => refusing(entries, errorsOf({ objects: { a: { manifest: objectOf(entries) } } })),
  import(entries) {
    const { text, concerns, adopted } = imported(helmRelease(merge(EXTERNAL_BACKENDS, valuesOf(entries))));
    const moved = concerns.find((note) => note.text.startsWith('Credentials'))?.items ?? [];
    return naming(entries, [text, concerns, adopted().report], moved);
  },
  'diff of values': (entries) => comparing(entries, { spec: { values: valuesOf(entries) } }),
  'diff of an object': (entries) => comparing(entries, objectOf(entries)),
  status: (entries) =>
    masking(entries, (text) => {
      const problem = {
        state: 'failed',
        part: 'release',
        message: `HelmRelease acme: upgrade failed:\n${text}`,
      };
      return [summarize({ subject, problems: [problem] }, { lastChange: () => '' }), problemLine(problem)];
    }),
  "Helm's errors": (entries) => masking(entries, (text) => failuresOf(`Error: cannot parse\n${text}`)),
  async cache(entries) {
    const cache = new RenderCache(tempFolder());
    // Without Helm's version nothing is kept, and these tests run without Helm.
    jest.spyOn(cache, 'version').mockResolvedValue('v3');
    const kept = [];
    for (const entry of entries) {
      const query = { chart: { digest: 'a' }, input: { values: valuesOf([entry]) }, question: 'objects' };
      await cache.remember(query, async () => [entry]);
      kept.push(await cache.remember(query, async () => []));
    }
    return { said: kept, held: entries.filter((_, index) => kept[index].length === 0) };
  },
};

describe.each(Object.entries(SURFACES))('%s', (_name, surface) => {
  test('lets no credential out', async () => {
    const { said, held } = await surface(LEAKS);
    expect(held).toEqual(LEAKS);
    expect(JSON.stringify(said)).not.toContain(CANARY);
  });

  test('takes no look-alike for one', async () => {
    expect((await surface(LOOK_ALIKES)).held).toEqual([]);
  });
});

test('nothing that we emit is taken for a credential, be it a script or a template', () => {
  const held = Object.entries(readTree(join(PROJECT, 'dist')))
    .map(([, text]) => parse(text))
    .filter((object) => object.kind !== 'Secret')
    .flatMap((object) => fieldChanges({}, object))
    .filter(({ after }) => after === '(hidden)');
  expect(held).toEqual([]);
});

test('a message keeps all but the credential', () => {
  const message = `dial redis://:${CANARY}@h:6379 with --token=${CANARY} or password="a \\"${CANARY}" at ${'0a'.repeat(20)}`;
  expect(problemLine({ part: 'backends', message })).toBe(
    `backends: dial redis://:(hidden)@h:6379 with --token=(hidden) or password="(hidden)" at ${'0a'.repeat(20)}.`,
  );
});

test.each([
  { postgresql: { auth: { password: CANARY } } },
  { postgresql: { auth: { password: `${CANARY},2` } } },
  { global: { extraEnv: { PGPASSWORD: CANARY } } },
])('an import passes the comparison with its own export: %j', (values) => {
  const hosts = { global: { hosts: { domain: 'acme.example.com' } } };
  const { report } = imported(helmRelease(merge(hosts, values))).adopted();
  expect(report.risks.filter(({ severity }) => severity !== 'unguarded')).toEqual([]);
  expect(JSON.stringify(report)).not.toContain(CANARY);
});
