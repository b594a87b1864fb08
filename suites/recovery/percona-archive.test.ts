// pgBackRest and PostgreSQL, with the configuration that Percona's operator makes of our objects.
import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { render } from '../../src/render/render';
import { startGarage } from '../conformance/garage';
import { CLOUD_KEYS, CLOUDS, GKE_IDENTITY } from '../../test/support/clouds';
import { instance } from '../../test/support/documents';
import {
  output,
  PROJECT,
  readTree,
  run,
  stopBeforeCleanup,
  tempFolder,
  writeFiles,
} from '../../test/support/folder';
import { freePort } from '../../test/support/ports';
import { synth } from '../../test/support/synth';
import { database, until, volume } from './support/database';

const BUCKET = 'acme-backups';
const ROLE = { 'eks.amazonaws.com/role-arn': 'arn:aws:iam::000000000000:role/gitlab' };

/** By namespace. All are called acme, so the same folder goes with the same fields. */
const SPECS = {
  usual: { monitoring: { enabled: true } },
  older: { postgres: { version: 16 } },
  moved: { postgres: { archive: { folder: 'rebuilt' } } },
  small: {
    postgres: { storage: { size: '256Mi' }, archive: { folder: 'small' } },
    monitoring: { enabled: true },
  },
  role: { objectStorage: { credentialsSecret: null, region: 'eu-west-1', identity: { annotations: ROLE } } },
  ...Object.fromEntries(
    ['gcskeys', 'gcsidentity', 'azurekeys'].map((cloud) => [cloud, { objectStorage: CLOUDS[cloud] }]),
  ),
};

const fleetOf = (namespace) => {
  const { objectStorage, ...spec } = SPECS[namespace];
  const buckets = { ...objectStorage, bucketPrefix: 'acme' };
  return synth([instance({ ...spec, objectStorage: buckets }, { namespace })]);
};

let garage, made;

beforeAll(async () => {
  const ours = Object.keys(SPECS).flatMap((namespace) =>
    fleetOf(namespace).objects.filter(({ kind }) =>
      ['Namespace', 'ConfigMap', 'PerconaPGCluster'].includes(kind),
    ),
  );
  ours.sort((a, b) => Number(b.kind === 'Namespace') - Number(a.kind === 'Namespace'));
  const upstream = Object.entries(readTree(join(process.env.GITLAB_FLEET_CONTROLLERS, 'crds')));
  const crds = tempFolder(
    Object.fromEntries(upstream.filter(([, text]) => text.includes('pgv2.percona.com'))),
  );
  const command = [
    join(PROJECT, 'suites/conformance/with-apiserver'),
    crds,
    join(__dirname, 'support/percona-operator'),
    join(tempFolder({ 'ours.yaml': ours }), 'ours.yaml'),
  ];
  const onLoopback = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  made = JSON.parse(output('unshare', [...onLoopback, ...command])).items;
  garage = await startGarage();
  garage.create(BUCKET);
});

const madeIn = (namespace, kind) =>
  made.filter((each) => each.kind === kind && each.metadata.namespace === namespace);

const podOf = (namespace) =>
  madeIn(namespace, 'StatefulSet').find(({ metadata }) => metadata.name.includes('-main-')).spec.template
    .spec;

/** The files that the server's pod mounts for pgBackRest. Without `keys`, the login's Secret is missing. */
function mounted(namespace, keys) {
  const { secrets } = render(fleetOf(namespace).members[0].instance);
  const { sources } = podOf(namespace).volumes.find(({ name }) => name === 'pgbackrest-config').projected;
  return Object.fromEntries(
    sources.flatMap(({ configMap, secret }) => {
      const login = secrets.find(({ name, document }) => document && name === secret?.name);
      if (!configMap) return login && keys ? [[login.keys[0], login.document.compose(keys)]] : [];
      const { data } = madeIn(namespace, 'ConfigMap').find(
        ({ metadata }) => metadata.name === configMap.name,
      );
      return configMap.items?.map(({ key, path }) => [path, data[key]]) ?? Object.entries(data);
    }),
  );
}

/** As people save them. Only this Secret names the server. */
const usualKeys = () => ({
  ...garage.keys,
  secretKey: `${garage.keys.secretKey}\n`,
  endpoint: `${garage.endpoint}/`,
  region: '',
});

