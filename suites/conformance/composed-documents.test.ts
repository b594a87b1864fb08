import { parse } from 'yaml';
import { CLOUD_KEYS, CLOUDS } from '../../test/support/clouds';
import { output, tempFolder } from '../../test/support/folder';
import { synthOne } from '../../test/support/synth';
import { readWithS3cmd } from './s3cmd';

/** Evaluates the ExternalSecrets' templates with Helm, which has the same language and functions. */
function evaluated(objectStorage, secret) {
  const { all } = synthOne({ domains: { registry: 'registry.example.com' }, objectStorage });
  const templates = Object.fromEntries(
    all('ExternalSecret')
      .filter(({ spec }) => spec.target.template?.data)
      .map(({ metadata, spec }) => [
        metadata.name.replace('acme-gitlab-', ''),
        Object.values(spec.target.template.data)[0],
      ]),
  );
  const chart = tempFolder({
    'Chart.yaml': { apiVersion: 'v2', name: 'compose', version: '1.0.0' },
    'values.yaml': JSON.stringify({ templates, secret }),
    'templates/out.yaml': `{{ range $name, $text := .Values.templates }}
{{ $name }}: {{ tpl $text $.Values.secret | b64enc }}
{{ end }}`,
  });
  return Object.fromEntries(
    Object.entries(parse(output('helm', ['template', chart]))).map(([name, encoded]) => [
      name,
      Buffer.from(encoded, 'base64').toString(),
    ]),
  );
}

function compose(objectStorage, secret) {
  const text = evaluated(objectStorage, secret);
  return {
    rails: parse(text['object-storage']),
    registry: parse(text['registry-storage']).s3,
    s3cmd: readWithS3cmd(text.s3cmd),
  };
}

const KEYS = { accessKey: 'AKIA', secretKey: 'secret' };

test.each([
  `a"b'c`,
  '"quoted"',
  'a: b #c',
  '#first',
  '100%(bucket)s',
  'back\\slash\\n',
  '{{ .x }}${y}$0',
  '<&>',
  '012345',
  'true',
  'grüße',
])('the credential %s arrives intact in all three documents', (credential) => {
  const { rails, registry, s3cmd } = compose({}, { accessKey: credential, secretKey: `${credential}\n` });
  expect([
    rails.aws_access_key_id,
    rails.aws_secret_access_key,
    registry.accesskey,
    registry.secretkey,
    s3cmd.access_key,
    s3cmd.secret_key,
  ]).toEqual(Array(6).fill(credential));
});

const endpoint = 'http://minio.example.com:9000';

test.each([
  ['stated inline', { endpoint, region: 'local' }, KEYS],
  [
    'read from the Secret',
    { bucketPrefix: null },
    { ...KEYS, endpoint, region: 'local', 'bucket.registry': 'acme-registry' },
  ],
])('MinIO %s has the right host, port, scheme and path style', (_, objectStorage, secret) => {
  expect(compose(objectStorage, secret)).toMatchObject({
    rails: { provider: 'AWS', endpoint, region: 'local', path_style: true },
    registry: {
      bucket: 'acme-registry',
      regionendpoint: endpoint,
      region: 'local',
      secure: false,
      pathstyle: true,
    },
    s3cmd: {
      host_base: 'minio.example.com:9000',
      host_bucket: 'minio.example.com:9000',
      use_https: 'False',
      bucket_location: 'local',
    },
  });
});

test('without path style the bucket goes into the host name', () => {
  expect(compose({ pathStyle: false }, { ...KEYS, endpoint: 'https://s3.example.com/' })).toMatchObject({
    rails: { path_style: false, region: 'us-east-1' },
    registry: { pathstyle: false, secure: true },
    s3cmd: { host_base: 's3.example.com', host_bucket: '%(bucket)s.s3.example.com', use_https: 'True' },
  });
});

test('with no endpoint anywhere, all three go to AWS', () => {
  const { rails, registry, s3cmd } = compose({ region: 'eu-west-1' }, KEYS);
  expect([rails.endpoint, registry.regionendpoint, s3cmd.host_base]).toEqual([
    undefined,
    undefined,
    's3.amazonaws.com',
  ]);
});

test('a Google key file arrives whole in all three documents', () => {
  const text = evaluated(CLOUDS.gcskeys, CLOUD_KEYS.gcs);
  const file = JSON.parse(CLOUD_KEYS.gcs.serviceAccountKey);
  expect(JSON.parse(parse(text['object-storage']).google_json_key_string)).toEqual(file);
  expect(parse(text['registry-storage'])).toEqual({ gcs: { bucket: 'acme-registry', credentials: file } });
  expect(JSON.parse(text['backup-storage'])).toEqual(file);
});

test('a Google key that is not JSON gives no document', () => {
  expect(() => evaluated(CLOUDS.gcskeys, { serviceAccountKey: 'eyJ0eXBlIjoi' })).toThrow('mustFromJson');
});

test("an Azure account, its key and the registry's container come from the Secret", () => {
  const secret = { ...CLOUD_KEYS.azure, accountName: '012345', 'bucket.registry': 'images' };
  const text = evaluated({ ...CLOUDS.azurekeys, bucketPrefix: null }, secret);
  const key = secret.accountKey.trim();
  for (const name of ['object-storage', 'backup-storage'])
    expect(parse(text[name])).toMatchObject({
      azure_storage_account_name: '012345',
      azure_storage_access_key: key,
    });
  expect(parse(text['registry-storage'])).toEqual({
    azure_v2: { accountname: '012345', accountkey: key, container: 'images' },
  });
});

test.each([
  [{ endpoint: 'http://minio:9000\n' }, 'us-east-1', 'http://minio:9000'],
  [{ endpoint: '', region: 'eu-west-1' }, 'eu-west-1', 's3.eu-west-1.amazonaws.com'],
])("the login of PostgreSQL's archive takes its server from %j", (server, region, endpoint) => {
  const text = evaluated({}, { accessKey: 'id\n', secretKey: 'a/b+c\n', ...server })['acme-pg-archive'];
  const lines = `repo4-s3-key=id\nrepo4-s3-key-secret=a/b+c\nrepo4-s3-region=${region}\nrepo4-s3-endpoint=${endpoint}\n`;
  expect(text).toBe(`[db]\n${lines}[global:info]\n${lines}`);
});
