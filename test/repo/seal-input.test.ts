import { join } from 'node:path';
import { Diagnostics, formatDiagnostic } from '../../src/model/diagnostics';
import { loadFleet } from '../../src/repo/load';
import { readSecrets } from '../../src/repo/seal/input';
import { Planner } from '../../src/repo/seal/plan';
import { assign, slotsOf } from '../../src/repo/seal/slots';
import { instance, versionMap } from '../support/documents';
import { cli, output, tempFleet, tempFolder } from '../support/folder';

const spec = { secrets: { provider: 'sops' }, objectStorage: { credentialsSecret: 's3' } };
const root = tempFleet({
  'instances/all.yaml': [instance(spec, { name: 'red' }), instance(spec, { name: 'blue' }), instance()],
  'plain.yaml': 'kind: Secret\nmetadata: {name: s3}\nstringData: {secretKey: CANARY}\n',
});
const [, ...sealing] = loadFleet(root, [], { beforeSealing: true }).members.map((member) => member.instance);

function messagesFor(text) {
  const diagnostics = new Diagnostics();
  assign(readSecrets(root, 'given.yaml', text, diagnostics), slotsOf(sealing, sealing), diagnostics);
  return diagnostics.all.map(formatDiagnostic);
}

const named = (metadata) => `kind: Secret\nmetadata: {${metadata}}\n`;
const HEAD = named('name: s3, namespace: red');

test.each([
  ['', '1:1: error: there is no Secret in it'],
  ['secretKey=CANARY', 'this is not a Kubernetes Secret'],
  ['secretKey: CANARY', 'this is not a Kubernetes Secret'],
  [`${HEAD}stringdata: {a: CANARY}`, '3:1: error: stringdata: unknown field\n  Did you mean "stringData"?'],
  [`${HEAD}data: {a: CANARY!}`, '3:8: error: data.a: is not base64'],
  [`${HEAD}stringData:\n  a:CANARY`, 'stringData: is not a map'],
  [`${HEAD}stringData: {a:CANARY}`, '3:14: error: stringData: has a key that is not valid'],
  [`${HEAD}stringData:\n  a: {CANARY}`, 'stringData.a: is not text'],
  ...[
    '!CANARY',
    '*CANARY',
    '|CANARY',
    '"CANARY',
    '"\\CANARY"',
    '"x" CANARY',
    '@CANARY',
    ']CANARY',
    'CANARY: x',
  ].map((value) => [`${HEAD}stringData:\n  a: ${value}\n`, 'given.yaml:']),
  ...[
    ['&CANARY', 'begins with "&"'],
    ['&CANARY rest', 'begins with "&"'],
    ['#CANARY', 'has a "#"'],
    ['abc #CANARY', 'has a "#"'],
    ['! CANARY', 'begins with "!"'],
    ['!!str', 'begins with "!"'],
    ['~', 'is a word or sign'],
    ['Null', 'is a word or sign'],
    ['>-', 'begins with "|" or ">"'],
  ].map(([value, slip]) => [
    `${HEAD}stringData:\n  a: ${value}\n  b: c\n`,
    `4:3: error: stringData: this value ${slip}`,
  ]),
  [`${HEAD}data:\r\n  a:\t#CANARY\r\n`, 'data: this value has a "#"'],
  [`${HEAD}stringData: {a: CANARY,}`, 'this value ends in ","'],
  ['kind: List\nitems:\n- {kind: Secret, stringData: {a: &CANARY }}', 'begins with "&"'],
  [named(''), 'metadata.name: is missing'],
  [named('name: s3'), 's3 could be for default/blue/blue or default/red/red'],
  [
    named('name: s3, namespace: green'),
    'error: metadata.name: s3 is not taken\n  Its metadata.namespace is not',
  ],
  [named('name: red-gitlab-s3cmd'), 'It is composed from s3'],
  [`${HEAD}---\n${named('name: s4')}`, 'warning: metadata.name: s4 is not taken'],
  [`${HEAD}---\n${HEAD}`, 's3 is given twice'],
  [
    named('name: s3, namespace: red, annotations: {note: CANARY}'),
    'warning: metadata: its labels and annotations',
  ],
])('%j is reported without its values', (text, message) => {
  const messages = messagesFor(text);
  expect(messages).toContainEqual(expect.stringContaining(message));
  expect(messages.join()).not.toContain('CANARY');
});

describe('a key with no value', () => {
  function errorsOn(entries) {
    const diagnostics = new Diagnostics();
    const slots = slotsOf(sealing, sealing).filter(({ instance }) => instance.name === 'red');
    const given = assign(readSecrets(root, 'given.yaml', HEAD + entries, diagnostics), slots, diagnostics);
    new Planner(root, () => undefined, given, diagnostics).plan(slots);
    return diagnostics.errors.map(formatDiagnostic);
  }

  test.each([
    ['stringData: {accessKey: id, secretKey: abc,CANARY}', '3:44: error: stringData'],
    ['stringData: {accessKey: id, secretKey: abc,CANARY: }', '3:44: error: stringData'],
    ['data: {accessKey: aWQ=, secretKey: YWJj,CANARY}', '3:41: error: data'],
    ['stringData: {secretKey: abc,accessKeyCANARY}', '3:29: error: stringData'],
  ])('is refused and not named in %s', (entries, at) => {
    const errors = errorsOn(entries);
    expect(errors).toEqual([expect.stringContaining(`given.yaml:${at}: has a key with no value`)]);
    expect(errors.join()).not.toContain('CANARY');
  });

  test.each(['abc,CANARY: x', 'abc, CANARY: x'])(
    'nor may one with a value follow a bare comma: %s',
    (value) => {
      const errors = errorsOn(`stringData: {accessKey: id, secretKey: ${value}}`);
      expect(errors).toEqual([expect.stringContaining('has a key that nothing asks for')]);
      expect(errors.join()).not.toContain('CANARY');
    },
  );

  test.each([
    `stringData:\n  accessKey: &id a#b\n  # A comment\n  secretKey: '&a #b' # Another\n  spare: *id`,
    'stringData:\n  accessKey: id\n  region:\n  # A comment\n  secretKey: |\n    #abc\n',
  ])('is not found in %j', (entries) => {
    expect(errorsOn(entries)).toEqual([]);
  });

  test('is not one that is given an empty text, as kubectl prints it', () => {
    expect(errorsOn('stringData: {accessKey: id, secretKey: "abc", spare: ""}')).toEqual([]);
  });

  test('may be one that the skeleton asks for', () => {
    expect(errorsOn('stringData: {accessKey: id, secretKey: "abc,TAIL", endpoint: "", region}')).toEqual([]);
  });
});

test.each([
  [['red', '--from', join(root, 'plain.yaml')], 1, "plaintext must not be in the fleet's folder"],
  [['red', '--from', join(root, 'absent.yaml')], 2, 'no such file'],
  [['--new-keys'], 2, 'needs the name of an instance'],
  [['acme'], 1, 'default/acme/acme does not use SOPS'],
])('secrets seal is refused: %#', (args, status, message) => {
  expect(cli(root, ['secrets', 'seal', ...args])).toEqual({
    status,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('plaintext is refused anywhere in the repository of a fleet that is in a sub-folder', () => {
  const top = tempFolder({
    'fleet/profiles/versions.yaml': versionMap(),
    'fleet/instances/acme.yaml': instance(spec),
    'plain.yaml': named('name: s3'),
  });
  output('git', ['init', '-q', top]);
  expect(cli(join(top, 'fleet'), ['secrets', 'seal', '--from', join(top, 'plain.yaml')])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('where it could be committed'),
  });
});