/** A server's pod. The repository's volume is a folder beside it, in place of a pod of its own. */
function pod(repository = volume()) {
  const folder = volume();
  const env = { PGBACKREST_CONFIG_INCLUDE_PATH: `${folder}/conf.d`, PGBACKREST_LOCK_PATH: `${folder}/lock` };
  const server = database(folder, env);
  const attempt = (...args) => run('pgbackrest', ['--stanza=db', ...args], server.asServer);
  const inFolders = (text) =>
    text
      .replace(/^repo1-host.*\n/gm, '')
      .replace('/pgbackrest/repo1', repository)
      .replace(/\/pgdata\/pg\d+/, server.data)
      .replace(/\/pgdata\b|\/tmp\/postgres\b|\/etc\/pgbackrest\b/g, folder);
  return {
    ...server,
    folder,
    repository,
    attempt,
    pgbackrest: (...args) => output('pgbackrest', ['--stanza=db', ...args], server.asServer),
    mount(namespace, keys) {
      const files = Object.entries(mounted(namespace, keys)).map(([name, text]) => [
        `conf.d/${name}`,
        inFolders(text),
      ]);
      writeFiles(folder, Object.fromEntries(files));
      output('mkdir', ['-p', 'pgbackrest/log'], server.asServer);
      return this;
    },
    boot() {
      server.create();
      server.start({ archive_mode: 'on', archive_command: 'pgbackrest --stanza=db archive-push "%p"' });
      return this;
    },
    /** What the operator runs every ten seconds, until it succeeds. */
    prepare: () => attempt('stanza-create').status === 0 || attempt('stanza-upgrade').status === 0,
  };
}

const contentOf = (folder) =>
  garage
    .s3cmd(['ls', '--recursive', '--list-md5', `s3://${BUCKET}/${folder}/`])
    .split('\n')
    .filter(Boolean);

describe('after the loss of a cluster', () => {
  let archived, rebuilt;

  beforeAll(() => {
    const lost = pod().mount('usual', usualKeys()).boot();
    expect(lost.prepare()).toBe(true);
    lost.sql("CREATE TABLE issues AS SELECT 'before the backup' AS title");
    lost.pgbackrest('backup', '--repo=4', '--type=diff', '--start-fast');
    lost.sql("INSERT INTO issues VALUES ('only in the WAL')");
    lost.pgbackrest('check');
    lost.stop();
    archived = contentOf('postgres');
    rebuilt = pod().mount('usual', usualKeys()).boot();
  });

  test('the archive is in a folder, so the toolbox counts none of it', () => {
    expect(archived.length).toBeGreaterThan(0);
    expect(garage.list(BUCKET).filter((name) => !name.startsWith('postgres/acme-pg-17/'))).toEqual([]);
  });

  test("the operator's info, which names no stanza, signs in too", () => {
    const [{ backup }] = JSON.parse(
      output('pgbackrest', ['info', '--output=json', '--repo=4'], rebuilt.asServer),
    );
    expect(backup.map(({ type }) => type)).toEqual(['full']);
  });

  test('the empty database neither writes into the archive nor prunes it', () => {
    expect([rebuilt.prepare(), rebuilt.prepare()]).toEqual([false, false]);
    expect(rebuilt.attempt('stanza-create').stdout).toContain('do not match the database');
    const segment = rebuilt.fillSegment();
    expect(rebuilt.attempt('archive-push', `${rebuilt.data}/pg_wal/${segment}`).stdout).toContain(
      'do not match repo4 stanza',
    );
    expect(rebuilt.attempt('backup', '--repo=4', '--type=full').stdout).toContain('do not match stanza');
    expect(contentOf('postgres')).toEqual(archived);
  });

  test('it archives once it has a folder of its own', async () => {
    rebuilt.mount('moved', usualKeys());
    // The archiver, which keeps trying, may hold the lock. The operator tries again too.
    let attempt;
    for (let tries = 0; tries < 30 && (attempt = rebuilt.attempt('stanza-create')).status !== 0; tries++) {
      expect(attempt.stdout + attempt.stderr).toContain('unable to acquire lock');
      await setTimeout(1000);
    }
    expect(attempt.status).toBe(0);
    rebuilt.pgbackrest('check', '--archive-timeout=180');
    expect(contentOf('rebuilt').join()).toContain('/archive/db/17-1/');
    expect(contentOf('postgres')).toEqual(archived);
  });

  test('the bucket alone brings the rows back', async () => {
    const recovered = pod().mount('usual', usualKeys());
    recovered.pgbackrest('restore', '--repo=4');
    recovered.start({});
    await until('the recovery ended', () => recovered.sql('SELECT pg_is_in_recovery()') === 'f');
    expect(recovered.sql('SELECT title FROM issues')).toBe('before the backup\nonly in the WAL');
  });

  test('without our safeguard, the operator would hand the archive to an empty database', () => {
    const bare = pod().mount('usual', usualKeys());
    writeFiles(bare.folder, { 'conf.d/safeguards.conf': null });
    expect(bare.boot().prepare()).toBe(true);
    bare.stop();
    expect(contentOf('postgres')).not.toEqual(archived);
  });
});

test('a new folder has the operator prepare the repository again', () => {
  const hashOf = (namespace) => mounted(namespace)['config-hash'];
  expect(new Set(['usual', 'older', 'moved'].map(hashOf)).size).toBe(3);
});

