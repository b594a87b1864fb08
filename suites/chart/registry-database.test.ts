import { parse } from 'yaml';
import { TOOLBOX } from '../../src/chart/components/toolbox';
import { Reader } from '../../src/chart/reader';
import { EXTERNAL, MANAGED, withDatabase } from '../../test/support/registry';
import { CHARTS, configOf, named, onChart, verified } from './charts';

const CASES = [
  ['small', MANAGED, 'small-pg-primary.small.svc', 'require', 'small-pg-pguser-registry'],
  ['cnpg', MANAGED, 'cnpg-cnpg-rw.cnpg.svc', 'require', 'cnpg-registry-database'],
  ['external', EXTERNAL, EXTERNAL.host, 'prefer', 'registry-db'],
] as const;

/** The Secret and key behind each file that a pod gets under one of these names. */
const sourcesOf = ({ spec }, paths) =>
  spec.volumes
    .flatMap(({ projected }) => projected?.sources ?? [])
    .flatMap(({ secret }) => (secret?.items ?? []).map((item) => ({ ...item, name: secret.name })))
    .filter(({ path }) => paths.test(path))
    .map(({ name, key }) => `${name}/${key}`);

describe.each(CHARTS)('chart %s', (chart) => {
  let fleet;
  beforeAll(async () => {
    fleet = await verified(
      CASES.map(([shape, database]) =>
        onChart(
          chart,
          shape,
          withDatabase(database, {
            domains: { registry: `registry.${shape}.example.com` },
            backup: { schedule: '0 2 * * *' },
          }),
        ),
      ),
    );
  }, 600_000);

  describe.each(CASES)('%s', (shape, _, host, sslmode, secret) => {
    test('the registry and its migrations reach the database with its password', () => {
      const { status, findings, pods } = fleet[shape];
      expect({ status, findings }).toEqual({ status: 'passed', findings: [] });
      const { data } = named(fleet[shape].objects, 'ConfigMap', 'registry');
      const [config] = Object.keys(data).filter((key) => key.startsWith('migrations-config'));
      expect(parse(data[config]).database).toMatchObject({
        enabled: true,
        host,
        port: 5432,
        user: 'registry',
        dbname: 'registry',
        sslmode,
      });
      const clients = pods.filter(({ metadata }) => /^registry(-migrations)?$/.test(metadata.labels.app));
      expect(clients.map((pod) => sourcesOf(pod, /^database_password$/))).toEqual([
        [`${secret}/password`],
        [`${secret}/password`],
      ]);
    });

    test('the toolbox and the backup Job have that login, if and only if the chart can use one', () => {
      const isAble = new Reader({ name: '', chart, values: {} }).has(TOOLBOX.backups.registry);
      const toolboxes = fleet[shape].pods.filter(({ metadata }) => metadata.labels.app === 'toolbox');
      const ours = isAble ? [`${secret}/password`, `${secret}/password`] : [];
      const given = (pod) =>
        sourcesOf(pod, /(backup|restore)-pass$/).filter((each) => !each.includes('openbao'));
      expect(toolboxes.map(given)).toEqual([ours, ours]);
      if (!isAble) return;
      expect(configOf(fleet[shape], 'registry-db-connection-config', 'db-connection.env')).toContain(
        `HOST="${host}"`,
      );
      expect(configOf(fleet[shape], 'toolbox-registry-db-backuprestore-users', 'restore-user')).toContain(
        'USER=registry',
      );
    });
  });
});
