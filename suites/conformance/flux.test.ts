import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'yaml';
import { anyValues, AWKWARD_STRINGS } from '../../test/support/awkward';
import { instance } from '../../test/support/documents';
import { cli, output, readTree, tempFleet, tempFolder } from '../../test/support/folder';
import { shaped, SHAPES } from '../../test/support/shapes';
import { synth } from '../../test/support/synth';
import { dryRun, kustomizeFolders, parseStream } from './cluster';

const GENERATIONS = { 8: '17.11', 9: '18.11', 10: '19.2' };

const everyShape = Object.entries(GENERATIONS).flatMap(([generation, version]) =>
  Object.keys(SHAPES)
    .filter((shape) => shape !== 'gateway' || generation !== '8')
    .map((shape) => shaped(shape, `${shape}-${generation}`, { version })),
);
const states = [
  instance({ suspend: true }, { name: 'suspended' }),
  instance({ retired: true }, { name: 'retired' }),
];

const root = tempFleet({ 'instances/all.yaml': [...everyShape, ...states] });
const dist = join(root, 'dist');
let objectFiles;

beforeAll(() => {
  // One shape has storage documents of its own, so on each generation its database has no archive.
  const noArchive = /^(.*warning: spec\.postgres\.managed: the database is lost with .*\n.*\n){3}$/;
  expect(cli(root, ['synth'])).toMatchObject({ status: 0, stderr: expect.stringMatching(noArchive) });
  objectFiles = Object.entries(readTree(dist)).filter(
    ([path]) => !/\/(facts|kustomization)\.yaml$/.test(path),
  );
});

const identities = (objects) =>
  [...new Set(objects.map(({ kind, metadata }) => `${kind} ${metadata.namespace} ${metadata.name}`))].sort();

test('the API server accepts every object of every backend, topology and chart generation', () => {
  const { status, stdout, stderr } = dryRun(objectFiles.map(([, text]) => text).join('---\n'));
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout.trim().split('\n')).toHaveLength(objectFiles.length);
});

test('it would refuse a field that the operator does not have', () => {
  const [, redis] = objectFiles.find(([path]) => path.endsWith('redis-small-9-redis.yaml'));
  expect(dryRun(redis.replace('keepAfterDelete', 'keepAfterDeletion')).stderr).toContain('keepAfterDeletion');
});

test('every folder builds with kustomize', () => {
  for (const folder of kustomizeFolders(dist))
    expect(output('kustomize', ['build', folder])).toContain('kind: ');
});

test('starting from the root, Flux reaches every object', () => {
  const fromRoot = parseStream(output('kustomize', ['build', join(dist, 'default')]));
  const fromLayers = objectFiles
    .filter(([path]) => path.includes('/kustomization-'))
    .flatMap(([path]) => {
      const file = join(dist, path);
      const { metadata, spec } = parse(readFileSync(file, 'utf8'));
      const args = [
        'build',
        'kustomization',
        metadata.name,
        '--path',
        spec.path,
        '--kustomization-file',
        file,
        '--dry-run',
      ];
      return parseStream(output('flux', args, { cwd: root }));
    });
  expect(identities([...fromRoot, ...fromLayers])).toEqual(
    identities(objectFiles.map(([, text]) => parse(text))),
  );
});

test('a Kustomization that is given variables leaves ${...} in our objects alone', () => {
  const { files, all } = synth([instance({ helm: { values: { script: 'echo ${HOME} ${UNSET}' } } })]);
  const layer = all('Kustomization').find(({ spec }) => spec.path.endsWith('/release'));
  const withVariables = { ...layer, spec: { ...layer.spec, postBuild: { substitute: { HOME: 'there' } } } };
  const scriptAfter = (edit) => {
    const cwd = tempFolder({
      ...Object.fromEntries([...files].map(([path, text]) => [`dist/${path}`, edit(text)])),
      'layer.yaml': withVariables,
    });
    const args = [layer.metadata.name, '--path', layer.spec.path, '--kustomization-file', 'layer.yaml'];
    const built = parseStream(output('flux', ['build', 'kustomization', ...args, '--dry-run'], { cwd }));
    return built.find(({ kind }) => kind === 'HelmRelease').spec.values.script;
  };
  expect(scriptAfter((text) => text)).toBe('echo ${HOME} ${UNSET}');
  const withOpenRelease = (text) =>
    text.includes('\nkind: HelmRelease\n')
      ? text.replace('substitute: disabled', 'substitute: enabled')
      : text;
  expect(scriptAfter(withOpenRelease)).toContain('there');
});

test("any values survive Go's YAML parser and the API server, nulls included", () => {
  const values = {
    strings: AWKWARD_STRINGS,
    limits: { cpu: null },
    random: fc.sample(anyValues, { seed: 1, numRuns: 300 }),
  };
  // Server-side apply reads kubectl's JSON as YAML, so it mangles these two whatever our file says.
  const input = JSON.stringify(instance({ helm: { values } })).replace(/[\u007f\u0085]/g, '');
  const { files, values: emitted } = synth({
    'instances/acme.yaml': input,
  });
  const { stdout, stderr } = dryRun(
    files.get('default/acme/acme/release/helmrelease-acme.yaml'),
    '-o',
    'json',
  );
  expect(stderr).toBe('');
  expect(JSON.parse(stdout).spec.values).toEqual(emitted());
  expect(emitted()).toMatchObject({ strings: expect.arrayContaining(['0o755', 'y']), limits: { cpu: null } });
});
