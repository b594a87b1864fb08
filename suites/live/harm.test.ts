// Changes that the guard blocks are accepted in one pull request, and each does the harm that its finding names.
import { get, list } from './support/api';
import { LiveFleet } from './support/fleet';
import { fails, flux, releaseOf } from './support/flux';
import { bare, install } from './support/instances';
import { eventually } from './support/programs';
import { railsKeysOf, stateOf, workloadsOf } from './support/state';
import { putInVault } from './support/vault';

const fleet = new LiveFleet(flux());

const gitalyPersistence = (persistence) => ({ helm: { values: { gitlab: { gitaly: { persistence } } } } });

const BUNDLED_POSTGRES = {
  postgres: { managed: false, custom: true },
  helm: { values: { postgresql: { install: true } } },
};

/** By the rule that must block it: an instance, and the change to it. */
const CHANGES = {
  'gitaly-mount': [bare('hidden'), gitalyPersistence({ subPath: 'repos' })],
  'gitaly-claim': [bare('refused'), gitalyPersistence({ accessMode: 'ReadWriteMany' })],
  'release-name': [bare('renamed'), { helm: { releaseName: 'gitlab' } }],
  'rails-keys': [
    bare('rekeyed', { secrets: { store: { name: 'vault', keyPrefix: 'gitlab/{name}/' } } }),
    { secrets: { railsSecret: 'rekeyed-rails-secret' } },
  ],
  'postgres-address': [
    bare('unbundled', BUNDLED_POSTGRES),
    {
      helm: {
        values: {
          postgresql: { install: false },
          global: { psql: { host: 'db.example.com', password: { secret: 'unbundled-postgresql-password' } } },
        },
      },
    },
  ],
  removed: [bare('deleted'), null],
};

const documents = Object.values(CHANGES).map(([document]) => document);
const names = documents.map(({ metadata }) => metadata.name);
const before = {};

async function repositoriesOf(pod) {
  const { containers, volumes } = (await get('pods', pod)).spec;
  const { name, subPath } = containers[0].volumeMounts.find(
    ({ mountPath }) => mountPath === '/home/git/repositories',
  );
  return { claim: volumes.find((volume) => volume.name === name).persistentVolumeClaim.claimName, subPath };
}

test('the guard blocks each change by the rule that names its harm', async () => {
  await install(fleet, ...documents);
  await fleet.settled(names);
  for (const name of names) before[name] = await stateOf(name);
  expect(await repositoriesOf('hidden/hidden-gitaly-0')).toEqual({ claim: 'repo-data-hidden-gitaly-0' });
  expect(await get('statefulsets', 'unbundled/unbundled-postgresql')).toBeDefined();

  await putInVault('gitlab/rekeyed/rekeyed-rails-secret', {
    'secrets.yml': 'production: {db_key_base: other}',
  });
  for (const [{ metadata }, change] of Object.values(CHANGES)) fleet.edit(metadata.name, change);
  await fleet.merge({ blockedBy: Object.keys(CHANGES) });
});

test('a subPath hides every repository', () =>
  eventually(async () =>
    expect(await repositoriesOf('hidden/hidden-gitaly-0')).toEqual({
      claim: 'repo-data-hidden-gitaly-0',
      subPath: 'repos',
    }),
  ));

test('another access mode is refused, and the release stays failed', () =>
  fails(() => releaseOf('refused'), /StatefulSet.*refused-gitaly.*(Forbidden|immutable)/));

test('another release name starts an empty Gitaly with new Rails keys', async () => {
  await fleet.settled('renamed');
  expect(await workloadsOf('renamed')).toEqual([]);
  expect(await repositoriesOf('renamed/gitlab-gitaly-0')).toEqual({ claim: 'repo-data-gitlab-gitaly-0' });
  const { db_key_base: key } = await railsKeysOf('renamed', 'gitlab');
  expect(key).not.toBe(before.renamed.railsKeys.db_key_base);
});

test("the store's Rails keys overwrite those in use", () =>
  eventually(async () => expect(await railsKeysOf('rekeyed')).toMatchObject({ db_key_base: 'other' })));

test('the bundled database goes', async () => {
  await fleet.settled('unbundled');
  await eventually(async () =>
    expect(await list('pods', 'unbundled', { labelSelector: 'app.kubernetes.io/name=postgresql' })).toEqual(
      [],
    ),
  );
  expect(await get('statefulsets', 'unbundled/unbundled-postgresql')).toBeUndefined();
});

test('deleting an instance uninstalls its GitLab, and leaves its volume and keys', async () => {
  await eventually(async () => expect(await workloadsOf('deleted')).toEqual([]));
  expect(await stateOf('deleted')).toEqual(before.deleted);
});
