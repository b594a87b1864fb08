import { parse } from 'yaml';
import { merge } from '../../../src/model/json';
import { asText } from '../../../test/support/documents';
import { EXTERNAL_BACKENDS, helmRelease } from '../../../test/support/imports';
import { apply, get, kubectl, list, namespace, secret } from '../support/api';
import { unreadiness } from '../support/flux';
import { follow } from '../support/plans';
import { eventually, exec } from '../support/programs';
import { stateOf, workloadsOf } from '../support/state';

const CHART = '9.11.4';

/** As a team would have written them before it had a fleet. */
const valuesOf = (name) =>
  merge(EXTERNAL_BACKENDS, {
    installCertmanager: false,
    prometheus: { install: false },
    'gitlab-runner': { install: false },
    'nginx-ingress': { enabled: false },
    registry: { enabled: false },
    gitlab: { gitaly: { persistence: { size: '20Gi' } } },
    global: {
      hosts: { domain: `${name}.example.com` },
      ingress: { configureCertmanager: false, tls: { enabled: false } },
      kas: { enabled: false },
      registry: { enabled: false },
      psql: { host: `db.${name}.example.com` },
      redis: { host: `redis.${name}.example.com` },
      appConfig: Object.fromEntries([
        ...['artifacts', 'lfs', 'packages', 'uploads'].map((kind) => [kind, { bucket: `${name}-${kind}` }]),
        ['backups', { bucket: `${name}-backups`, tmpBucket: `${name}-tmp` }],
      ]),
    },
  });

/** Each installs the chart, and gives its export with the flags that `import` needs beside it. */
const OLD_OWNERS = {
  async helmrelease(name, url) {
    const metadata = { name, namespace: name };
    const source = { name: 'gitlab', namespace: name };
    await apply(
      {
        apiVersion: 'source.toolkit.fluxcd.io/v1',
        kind: 'HelmRepository',
        metadata: source,
        spec: { url, interval: '1h' },
      },
      helmRelease(valuesOf(name), { chart: { spec: { version: CHART } } }, { metadata }),
    );
    await eventually(async () =>
      expect(unreadiness(await get('helmreleases', `${name}/${name}`), name)).toEqual([]),
    );
    return [await kubectl('-n', name, 'get', 'helmrelease', name, '-o', 'yaml')];
  },

  async helm(name, url) {
    const chart = ['gitlab', '--repo', url, '--version', CHART];
    const input = asText(valuesOf(name));
    await exec('helm', ['install', name, ...chart, '-n', name, '-f', '-', '--wait', '--timeout', '10m'], {
      input,
    });
    const exported = await exec('helm', ['get', 'values', name, '-n', name]);
    return [exported, '--release', name, '-n', name, '--chart-version', CHART];
  },
};

export function adoption(fleet) {
  test.each([
    ['helmrelease', 'legacy'],
    ['helm', 'manual'],
  ])(
    "import and plan adopt's commands take a GitLab over from %s, and replace no workload",
    async (from, name) => {
      await apply(
        namespace(name),
        secret(`${name}/postgres`, { password: 'made-up' }),
        secret(`${name}/redis`, { password: 'made-up' }),
        secret(`${name}/storage`, { connection: 'provider: AWS', s3cmd: '[default]' }),
      );
      const [exported, ...flags] = await OLD_OWNERS[from](name, fleet.charts);
      const uids = async () => (await workloadsOf(name)).map(({ metadata: { uid } }) => uid);
      const before = [await stateOf(name), await uids()];

      fleet.add(parse(await fleet.cli(['import', '-', ...flags], exported)));
      // Shows that the fleet's release is the one that runs afterwards.
      fleet.edit(name, { helm: { values: { global: { time_zone: 'Europe/Berlin' } } } });
      await follow(fleet, ['adopt', name, '--from', from], {
        'Merge the instance': async () => {
          expect(await list('helmreleases', name)).toEqual([]);
          await fleet.merge();
        },
      });
      await fleet.settled(name);

      expect([await stateOf(name), await uids()]).toEqual(before);
      const { data } = await get('configmaps', `${name}/${name}-webservice`);
      expect(data['gitlab.yml.erb']).toContain('Europe/Berlin');
    },
  );
}
