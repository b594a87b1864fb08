// Barman and PostgreSQL. The plugin does not run: its commands are put together here from our objects, as it would.
import { join } from 'node:path';
import { startGarage } from '../conformance/garage';
import { run, tempFolder, writeFiles } from '../../test/support/folder';
import { synthOne } from '../../test/support/synth';
import { database, volume } from './support/database';

const BUCKET = 'acme-backups';
const MARKER = '.check-empty-wal-archive';

let garage;

/** A new Cluster's primary, with its sidecar. */
function cluster(archive) {
  const objectStorage = { endpoint: garage.endpoint, region: 'us-east-1' };
  const { one, all } = synthOne({ postgres: { operator: 'cloudnative-pg', archive }, objectStorage });
  const { plugins, projectedVolumeTemplate } = one('Cluster').spec;
  const { configuration, instanceSidecarConfiguration } = one('ObjectStore').spec;
  const projected = tempFolder();
  for (const { configMap } of projectedVolumeTemplate?.sources ?? []) {
    const { data } = all('ConfigMap').find(({ metadata }) => metadata.name === configMap.name);
    writeFiles(projected, Object.fromEntries(configMap.items.map(({ key, path }) => [path, data[key]])));
  }
  const server = database(volume());
  server.create();
  writeFiles(server.data, { [MARKER]: '' });
  // As on a replica, which takes the backups, none waits for its WAL to be archived.
  server.start({});
  const env = {
    ...server.asServer.env,
    ...Object.fromEntries(
      instanceSidecarConfiguration.env.map(({ name, value }) => [
        name,
        value.replace('/projected', projected),
      ]),
    ),
    AWS_ACCESS_KEY_ID: garage.keys.accessKey,
    AWS_SECRET_ACCESS_KEY: garage.keys.secretKey,
    FIRST_WAL_SECONDS: '0',
  };
  const place = [
    '--endpoint-url',
    configuration.endpointURL,
    configuration.destinationPath,
    plugins[0].parameters.serverName,
  ];
  const barman = (command, ...args) => run(`barman-cloud-${command}`, [...place, ...args], { env });
  return {
    /** The plugin checks the folder while the marker is there, and the operator removes that after a success. */
    archiveWal() {
      if (barman('check-wal-archive').status !== 0) return false;
      expect(barman('wal-archive', join(server.data, 'pg_wal', server.fillSegment())).status).toBe(0);
      writeFiles(server.data, { [MARKER]: null });
      return true;
    },
    backUp: () => barman('backup', '--user', 'postgres', '--gzip', '--immediate-checkpoint'),
    // A window of days would take days to pass.
    prune: () => barman('backup-delete', '--retention-policy', 'REDUNDANCY 1'),
  };
}

const backupsIn = (folder) =>
  garage.list(BUCKET).filter((name) => name.startsWith(folder) && name.endsWith('backup.info'));

let archived;

beforeAll(async () => {
  garage = await startGarage();
  garage.create(BUCKET);
  const lost = cluster({});
  expect([lost.archiveWal(), lost.backUp().status, lost.backUp().status]).toEqual([true, 0, 0]);
  archived = garage.list(BUCKET);
  expect(backupsIn('postgres/')).toHaveLength(2);
});

test("a rebuilt, empty database neither writes into the lost one's archive nor prunes it, and says what to do", () => {
  const rebuilt = cluster({});
  expect(rebuilt.archiveWal()).toBe(false);
  for (const refused of [rebuilt.backUp(), rebuilt.prune()])
    expect(refused).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('set postgres.archive.folder'),
    });
  expect(garage.list(BUCKET)).toEqual(archived);
});

test('in a folder of its own it backs up and prunes', () => {
  const rebuilt = cluster({ folder: 'rebuilt' });
  expect([rebuilt.archiveWal(), rebuilt.backUp().status, rebuilt.prune().status]).toEqual([true, 0, 0]);
  expect(backupsIn('rebuilt/')).toHaveLength(1);
});

test("unprotected, it would push out every one of the lost database's backups", () => {
  const real = backupsIn('postgres/');
  const rebuilt = cluster({ protect: false });
  expect([rebuilt.archiveWal(), rebuilt.backUp().status, rebuilt.prune().status]).toEqual([false, 0, 0]);
  expect(backupsIn('postgres/').filter((name) => real.includes(name))).toEqual([]);
});
