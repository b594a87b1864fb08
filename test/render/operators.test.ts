import { prerequisitesOf } from '../../src/render/operators/prerequisites';
import { SHAPES } from '../support/shapes';
import { attemptOn, namesOf, recent, SYNCS, synthOn, valuesOf } from '../support/targets';

const external = (name) => recent(SHAPES.external(name), { name });
const chartsOf = ({ all }) =>
  Object.fromEntries(
    [
      ...all('HelmRelease').map(({ spec }) => spec.chart.spec),
      ...all('Application').map(({ spec }) => spec.source),
    ]
      .filter(({ chart }) => chart && chart !== 'gitlab')
      .map(({ chart, version, targetRevision }) => [chart, version ?? targetRevision]),
  );

describe.each(Object.entries(SYNCS))('by Helm under %s', (_, sync) => {
  const cluster = { ...sync, operators: 'helm' };

  test('none is installed unless asked for', () => {
    expect([...synthOn(sync).files.keys()].filter((path) => path.includes('_operators'))).toEqual([]);
  });

  test('just those that the instances need are installed, pinned', () => {
    expect(chartsOf(synthOn(cluster, [external('one')]))).toEqual({ 'external-secrets': '2.9.0' });
    expect(chartsOf(synthOn(cluster, [external('one'), recent(SHAPES.ha('acme'))]))).toEqual({
      'external-secrets': '2.9.0',
      'pg-operator': '3.0.0',
      'redis-operator': '0.26.1',
      'eck-operator': '3.5.0',
    });
  });

  test('a retired instance keeps its operators', () => {
    const withGitlab = { ...cluster, release: 'gitlab-operator' };
    expect(Object.keys(chartsOf(synthOn(withGitlab, [recent({ retired: true })])))).toEqual([
      'external-secrets',
      'pg-operator',
      'redis-operator',
      'gitlab-operator',
    ]);
  });

  test('a version and a mirror can be set', () => {
    const mirror = {
      operatorVersions: { percona: '3.1.0' },
      operatorCharts: 'oci://registry.example.com/charts/',
    };
    const fleet = synthOn({ ...cluster, ...mirror });
    expect([chartsOf(fleet)['pg-operator'], fleet.warnings]).toEqual(['3.1.0', []]);
    const operators = [...fleet.files].filter(([path]) => path.includes('_operators')).join();
    expect(operators).toContain('registry.example.com/charts');
    expect(operators).not.toMatch(/github\.io|external-secrets\.io/);
  });
});

test('under Flux an instance waits for its own operators, Percona watches every namespace, and none is ever uninstalled', () => {
  const { one } = synthOn({ operators: 'helm' }, [recent(), external('other')]);
  const awaited = (name) => one('Kustomization', `${name}.secrets`).spec.dependsOn.map((each) => each.name);
  expect([awaited('acme'), awaited('other')]).toEqual([
    ['gitlab-fleet-external-secrets', 'gitlab-fleet-percona', 'gitlab-fleet-redis'],
    ['gitlab-fleet-external-secrets'],
  ]);
  expect(one('Kustomization', 'gitlab-fleet-percona').spec).toMatchObject({
    deletionPolicy: 'Orphan',
    healthChecks: [{ kind: 'HelmRelease', name: 'gitlab-fleet-percona' }],
  });
  expect(one('HelmRelease', 'gitlab-fleet-percona').spec).toMatchObject({
    values: { watchAllNamespaces: true },
    upgrade: { crds: 'CreateReplace' },
  });
});

test('under Argo CD they come a wave before the instances, and outlive their Applications', () => {
  const { one } = synthOn({ ...SYNCS.argocd, operators: 'helm' });
  const [operator, parent] = ['gitlab-fleet-percona', 'acme.gitlab'].map(
    (name) => one('Application', name).metadata,
  );
  expect([operator, parent].map(({ annotations }) => annotations['argocd.argoproj.io/sync-wave'])).toEqual([
    '1',
    '2',
  ]);
  expect(operator.finalizers).toBeUndefined();
});

describe('by OLM', () => {
  const cluster = { operators: 'olm', platform: 'openshift', release: 'gitlab-operator' };
  const documents = [
    recent(SHAPES.ha('acme')),
    ...['red', 'blue'].map((name) => recent({}, { name, namespace: 'team' })),
  ];

  test.each(Object.entries(SYNCS))('under %s a namespace has one group, of a scope that fits', (_, sync) => {
    const fleet = synthOn({ ...sync, ...cluster }, documents);
    const scopes = fleet
      .all('OperatorGroup')
      .map(({ metadata, spec }) => [metadata.namespace, spec.targetNamespaces]);
    expect(scopes.sort()).toEqual([
      ['acme', ['acme']],
      ['gitlab-fleet-operators', undefined],
      ['team', ['team']],
    ]);
    expect(
      fleet
        .all('Subscription')
        .map(({ metadata, spec }) => `${metadata.namespace} ${spec.source} ${spec.startingCSV}`)
        .sort(),
    ).toEqual([
      'acme community-operators gitlab-operator-kubernetes.v3.3.0',
      'gitlab-fleet-operators certified-operators elasticsearch-eck-operator-certified.v3.5.0',
      'gitlab-fleet-operators certified-operators percona-postgresql-operator-certified.v3.0.0',
      'team community-operators gitlab-operator-kubernetes.v3.3.0',
    ]);
    expect(Object.keys(chartsOf(fleet))).toEqual(['external-secrets', 'redis-operator']);
  });

  test('the channel, approval and catalogue have defaults, and can be set', () => {
    const subscription = (olm) => synthOn({ operators: 'olm', olm }).one('Subscription').spec;
    expect(subscription({})).toMatchObject({
      channel: 'stable',
      installPlanApproval: 'Manual',
      sourceNamespace: 'olm',
    });
    expect(
      subscription({
        approval: 'Automatic',
        channels: { percona: 'fast' },
        catalog: 'ours',
        catalogNamespace: 'mirror',
      }),
    ).toMatchObject({
      channel: 'fast',
      installPlanApproval: 'Automatic',
      source: 'ours',
      sourceNamespace: 'mirror',
    });
  });

  test('a cluster that needs no package of it gets no group', () => {
    expect(synthOn({ operators: 'olm' }, [external('one')]).all('OperatorGroup')).toEqual([]);
  });
});

