import { parse, parseAllDocuments } from 'yaml';
import { render } from '../../src/render/render';
import { accountOf } from '../../src/render/secrets/account';
import { instance } from '../support/documents';
import { cli, tempFleet } from '../support/folder';
import { shaped } from '../support/shapes';
import { synth } from '../support/synth';

const account = (document) =>
  Object.fromEntries(
    accountOf(render(synth([document]).members[0].instance)).map((entry) => [entry.name, entry]),
  );
const namesWhere = (entries, holds) =>
  Object.values(entries)
    .filter(holds)
    .map(({ name }) => name);

test('names each maker', () => {
  expect(account(shaped('ha', 'acme'))).toMatchObject({
    'acme-s3': {
      madeBy: 'user',
      keys: ['accessKey', 'secretKey'],
      source: 'ClusterSecretStore vault: acme/acme-s3',
    },
    'acme-gitlab-s3cmd': { madeBy: 'fleet', keys: ['config'], usedBy: 'backup and restore' },
    'acme-pg-pguser-gitlab': { madeBy: 'operator', keys: ['password'] },
    'acme-search-es-elastic-user': { madeBy: 'operator', keys: ['elastic'] },
    'acme-gitlab-kas-secret': { madeBy: 'chart', keys: ['kas_shared_secret'] },
  });
});

test('includes the keys that Flux reads for values', () => {
  expect(account(shaped('operator', 'acme'))).toMatchObject({
    pg: { keys: ['host', 'password', 'port'] },
    'acme-s3': {
      keys: expect.arrayContaining(['bucket.lfs', 'bucket.registry']),
      optionalKeys: ['endpoint', 'region'],
    },
  });
});

test.each([
  [{}, 'chart', ['acme-rails-secret', 'acme-gitlab-shell-host-keys']],
  [{ helm: { releaseName: 'git' } }, 'chart', ['git-rails-secret', 'git-gitlab-shell-host-keys']],
  [{ secrets: { railsSecret: 'rails', hostKeysSecret: 'ssh' } }, 'user', ['rails', 'ssh']],
  [
    { helm: { values: { 'shared-secrets': { enabled: false } } } },
    'user',
    ['acme-rails-secret', 'acme-gitlab-shell-host-keys'],
  ],
])('marks the two that backups leave out, with %j', (spec, maker, names) => {
  const entries = account(instance(spec));
  expect(namesWhere(entries, ({ notInBackups }) => notInBackups)).toEqual(names);
  expect(names.map((name) => entries[name].madeBy)).toEqual([maker, maker]);
});

test('finds the Secrets that only helm.values and helm.valuesFrom name', () => {
  const values = {
    global: {
      image: { pullSecrets: [{ name: 'pull' }] },
      extraEnvFrom: { A: { secretKeyRef: { name: 'env', key: 'a' } } },
      appConfig: { ldap: { servers: { main: { password: { secret: 'ldap', key: 'bind' } } } } },
    },
  };
  const entries = account(instance({ helm: { values, valuesFrom: [{ kind: 'Secret', name: 'more' }] } }));
  expect(entries).toMatchObject({
    pull: { madeBy: 'user' },
    env: { keys: ['a'] },
    ldap: { keys: ['bind'], usedBy: 'global.appConfig.ldap.servers.main.password' },
    more: { keys: ['values.yaml'] },
  });
});

describe('the command', () => {
  const root = tempFleet({
    'instances/all.yaml': [
      instance({ secrets: { provider: 'sops' } }),
      instance(
        { secrets: { provider: 'existing' }, objectStorage: { region: 'eu-west-1' } },
        { name: 'own' },
      ),
    ],
  });
  const list = (...args) => cli(root, ['secrets', 'list', ...args]).stdout;

  test('works before anything is sealed', () => {
    const text = list('acme');
    expect(text).toMatch(
      /^acme-s3 +you +secrets\/default\/acme\/acme-s3.yaml +object storage +accessKey secretKey \[endpoint]/m,
    );
    expect(text).toMatch(/^acme-rails-secret \* +the chart/m);
    expect(JSON.parse(list('--format', 'json'))).toMatchObject([
      {
        name: 'acme',
        provider: 'sops',
        secrets: expect.arrayContaining([expect.objectContaining({ name: 'acme-s3' })]),
      },
      { name: 'own', provider: 'existing' },
    ]);
  });

  test('prints a skeleton, which under existing has the shape of each document', () => {
    const secrets = parseAllDocuments(list('--skeleton')).map((document) => document.toJS());
    const byName = Object.fromEntries(secrets.map(({ metadata, stringData }) => [metadata.name, stringData]));
    expect(Object.keys(byName)).toEqual([
      'acme-s3',
      'own-pg-archive',
      'own-redis-auth',
      'own-gitlab-object-storage',
      'own-gitlab-s3cmd',
    ]);
    expect(byName['acme-s3']).toEqual({ accessKey: '', secretKey: '', endpoint: '', region: '' });
    expect(parse(byName['own-gitlab-object-storage'].connection)).toEqual({
      provider: 'AWS',
      region: 'eu-west-1',
      aws_access_key_id: '<accessKey>',
      aws_secret_access_key: '<secretKey>',
    });
  });
});
