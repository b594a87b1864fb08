import { merge } from '../../src/model/json';
import { blocks } from '../../src/review/guard/verdict';
import { compareOne, values } from './compare';

const FILE = { helm: { valuesFrom: [{ kind: 'ConfigMap', name: 'more' }] } };
const fromSecret = (targetPath: string) => ({
  helm: { valuesFrom: [{ kind: 'Secret', name: 'wiring', valuesKey: 'value', targetPath }] },
});
const custom = (role: string, content: object = {}) => ({
  [role]: {
    ...(role === 'objectStorage' ? { credentialsSecret: null, bucketPrefix: null } : { managed: null }),
    custom: true,
  },
  ...values(content),
});
const all = (...specs: unknown[]) => specs.reduce((lower, higher) => merge(lower, higher));
const blocking = (before: unknown, after: unknown): string[] =>
  compareOne(before, after)
    .risks.filter(blocks)
    .map(({ rule }) => rule);

describe.each([
  ['postgres', 'postgresql', 'psql'],
  ['redis', 'redis', 'redis'],
])('%s', (role, subchart, key) => {
  const bundled = custom(role, { [subchart]: { install: true } });
  const outside = custom(role, { global: { [key]: { host: 'data.example.com' } } });

  test.each([
    ['the bundled server to a host, beside a file', all(bundled, FILE), all(outside, FILE)],
    ['the same, with the server left installed', all(bundled, FILE), all(bundled, outside, FILE)],
    ['a host to the bundled server, beside a file', all(outside, FILE), all(bundled, FILE)],
    ['the bundled server to a host in a Secret', bundled, all(bundled, fromSecret(`global.${key}.host`))],
    ["a file's server to a host", all(custom(role), FILE), all(outside, FILE)],
    ["a file's server to the bundled one", all(custom(role), FILE), bundled],
  ])('going from %s blocks', (_move, before, after) => {
    expect(blocking(before, after)).toEqual([`${role}-address`]);
  });

  test('a file that comes or goes beside a server that stays does not block', () => {
    for (const spec of [bundled, outside])
      expect([...blocking(spec, all(spec, FILE)), ...blocking(all(spec, FILE), spec)]).toEqual([]);
  });
});

test.each([
  ['a bucket', { global: { appConfig: { lfs: { bucket: 'large' } } } }],
  ['the connection', { global: { appConfig: { object_store: { connection: { secret: 'new' } } } } }],
  ["Gitaly's storages", { global: { gitaly: { internal: { names: ['default'] } } } }],
  ['the Rails Secret', { global: { railsSecrets: { secret: 'acme-rails-secret' } } }],
])('%s, stated inline where a file may have set it, blocks either way', (_what, content) => {
  const inFile = all(custom('objectStorage'), FILE);
  expect(blocking(inFile, all(inFile, values(content)))).toEqual(['values-file-override']);
  expect(blocking(all(inFile, values(content)), inFile)).toEqual(['values-file-override']);
});

test('a value that places no data may be stated beside a file', () => {
  expect(blocking(FILE, all(FILE, values({ global: { time_zone: 'UTC' } })))).toEqual([]);
});

describe('the bundled MinIO', () => {
  const minio = custom('objectStorage', { global: { minio: { enabled: true } } });
  const connected = values({ global: { appConfig: { object_store: { connection: { secret: 's3' } } } } });

  test.each([{}, FILE])('is not left for a connection unnoticed, with %j', (more) => {
    expect(blocking(all(minio, more), all(minio, more, connected))).toContain('storage-connection');
  });

  test('is not removed unnoticed beside a file', () => {
    expect(blocking(all(minio, FILE), all(custom('objectStorage'), FILE))).toContain('minio-removed');
  });
});

test("Gitaly's volume is not left for a host in a Secret", () => {
  expect(blocking({}, fromSecret('global.gitaly.host'))).toContain('gitaly-storages');
});