describe('the GitLab Operator', () => {
  const cluster = { release: 'gitlab-operator', operators: 'helm' };

  test('gets a GitLab in place of the release, named as that would be', () => {
    const { one, all } = synthOn({ release: 'gitlab-operator' }, [
      recent({ helm: { releaseName: 'gitlab' } }),
    ]);
    expect(one('GitLab')).toMatchObject({
      apiVersion: 'apps.gitlab.com/v1beta1',
      metadata: { name: 'gitlab', namespace: 'acme' },
      spec: { chart: { version: '10.2.4' } },
    });
    expect(namesOf([...all('HelmRelease'), ...all('HelmRepository')])).toEqual([]);
  });

  test('is installed for each namespace under a name of its own', () => {
    const { one } = synthOn(cluster, [recent(), recent({}, { name: 'other' })]);
    expect(['acme', 'other'].map((name) => valuesOf(one('HelmRelease', `${name}.operator`)))).toEqual([
      { nameOverride: 'gitlab-acme', watchCluster: false },
      { nameOverride: 'gitlab-other', watchCluster: false },
    ]);
  });

  const warningsFor = (gitlab, chart) =>
    synthOn({ ...cluster, operatorVersions: { gitlab } }, [
      recent({ version: null, helm: { version: chart } }),
    ]).warnings;

  // Each pair is from the example in that operator's OLM bundle.
  test.each([
    ['1.5.1', '8.5.1'],
    ['1.7.0', '8.6.0'],
    ['1.12.1', '8.11.1'],
    ['1.12.2', '8.9.2'],
    ['2.11.3', '9.11.4'],
    ['3.2.3', '10.2.2'],
    ['3.3.0', '10.3.0'],
  ])('%s carries chart %s', (operator, chart) => {
    expect(warningsFor(operator, chart)).toEqual([]);
  });

  test.each([
    ['3.3.0', '9.11.14', '2.11'],
    ['3.3.0', '10.3.1', '3.3'],
    ['3.3.0', '10.4.0', '3.4'],
    ['2.11.3', '9.11.14', '2.11'],
    ['1.11.0', '8.11.0', '1.12'],
  ])('%s cannot carry chart %s, which is a warning', (operator, chart, first) => {
    expect(warningsFor(operator, chart)).toEqual([expect.stringContaining(`from ${first} on`)]);
  });

  test.each([
    [recent({ postgres: { managed: false, credentialsSecret: 'pg' } }), 'Set postgres.host.'],
    [
      recent({ helm: { values: { global: { serviceAccount: { name: 'own' } } } } }),
      'a service account of its own',
    ],
    [recent({}, { namespace: 'n'.repeat(22) }), 'Shorten metadata.namespace to 21'],
    [recent({}, { namespace: 'gitlab-fleet-operators' }), "belongs to the cluster's operators"],
  ])('refuses what it could not run (%#)', (document, message) => {
    expect(attemptOn(cluster, [document]).errors).toContainEqual(expect.stringContaining(message));
  });
});

test('an operator older than the objects is a warning', () => {
  expect(synthOn({ operators: 'helm', operatorVersions: { percona: '2.9.0' } }).warnings).toEqual([
    expect.stringMatching(/^fleet.yaml:\d+:\d+: warning: clusters.main.operatorVersions.percona: is older/),
  ]);
});

describe('a cluster must already have', () => {
  const required = (cluster, spec) => {
    const [{ instance, facts }] = synthOn(cluster, [recent(spec)]).members;
    return prerequisitesOf(instance, facts).map(({ name }) => name);
  };
  const full = { ...SHAPES.ha('acme'), monitoring: { enabled: true } };
  const neverOurs = ['cert-manager', 'cluster-issuer', 'prometheus', 'secret-store'];

  test.each([
    [{}, full, ['external-secrets', 'percona', 'redis', 'eck', ...neverOurs]],
    [{ operators: 'helm' }, full, neverOurs],
    [{ operators: 'helm' }, { ...full, retired: true }, ['secret-store']],
    [{ operators: 'helm' }, SHAPES.gateway('acme'), ['gateway']],
    [{ operators: 'helm', release: 'gitlab-operator' }, {}, ['cert-manager']],
    [{ operators: 'olm', release: 'gitlab-operator' }, {}, ['olm']],
    [{ release: 'gitlab-operator' }, SHAPES.external('acme'), ['external-secrets', 'gitlab']],
  ])('what the fleet does not install (%j, %#)', (cluster, spec, names) => {
    expect(required(cluster, spec)).toEqual(names);
  });
});
