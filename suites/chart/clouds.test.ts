import { secretUsesOf } from '../../src/verify/secret-uses';
import { CLOUDS, onCloud } from '../../test/support/clouds';
import { CHARTS, configOf, named, ofKind, onChart, verified } from './charts';

const CONSUMERS = ['webservice', 'sidekiq', 'toolbox', 'migrations', 'registry'];

describe.each(CHARTS)('chart %s', (chart) => {
  let results;
  beforeAll(async () => {
    const spec = (cloud) => onCloud(cloud);
    results = await verified(Object.keys(CLOUDS).map((cloud) => onChart(chart, 'small', spec(cloud), cloud)));
  });

  const podsOf = (cloud) =>
    results[cloud].pods.filter(({ metadata }) => CONSUMERS.includes(metadata.labels.app));

  describe.each(Object.entries(CLOUDS))('%s', (cloud, { provider, identity }) => {
    test('renders with no finding', () => {
      expect(results[cloud].findings).toEqual([]);
    });

    test('mounts exactly the documents that we supply', () => {
      const { ours, parsed } = results[cloud];
      const supplied = ofKind(ours, 'Secret', 'ExternalSecret').flatMap(({ metadata, stringData, spec }) =>
        Object.keys(stringData ?? spec.target.template?.data ?? {}).map((key) => `${metadata.name}/${key}`),
      );
      const mounted = parsed.flatMap(secretUsesOf).map(({ name, key }) => `${name}/${key}`);
      // The login of PostgreSQL's archive is for its operator.
      const forChart = supplied.filter((document) => !document.startsWith(`${cloud}-pg-archive/`));
      expect(new Set(mounted.filter((use) => use.includes('-storage/')))).toEqual(new Set(forChart));
    });

    test('backs up to its own provider, and checks the run', () => {
      const [{ args, env }] = podsOf(cloud).find(({ kind }) => kind === 'CronJob').spec.containers;
      expect(env).toContainEqual({ name: 'BACKUP_BACKEND', value: provider });
      expect(args.at(-1)).toMatch(/backup-utility --help .*BACKUP_JOB.* --maximum-backups 3$/);
    });

    test('redirects pulls, and gives Pages its bucket', () => {
      expect(configOf(results[cloud], 'registry', 'config.yml.tpl')).toMatch(/redirect:\s+disable: false/);
      expect(configOf(results[cloud], 'webservice', 'gitlab.yml.erb')).toMatch(
        new RegExp(`pages:\\s+bucket: ${cloud}-pages`),
      );
    });

    test('gives every consumer the identity, if it has one', () => {
      const pods = podsOf(cloud);
      expect(new Set(pods.map(({ metadata }) => metadata.labels.app))).toEqual(new Set(CONSUMERS));
      for (const { metadata, spec } of pods) {
        const account =
          identity && named(results[cloud].objects, 'ServiceAccount', metadata.labels.app).metadata;
        expect([spec.serviceAccountName, account?.annotations]).toEqual([
          account?.name,
          identity?.annotations,
        ]);
        expect(metadata.labels['azure.workload.identity/use']).toBe(
          cloud === 'azureidentity' ? 'true' : undefined,
        );
      }
    });
  });

  test('signs the toolbox in to the project', () => {
    const { data } = named(results.gcskeys.objects, 'ConfigMap', 'toolbox');
    expect(data['configure-gsutil'] ?? data['configure-gcloud-storage']).toContain('\\ncorp\\n');
  });
});
