import { planned, stepOf } from '../../test/plans/support';
import { asText } from '../../test/support/documents';
import { SHAPES } from '../../test/support/shapes';
import { synthOne } from '../../test/support/synth';
import { remove, retire } from './lifecycles/retire';
import { apply, get, kubectl, list, namespace, secretAt } from './support/api';
import { standInForPrimary, startOperator } from './support/cloudnative-pg';
import { LiveFleet } from './support/fleet';
import { flux } from './support/flux';
import { install, small } from './support/instances';
import { follow } from './support/plans';
import { eventually, exec } from './support/programs';

const fleet = new LiveFleet(flux({ lockdown: true }));

beforeAll(() => startOperator(fleet.cluster.daemons));

const CLUSTER = 'works/works-cnpg';
const paste = ({ commands }) =>
  exec('bash', ['-eo', 'pipefail', '-c', commands.join('\n')], { env: { NEW_IMAGE: 'example.com/pg:17.1' } });

describe("the operator's webhooks", () => {
  const objectsOf = (spec) =>
    synthOne(spec).objects.filter(({ apiVersion }) => apiVersion === 'postgresql.cnpg.io/v1');
  const admitted = async (objects) =>
    JSON.parse(
      await exec('kubectl', ['create', '--dry-run=server', '-o', 'json', '-f', '-'], {
        input: asText(objects),
      }),
    );
  const HA = SHAPES.cnpg();

  beforeAll(async () => {
    await apply(namespace('acme'));
    await eventually(() => admitted(objectsOf(HA)[0]));
  });

  test('take our objects, and rewrite nothing that a sync tool would then find changed', async () => {
    const objects = objectsOf(HA);
    expect(objects.map(({ kind }) => kind).sort()).toEqual(['Cluster', 'Pooler', 'ScheduledBackup']);
    for (const object of objects) expect(await admitted(object)).toMatchObject(object);
  });

  test('would refuse a setting that the operator keeps for itself', async () => {
    const cluster = objectsOf(HA).find(({ kind }) => kind === 'Cluster');
    cluster.spec.postgresql.parameters.archive_command = 'true';
    await expect(admitted(cluster)).rejects.toThrow(/archive_command.*fixed configuration parameter/);
  });

  test("take the upgrade's patch of an archived Cluster with an image of the user's", async () => {
    const of = planned({
      version: '18.11',
      postgres: { ...HA.postgres, version: 16, image: 'example.com/pg:16.9' },
    });
    await apply(of.fleet.one('Cluster'));
    await paste({ commands: stepOf(of.upgrade(), 'Run the upgrade').commands.slice(0, 1) });
    expect((await get('clusters', 'acme/acme-cnpg')).spec).toMatchObject({
      imageName: 'example.com/pg:17.1',
      plugins: [{ isWALArchiver: true, parameters: { serverName: 'acme-cnpg-17' } }],
    });
    await paste({ commands: stepOf(of.upgrade(), 'Take a base backup').commands.slice(0, 1) });
    await kubectl('-n', 'acme', 'delete', 'clusters.postgresql.cnpg.io,backups.postgresql.cnpg.io', '--all');
  });
});

