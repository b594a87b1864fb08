import { parse } from 'yaml';
import { merge } from '../../src/model/json';
import { geoFleet } from '../../test/support/geo';
import { PLACEMENT } from '../../test/support/shapes';
import { CHARTS, configOf, named, verified } from './charts';

const envOf = ({ spec }, name) => spec.containers[0].env.find((each) => each.name === name)?.value;

describe.each(CHARTS)('chart %s', (chart) => {
  const both = { version: null, helm: { version: chart }, placement: PLACEMENT, restartedAt: 'today' };
  const nodeName = 'Shanghai Office';
  let fields, values;
  beforeAll(async () => {
    fields = await verified(geoFleet('fields', both, merge(both, { geo: { nodeName } })));
    values = await verified(
      geoFleet(
        'values',
        both,
        merge(both, {
          secrets: { extra: [{ name: 'geo-db' }] },
          helm: { values: { global: { geo: { nodeName } } } },
        }),
      ),
    );
  });

  test.each(['acme', 'dr'])('%s passes, and the fields give it the values that they replace', (name) => {
    expect(fields[name]).toMatchObject({ status: 'passed', findings: [] });
    expect(values[name].status).toBe('passed');
    expect(fields[name].values).toEqual(values[name].values);
  });

  test('only the secondary has a log cursor, which is placed and restarted with the rest', () => {
    const cursors = (name) => fields[name].pods.filter((pod) => pod.name.endsWith('geo-logcursor'));
    expect(cursors('acme')).toEqual([]);
    expect(cursors('dr')).toMatchObject([
      {
        metadata: { labels: { app: 'geo-logcursor' }, annotations: { 'gitlab-fleet/restarted-at': 'today' } },
        spec: PLACEMENT,
      },
    ]);
  });

  test('the secondary migrates the tracking database that its facts name', () => {
    const { host, port, database } = fields.dr.facts.geo.tracking;
    const databases = parse(configOf(fields.dr, 'migrations', 'database.yml.erb').replace(/<%.*?%>/g, 'x'));
    expect(databases.production.geo).toMatchObject({
      host,
      port: Number(port),
      database,
      username: 'gitlab_geo',
    });
    const job = fields.dr.pods.find(({ name }) => name.includes('-migrations'));
    expect(job.spec.containers[0].args.join()).toContain('geo-db-migrate');
    expect(configOf(fields.dr, 'webservice', 'gitlab.yml.erb')).toContain(`node_name: ${nodeName}\n`);
  });

  test('the toolbox takes its backups bucket from the variable that a drill overrides', () => {
    const toolbox = named(fields.dr.objects, 'Deployment', 'toolbox').spec.template;
    expect(envOf(toolbox, 'BACKUP_BUCKET_NAME')).toBe('dr-backups');
  });
});