// pg_upgrade gives the data a new system identifier, as initdb does here.
test("after a major upgrade, the volume's repository goes on and the bucket has a new folder", () => {
  garage.s3cmd(['del', '--recursive', `s3://${BUCKET}/postgres/`]);
  const before = pod().mount('older', usualKeys()).boot();
  expect(before.prepare()).toBe(true);
  before.stop();
  const old = contentOf('postgres/acme-pg-16');
  const after = pod(before.repository).mount('older', usualKeys()).boot();
  expect(after.prepare()).toBe(false);
  expect(after.mount('usual', usualKeys()).prepare()).toBe(true);
  after.pgbackrest('check', '--archive-timeout=180');
  after.stop();
  expect(contentOf('postgres/acme-pg-16')).toEqual(old);
});

test('while the bucket refuses, the volume gets the WAL, the queue is bounded, and the metrics say so', async () => {
  const server = pod().mount('small', usualKeys()).boot();
  expect(server.prepare()).toBe(true);
  const port = await freePort();
  const { command } = podOf('small').containers.find(({ name }) => name === 'wal-metrics');
  const exporter = spawn(command[0], [...command.slice(1, -2), server.folder, port], {
    detached: true,
    stdio: 'ignore',
  });
  stopBeforeCleanup(() => process.kill(-exporter.pid));
  const scrape = () => run('curl', ['-s', '--noproxy', '*', `http://127.0.0.1:${port}/metrics`]).stdout;
  const metric = (name) => Number(new RegExp(`^pgbackrest_wal_${name} (\\d+)$`, 'm').exec(scrape())?.[1]);
  const waiting = () =>
    readdirSync(`${server.data}/pg_wal/archive_status`).filter((name) => name.endsWith('.ready'));
  await until('the metrics were served', () => metric('dropped_total') === 0);

  garage.deny(BUCKET);
  const segments = [server.fillSegment(), server.fillSegment()];
  const onVolume = () => output('find', [server.repository, '-type', 'f']);
  await until('the volume had the WAL', () => segments.every((segment) => onVolume().includes(segment)));
  await until('a wait was reported', () => metric('waiting_seconds') > 0);
  expect([waiting().length, metric('dropped_total')]).toEqual([2, 0]);

  // A quarter of 256Mi is four segments.
  for (let more = 0; more < 3; more++) server.fillSegment();
  await until('the queue was dropped', () => waiting().length === 0);
  expect([metric('dropped_total'), metric('waiting_seconds'), metric('dropped_total')]).toEqual([5, 0, 5]);
  server.stop();
  garage.allow(BUCKET);
});

test("the queue is bounded while the login's Secret is missing, too", async () => {
  const server = pod().mount('small');
  server.create();
  server.start({ archive_mode: 'on', archive_command: 'false' });
  const [first] = Array.from({ length: 5 }, server.fillSegment);
  // No network, since without the Secret the server is AWS.
  const push = [
    '--user',
    '--map-current-user',
    '--net',
    'pgbackrest',
    '--stanza=db',
    'archive-push',
    `${server.data}/pg_wal/${first}`,
  ];
  expect(run('unshare', push, server.asServer).status).toBe(0);
  const log = `${server.folder}/pgbackrest/log/db-archive-push-async.log`;
  await until(
    'the drop was logged',
    () => existsSync(log) && readFileSync(log, 'utf8').includes('dropped WAL file'),
  );
});

test.each([
  [
    'role',
    undefined,
    { 's3-key-type': 'web-id', 's3-endpoint': 's3.eu-west-1.amazonaws.com', 's3-bucket': BUCKET },
  ],
  ['gcskeys', CLOUD_KEYS.gcs, { 'gcs-key': '<redacted>', 'gcs-bucket': BUCKET }],
  ['gcsidentity', undefined, { 'gcs-key-type': 'auto', 'gcs-bucket': BUCKET }],
  ['azurekeys', CLOUD_KEYS.azure, { 'azure-key': '<redacted>', 'azure-container': BUCKET }],
])('pgBackRest takes the configuration for %s', (namespace, keys, options) => {
  // It logs every option, and then misses the server, before it turns to any repository.
  const { stdout } = pod().mount(namespace, keys).attempt('stanza-create', '--log-level-console=info');
  expect(stdout).toContain('unable to find primary cluster');
  expect(stdout).not.toContain('invalid');
  for (const [name, value] of Object.entries(options)) expect(stdout).toContain(`--repo4-${name}=${value} `);
});

test('an identity reaches the service accounts of the servers and of the backups', () => {
  const annotated = madeIn('gcsidentity', 'ServiceAccount').map(({ metadata }) => [
    metadata.name,
    metadata.annotations,
  ]);
  expect(Object.fromEntries(annotated)).toMatchObject({
    'acme-pg-instance': GKE_IDENTITY,
    'acme-pg-pgbackrest': GKE_IDENTITY,
  });
});