describe('an instance under a locked-down Flux', () => {
  const planStep = async (title, ...args) =>
    stepOf(JSON.parse(await fleet.cli(['plan', ...args, '--format', 'json']))[0], title);
  const stateOf = async () => ({
    cluster: (await get('clusters', CLUSTER)).metadata.uid,
    volumes: (await list('persistentvolumeclaims', 'works', { labelSelector: 'cnpg.io/cluster' })).map(
      ({ metadata }) => [metadata.name, metadata.uid, metadata.deletionTimestamp],
    ),
    password: (await secretAt(`${CLUSTER}-app`)).password,
  });
  let known, primary;

  afterAll(() => primary?.close());

  test('installs, and names the Services and the Secret that the operator made', async () => {
    // The plugin is a program of its own, without which the operator does nothing for a Cluster that archives.
    const postgres = {
      operator: 'cloudnative-pg',
      version: 16,
      pgbouncer: true,
      archive: { enabled: false },
    };
    const redis = { managed: false, host: 'redis.example.com', credentialsSecret: 'works-redis' };
    const secrets = { store: { name: 'vault', keyPrefix: 'gitlab/{name}/' } };
    await install(fleet, small('works', { postgres, redis, secrets, monitoring: { enabled: true } }));
    primary = await standInForPrimary(CLUSTER);
    await fleet.settled('works');

    const login = await secretAt(`${CLUSTER}-app`);
    const hosts = { webservice: 'works-cnpg-pooler', migrations: login.host, toolbox: login.host };
    for (const [component, host] of Object.entries(hosts)) {
      const config = (await get('configmaps', `works/works-${component}`)).data['database.yml.erb'];
      for (const line of [
        `host: "${host}.works.svc"`,
        `port: ${login.port}`,
        `username: ${login.user}`,
        `database: ${login.dbname}`,
      ])
        expect(config).toContain(line);
      expect((await get('services', `works/${host}`)).spec.ports).toMatchObject([{ port: 5432 }]);
    }
    known = await stateOf();
    expect(known.volumes.map(([name]) => name)).toEqual(['works-cnpg-1']);
  });

  test("the monitor finds the server's port, and not the pooler's", async () => {
    const { spec } = JSON.parse(
      await kubectl('-n', 'works', 'get', 'podmonitor', 'works-cnpg', '-o', 'json'),
    );
    const labelSelector = Object.entries(spec.selector.matchLabels).map((pair) => pair.join('='));
    const pods = await list('pods', 'works', { labelSelector });
    expect(pods.map(({ metadata }) => metadata.name)).toEqual(['works-cnpg-1']);
    expect(pods[0].spec.containers[0].ports).toContainEqual(
      expect.objectContaining({ name: spec.podMetricsEndpoints[0].port, containerPort: 9187 }),
    );
  });

  test('plan adopt reads the running Cluster, and the operator would take ours', async () => {
    expect(await paste(await planStep('Compare PostgreSQL', 'adopt', 'works'))).toMatch(
      /works-cnpg +16 +\S+ +gitlabhq_production +gitlab +\d+Gi/,
    );
    expect(await paste(await planStep('Ask the operator', 'adopt', 'works'))).toContain(
      'serverside-applied (server dry run)',
    );
  });

  test('plan rotate gets a new password from the operator', async () => {
    await paste(await planStep('Have the operator', 'rotate', 'works', '--secret', 'works-cnpg-app'));
    const { password, ...rest } = await stateOf();
    expect(password).not.toBe(known.password);
    known = { ...known, password };
    expect(known).toMatchObject(rest);
  });

  test('plan upgrade takes it to the next major on the same volume', async () => {
    const step = await planStep('Run the upgrade', 'upgrade', 'works', '--to', '19.2');
    fleet.edit('works', { suspend: true });
    await fleet.merge();
    await fleet.settled('works');
    await paste(step);
    fleet.edit('works', { suspend: null, postgres: { version: 17 } });
    await fleet.merge({ blockedBy: ['postgres-major'] });
    await fleet.settled('works');
    expect((await get('clusters', CLUSTER)).status.pgDataImageInfo.majorVersion).toBe(17);
    expect(await stateOf()).toEqual(known);
  });

  test('retiring and removing keep the Cluster and its volume, until the last phase of plan remove', async () => {
    await follow(fleet, ['remove', 'works'], {
      'Retire the instance': () => retire(fleet, 'works'),
      'Delete the instance': () => remove(fleet, 'works'),
      "Delete the backends, the volumes and the instance's Secrets": async () =>
        expect(await stateOf()).toEqual(known),
      'Delete the namespace': async () => expect(await list('persistentvolumeclaims', 'works')).toEqual([]),
    });
    expect(await get('clusters', CLUSTER)).toBeUndefined();
  });
});
