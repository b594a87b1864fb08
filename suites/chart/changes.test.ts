import { Reader } from '../../src/chart/reader';
import { databasesInNoBackup } from '../../src/chart/side-databases';
import { queuesOf } from '../../src/chart/sidekiq-queues';
import { objectChange, pairObjects, restartsPods, runsAgain } from '../../src/verify/workloads';
import { CHARTS, named, ofKind, onChart, verified } from './charts';

describe.each(CHARTS)('on chart %s', (chart) => {
  const acme = async (spec) => (await verified([onChart(chart, 'small', spec, 'acme')])).acme;
  let usual;
  beforeAll(async () => {
    usual = await acme({});
  });
  const pairsWith = async (spec) => pairObjects(usual.parsed, (await acme(spec)).parsed);

  test('a new bound changes its autoscaler alone, and restarts nothing', async () => {
    const pairs = await pairsWith({ components: { sidekiq: { min: 4 } } });
    expect(pairs.flatMap(objectChange)).toEqual([
      {
        object: 'HorizontalPodAutoscaler acme-sidekiq-all-in-1-v2',
        change: 'changed',
        fields: [{ path: 'minReplicas', before: 1, after: 4 }],
      },
    ]);
    expect(pairs.filter(restartsPods)).toEqual([]);
  });

  test('a global value restarts Rails, and runs the migrations again', async () => {
    const pairs = await pairsWith({ helm: { values: { global: { time_zone: 'Europe/Berlin' } } } });
    expect(pairs.filter(restartsPods).map(({ name }) => name)).toContain('acme-webservice-default');
    expect(pairs.filter(runsAgain).map(({ name }) => name)).toEqual(['acme-migrations']);
  });

  test("a null removes the chart's default", async () => {
    const values = { gitlab: { sidekiq: { resources: { requests: { cpu: null } } } } };
    const requests = ({ objects }) =>
      named(objects, 'Deployment', 'sidekiq-all-in-1-v2').spec.template.spec.containers[0].resources.requests;
    expect(Object.keys(requests(usual))).toEqual(['cpu', 'memory']);
    expect(Object.keys(requests(await acme({ helm: { values } })))).toEqual(['memory']);
  });

  test("a Sidekiq pod takes its own queues, or else the sub-chart's, as our warning assumes", async () => {
    const sidekiq = { queues: 'urgent, default', pods: [{ name: 'a' }, { name: 'b', queues: 'slow' }] };
    const { pods, values } = await acme({ helm: { values: { gitlab: { sidekiq } } } });
    const queues = pods
      .flatMap(({ spec }) => spec.containers[0].env ?? [])
      .filter(({ name }) => name === 'SIDEKIQ_QUEUES');
    expect(queues.map(({ value }) => value).sort()).toEqual(['slow', 'urgent,default']);
    expect(queuesOf(new Reader({ name: 'acme', chart, values })).listed).toEqual([
      'urgent',
      'default',
      'slow',
    ]);
  });

  test('the toolbox takes a login for a database beside the main one just where we say that it does', async () => {
    const database = { backupUser: 'backup', restoreUser: 'restore' };
    const gitlab = { toolbox: { backups: { registry: { database }, openbao: { database } } } };
    const { objects } = await acme({ helm: { values: { gitlab } } });
    const text = JSON.stringify(ofKind(objects, 'ConfigMap'));
    const unknown = ['registry', 'openbao'].filter(
      (key) => !text.includes(`${key.toUpperCase()}_DATABASE_USER=backup`),
    );
    const values = {
      gitlab,
      registry: { database: { enabled: true } },
      global: { openbao: { enabled: true } },
    };
    expect(databasesInNoBackup(new Reader({ name: '', chart, values })).map(({ on }) => on.path)).toEqual(
      unknown.map((key) => expect.stringContaining(key)),
    );
  });

  test('the facts that the guard compares are those of the pods', () => {
    const { facts, objects, pods } = usual;
    const [claim] = named(objects, 'StatefulSet', 'gitaly').spec.volumeClaimTemplates;
    expect(facts.gitaly.size).toBe(claim.spec.resources.requests.storage);
    const withRailsKeys = pods
      .flatMap(({ spec }) => spec.volumes ?? [])
      .flatMap(({ projected }) => projected?.sources ?? [])
      .filter(({ secret }) => secret?.items?.some(({ key }) => key === 'secrets.yml'));
    expect(new Set(withRailsKeys.map(({ secret }) => secret.name))).toEqual(new Set([facts.railsSecret]));
  });
});
