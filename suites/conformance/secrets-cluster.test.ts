import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { isObjectFile } from '../../src/render/output/tree';
import { AWKWARD_STRINGS } from '../../test/support/awkward';
import { instance } from '../../test/support/documents';
import { output, readTree, tempFolder } from '../../test/support/folder';
import { synth } from '../../test/support/synth';
import { createNamespacesOf, dryRun, kubectl, parseStream } from './cluster';
import { readWithS3cmd } from './s3cmd';
import {
  CANARY,
  filesWithCanary,
  seal,
  sealingFleet,
  secret,
  sops,
  valuesOf,
  watched,
  WITH_KEY,
  WITHOUT_KEY,
} from './sealing';

const accessKey = `"${CANARY}'s: #\\n{{ .x }}\${y}"`;
const secretKey = `${CANARY} 100%(bucket)s=grüße/+;`;
const AWKWARD = Object.fromEntries(AWKWARD_STRINGS.map((text, index) => [`awkward${index}`, text]));
const BINARY = Buffer.from([0, 255, 128, 10]).toString('base64');

const GIVEN = [
  secret('sealed-s3', { accessKey, secretKey: `${secretKey}\n`, endpoint: 'http://minio.example.com:9000' }),
  {
    ...secret('pg', { password: secretKey, host: 'db.example.com', port: 5432, ...AWKWARD }),
    data: { binary: BINARY },
  },
  secret('oidc', { provider: `name: openid_connect\nargs: {client_options: {secret: ${CANARY}}}\n` }),
  secret('corp', { 'ca.crt': AWKWARD_STRINGS.at(-1) }),
  secret('host-keys', { ssh_host_ed25519_key: `${CANARY}\n` }),
  { ...secret('tls', { 'tls.crt': 'certificate', 'tls.key': CANARY }), type: 'kubernetes.io/tls' },
];

const root = sealingFleet({
  'instances/sealed.yaml': instance(
    {
      domains: { registry: 'registry.example.com' },
      postgres: { managed: false, credentialsSecret: 'pg' },
      sso: [{ name: 'openid_connect', secret: 'oidc' }],
      customCAs: [{ secret: 'corp' }],
      ingress: { tlsSecret: 'tls' },
      secrets: { provider: 'sops', hostKeysSecret: 'host-keys' },
    },
    { name: 'sealed' },
  ),
});
const home = join(root, 'dist/default/sealed/sealed');
const scratch = tempFolder();
let live;

beforeAll(() => {
  expect(seal(root, GIVEN, [], { ...WITHOUT_KEY, TMPDIR: scratch })).toMatchObject({ status: 0, stderr: '' });
  const withoutSops = { ...WITHOUT_KEY, PATH: dirname(process.execPath) };
  expect(watched(root, ['synth'], { env: withoutSops })).toMatchObject({ status: 0, stderr: '' });

  // As Flux does: build with kustomize, then decrypt each object as JSON without checking its MAC.
  const decrypted = parseStream(output('kustomize', ['build', join(home, 'secrets')])).map((object) =>
    sops(
      ['decrypt', '--ignore-mac', '--input-type', 'json', '--output-type', 'json'],
      JSON.stringify(object),
    ),
  );
  createNamespacesOf(decrypted[0]);
  // Client-side, since server-side apply reads kubectl's JSON as YAML and mangles two of the awkward characters.
  kubectl(['create', '--validate=strict', '-f', '-'], decrypted.join('\n'));
  const { items } = JSON.parse(kubectl(['-n', 'sealed', 'get', 'secrets', '-o', 'json']));
  live = Object.fromEntries(items.map((item) => [item.metadata.name, item]));
});

test('every value reaches the API server byte for byte', () => {
  for (const { metadata, stringData } of GIVEN) {
    const expected = Object.entries(stringData).map(([key, value]) => [key, String(value)]);
    expect(valuesOf(live[metadata.name])).toMatchObject(Object.fromEntries(expected));
  }
  expect(live.pg.data.binary).toBe(BINARY);
  expect(live.tls.type).toBe('kubernetes.io/tls');
  expect(valuesOf(live['sealed-redis-auth']).password).toMatch(/^[a-z\d]{64}$/);
});

