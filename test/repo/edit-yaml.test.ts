import { Diagnostics } from '../../src/model/diagnostics';
import { editYaml } from '../../src/repo/edit/yaml';
import { parseYaml } from '../../src/repo/yaml/parse';

const VERSION = { version: '18.8.10' };
const PIN = { 'postgres.version': 16 };

/** Sets fields under `spec` of the resources at `indexes`. */
function edit(text, fields, indexes = [0]) {
  const resources = parseYaml('f.yaml', text.replace(/^\uFEFF/, ''), new Diagnostics());
  const assignments = indexes.flatMap((index) =>
    Object.entries(fields).map(([field, value]) => ({
      resource: resources[index].source.locate([]),
      path: ['spec', ...field.split('.')],
      value,
    })),
  );
  return editYaml(text, assignments);
}

const list = (...items) => `kind: List\nitems:\n${items.map((item) => `  - ${item}\n`).join('')}`;

test.each([
  [
    'double quotes and comments',
    '# a\nspec:\n    version:   "18.5"  # b\n\n',
    '# a\nspec:\n    version:   "18.8.10"  # b\n\n',
  ],
  ['single quotes', "spec:\n  version: '18.5'", "spec:\n  version: '18.8.10'"],
  ['no quotes', 'spec:\n  version: stable\n', 'spec:\n  version: 18.8.10\n'],
  ['a tag', 'spec:\n  version: !!str 18.5\n', 'spec:\n  version: !!str 18.8.10\n'],
  ['the next line', 'spec:\n  version: >-\n    18.5\n  a: 1\n', 'spec:\n  version: "18.8.10"\n  a: 1\n'],
  ['flow style', 'spec: {a: 1,version: "18",  b: 2}\n', 'spec: {a: 1,version: "18.8.10",  b: 2}\n'],
  ['a BOM and CRLF', '\uFEFFspec:\r\n  version: "18"\r\n', '\uFEFFspec:\r\n  version: "18.8.10"\r\n'],
  [
    'a new line, with CRLF',
    'spec:\r\n  a: 1 # one\r\n  b: 2\r\n',
    'spec:\r\n  a: 1 # one\r\n  version: "18.8.10"\r\n  b: 2\r\n',
  ],
  ['a new line, at the very end', 'spec:\n  a: 1', 'spec:\n  a: 1\n  version: "18.8.10"'],
  ['a new line, before a block', 'spec:\n  a:\n    b: 1\n', 'spec:\n  version: "18.8.10"\n  a:\n    b: 1\n'],
  ['a new entry in JSON', '{"spec": {"a": [1]}}', '{"spec": {"a": [1], "version": "18.8.10"}}'],
  ['a new entry, before a last comma', 'spec: {a: 1,}', 'spec: {a: 1, version: "18.8.10",}'],
  ['a new entry in an empty map', 'spec: {}', 'spec: { version: "18.8.10" }'],
])('keeps the layout: %s', (_, before, after) => {
  expect(edit(before, VERSION)).toBe(after);
});

test.each([
  ['spec:\n  postgres: { managed: true }\n', 'spec:\n  postgres: { managed: true, version: 16 }\n'],
  ['spec:\n  postgres:\n    managed: true\n', 'spec:\n  postgres:\n    managed: true\n    version: 16\n'],
  ['spec:\n  profile: a\n', 'spec:\n  profile: a\n  postgres: { version: 16 }\n'],
])('adds a nested field to %j', (before, after) => {
  expect(edit(before, PIN)).toBe(after);
});

test('edits only the named document or item', () => {
  const [old, moved] = ['spec: { version: "18" }', 'spec: { version: "18.8.10" }'];
  expect(edit(`---\n---\n${old}\n---\n${old}\n`, VERSION, [1])).toBe(`---\n---\n${old}\n---\n${moved}\n`);
  expect(edit(list(old, old, old), VERSION, [0, 2])).toBe(list(moved, old, moved));
});

describe('anchors', () => {
  const scalar = list('spec: { version: &v "18" }', 'spec: { version: *v }');
  const merged = list('spec: &s\n      version: "18"', 'spec:\n      <<: *s\n      a: 1');
  const whole = list('spec: &s { version: "18" }', 'spec: *s');
  const postgres = list('spec: { postgres: &p { managed: true } }', 'spec: { postgres: *p }');

  test.each([
    [scalar, VERSION, [1], list('spec: { version: &v "18" }', 'spec: { version: "18.8.10" }')],
    [scalar, VERSION, [0], list('spec: { version: &v "18.8.10" }', 'spec: { version: "18" }')],
    [scalar, VERSION, [0, 1], list('spec: { version: &v "18.8.10" }', 'spec: { version: *v }')],
    [
      merged,
      VERSION,
      [1],
      list('spec: &s\n      version: "18"', 'spec:\n      <<: *s\n      version: "18.8.10"\n      a: 1'),
    ],
    [
      merged,
      VERSION,
      [0],
      list('spec: &s\n      version: "18.8.10"', 'spec:\n      <<: *s\n      version: "18"\n      a: 1'),
    ],
    [whole, VERSION, [1], list('spec: &s { version: "18" }', 'spec: { <<: *s, version: "18.8.10" }')],
    [
      postgres,
      PIN,
      [1],
      list('spec: { postgres: &p { managed: true } }', 'spec: { postgres: { <<: *p, version: 16 } }'),
    ],
    [
      postgres,
      PIN,
      [0],
      list('spec: { postgres: &p { managed: true, version: 16 } }', 'spec: { postgres: { managed: true } }'),
    ],
  ])('in %j, sets %j of %j alone', (before, fields, indexes, after) => {
    expect(edit(before, fields, indexes)).toBe(after);
  });

  test('keeps the rest of a map that a merge key brought', () => {
    const before = list('spec: &s { postgres: { managed: true } }', 'spec: { <<: *s }');
    expect(edit(before, PIN, [1])).toContain('spec: { <<: *s, postgres: { managed: true, version: 16 } }');
  });

  test('refuses to add a field that a merge key would carry to another instance', () => {
    const before = list('spec: &s { profile: a }', 'spec: { <<: *s, b: 1 }');
    expect(() => edit(before, VERSION)).toThrow(/by hand:\n {2}f\.yaml:3:5: spec\.version: "18\.8\.10"/);
  });
});
