import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { parse, parseAllDocuments } from 'yaml';
import { yamlFilesUnder } from '../../src/repo/read-inputs';
import { editorSchemas } from '../../tools/editor-schemas';
import { asText, instance, profile, versionMap } from '../support/documents';
import { PROJECT } from '../support/folder';
import { shaped, SHAPES } from '../support/shapes';
import { attempt } from '../support/synth';

const schemas = Object.fromEntries(
  Object.entries(editorSchemas()).map(([name, text]) => [name, JSON.parse(text)]),
);
const ajv = new Ajv({ strictTypes: false, allErrors: true });
const validators = {
  documents: ajv.compile(schemas['documents.json']),
  fleet: ajv.compile(schemas['fleet.json']),
};

/** Where an editor, which reads YAML 1.2, would underline a file. */
const underlined = (text, validate = validators.documents) =>
  parseAllDocuments(text).flatMap((document) =>
    validate(document.toJS())
      ? []
      : validate.errors.map(({ instancePath, params }) =>
          [instancePath, params.additionalProperty ?? params.missingProperty ?? []].flat().join('/'),
        ),
  );

/** The small instance, with `lines` in place of the fields that they name. */
function typed(lines) {
  const replaced = Object.fromEntries(Object.keys(parse(lines)).map((field) => [field, null]));
  return `${asText(instance(replaced))}${lines.replace(/^/gm, '  ')}\n`;
}

const readerErrors = (text) => attempt({ 'instances/acme.yaml': text }).errors;

test.each(['instances', 'profiles'].flatMap((folder) => yamlFilesUnder(PROJECT, folder)))(
  'an editor accepts the sample %s',
  (file) => expect(underlined(readFileSync(join(PROJECT, file), 'utf8'))).toEqual([]),
);

test.each(Object.keys(SHAPES))('an editor accepts the %s shape', (shape) => {
  expect(underlined(asText(shaped(shape, 'acme')))).toEqual([]);
});

test.each([
  ['an unquoted major', typed('version: 18')],
  ['an unquoted minor', typed('version: 18.10')],
  ['an empty text', typed('licenseSecret:')],
  ['an empty choice', typed('edition:')],
  ['an empty union', typed('profile:')],
  ['an empty map', typed('smtp:')],
  ['an empty key further down', typed('gitaly: { storage: { size: } }')],
  ['a quoted number', typed('ssh: { port: "2222" }')],
  ['a YAML 1.1 boolean', typed('postgres: { managed: yes }')],
  ['unquoted annotations', typed('ingress: { annotations: { a: true, b: 600, c: } }')],
  ['a fractional quantity', typed('gitaly: { resources: { requests: { cpu: 0.5 } } }')],
  ['any chart values', typed('helm: { values: { anything: { goes: [null] } } }')],
  ['several kinds and an empty document', `${asText([profile('p', {}), instance({ profile: 'p' })])}---\n`],
  [
    'a List from kubectl',
    asText({ apiVersion: 'v1', kind: 'List', items: [{ ...instance({}, { uid: 'x' }), status: {} }] }),
  ],
])('an editor and the reader both accept %s', (_, text) => {
  expect([underlined(text), readerErrors(text)]).toEqual([[], []]);
});

test.each([
  ['/spec/verison', typed('verison: "18"')],
  ['/spec/postgres/manged', typed('postgres: { manged: true }')],
  ['/spec/postgres/managed', typed('postgres: { managed: maybe }')],
  ['/spec/edition', typed('edition: enterprise')],
  ['/spec/domains/gitlab', typed('domains: { gitlab: "https://git.example.com" }')],
  ['/spec/gitaly/storage/size', typed('gitaly: { storage: { size: 50 } }')],
  ['/spec/ssh/port', typed('ssh: { port: 70000 }')],
  ['/spec/defaults/domains', asText(profile('p', { domains: {} }))],
  ['/spec/defaults/redis/node', asText(profile('p', { redis: { node: 3 } }))],
  ['/spec/versions/18.5.7/chart', asText(versionMap({ versions: { '18.5.7': { chart: '9.5.7' } } }))],
  ['/kind', asText({ ...instance(), kind: 'GitlabInstanse' })],
  ['/metadata/name', asText({ ...instance(), metadata: {} })],
  ['/items/0/spec/bakup', asText({ apiVersion: 'v1', kind: 'List', items: [instance({ bakup: {} })] })],
])('an editor and the reader both reject %s', (path, text) => {
  expect(underlined(text)).toContain(path);
  expect(readerErrors(text)).not.toEqual([]);
});

test('fleet.yaml has a schema of its own', () => {
  const good = 'clusters:\n  eu1: { defaults: { version: 18 } }\nacceptedRisks:\n---\n';
  expect(underlined(good, validators.fleet)).toEqual([]);
  const bad = 'clusters:\n  eu1: { defaults: { ssh: { prot: 1 } } }\nacceptedRisks: [{ id: x }]';
  expect(underlined(bad, validators.fleet)).toEqual([
    '/clusters/eu1/defaults/ssh/prot',
    '/acceptedRisks/0/reason',
  ]);
});

function fieldsIn(node, root, path) {
  if (typeof node !== 'object' || node === null) return [];
  const resolved = (field) => (field.$ref ? root.definitions[field.$ref.split('/').at(-1)] : field);
  const own = Object.entries(node.properties ?? {}).map(([name, field]) => ({
    path: `${path}/${name}`,
    description: resolved(field).description,
  }));
  const below = Object.entries(node).filter(([key]) => key !== 'if');
  return [...own, ...below.flatMap(([key, child]) => fieldsIn(child, root, `${path}/${key}`))];
}

test.each(Object.keys(schemas))('every field of %s has a description', (name) => {
  const fields = fieldsIn(schemas[name], schemas[name], '');
  expect(fields.length).toBeGreaterThan(100);
  expect(fields.filter(({ description }) => !description)).toEqual([]);
});