test('Helm and s3cmd read the credentials back from the three documents', () => {
  const text = (name) => Object.values(valuesOf(live[`sealed-gitlab-${name}`]))[0];
  const readWithHelm = (values) => {
    const chart = tempFolder({
      'Chart.yaml': { apiVersion: 'v2', name: 'read', version: '1.0.0' },
      'values.yaml': values,
      'templates/out.yaml': '{{ toJson .Values }}',
    });
    return parse(output('helm', ['template', chart]));
  };
  const endpoint = 'http://minio.example.com:9000';
  expect(readWithHelm(text('object-storage'))).toEqual({
    provider: 'AWS',
    region: 'us-east-1',
    aws_access_key_id: accessKey,
    aws_secret_access_key: secretKey,
    endpoint,
    path_style: true,
  });
  expect(readWithHelm(text('registry-storage')).s3).toMatchObject({
    bucket: 'sealed-registry',
    accesskey: accessKey,
    secretkey: secretKey,
    regionendpoint: endpoint,
    secure: false,
  });
  expect(readWithS3cmd(text('s3cmd'))).toMatchObject({
    access_key: accessKey,
    secret_key: secretKey,
    host_base: 'minio.example.com:9000',
    use_https: 'False',
  });
});

test('the patch puts our metadata on every Secret', () => {
  expect(Object.keys(live)).toHaveLength(GIVEN.length + 4);
  for (const { metadata } of Object.values(live)) {
    expect(metadata.labels).toEqual({ 'app.kubernetes.io/managed-by': 'gitlab-fleet' });
    expect(metadata.annotations).toMatchObject({ 'kustomize.toolkit.fluxcd.io/prune': 'disabled' });
  }
});

test('each file in dist/ passes the MAC check of sops', () => {
  const files = Object.keys(readTree(join(home, 'secrets'))).filter(isObjectFile);
  const names = files.map((file) => parse(sops(['decrypt', join(home, 'secrets', file)])).metadata.name);
  expect(names.sort()).toEqual(Object.keys(live).sort());
});

test('Flux builds the layer, and the API server keeps the decryption of its Kustomization', () => {
  const file = join(home, 'kustomization-sealed.secrets.yaml');
  const { spec } = JSON.parse(dryRun(readFileSync(file, 'utf8'), '-o', 'json').stdout);
  expect(spec.decryption).toEqual({ provider: 'sops', secretRef: { name: 'sops-age' } });
  const args = [
    'build',
    'kustomization',
    'sealed.secrets',
    '--path',
    spec.path,
    '--kustomization-file',
    file,
    '--dry-run',
  ];
  expect(parseStream(output('flux', args, { cwd: root }))).toHaveLength(Object.keys(live).length);
});

test('what kubectl prints of the live Secrets seals to the same bytes', () => {
  const before = readTree(root);
  const result = seal(root, kubectl(['-n', 'sealed', 'get', 'secrets', '-o', 'yaml']), [], WITH_KEY);
  expect(result).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Nothing changed\.\n\nThe Rails keys or SSH host keys are not sealed/),
  });
  expect(readTree(root)).toEqual(before);
});

test('the canary is in no file, and no command prints it', () => {
  for (const args of [
    ['secrets', 'list'],
    ['secrets', 'list', '--skeleton'],
    ['explain', 'sealed'],
    ['diff'],
    ['check'],
  ])
    expect(watched(root, args).status).toBe(0);
  expect([root, scratch].flatMap(filesWithCanary)).toEqual([]);
});

test('the API server accepts the objects for identity, own keys and copies to a store', () => {
  const store = { name: 'vault', keyPrefix: '{name}/' };
  const { files } = synth([
    instance({ secrets: { store, copyToStore: true } }, { name: 'copied' }),
    instance({ secrets: { store, railsSecret: 'rails', hostKeysSecret: 'host-keys' } }, { name: 'restored' }),
    instance(
      { objectStorage: { credentialsSecret: null, identity: {}, region: 'eu-west-1' } },
      { name: 'keyless' },
    ),
  ]);
  const texts = [...files].filter(([path]) => isObjectFile(path)).map(([, text]) => text);
  const { status, stdout, stderr } = dryRun(texts.join('---\n'));
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toContain('pushsecret.external-secrets.io/copied-rails-secret');
  expect(stdout).toContain('secret/keyless-gitlab-s3cmd');
});
