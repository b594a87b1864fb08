import { SHAPES } from '../support/shapes';
import { synth } from '../support/synth';
import { attemptOn, namesOf, recent, REPOSITORY, SYNCS, synthOn } from '../support/targets';

test('each cluster has its own root, even one with no instance', () => {
  const { files } = synth({
    'fleet.yaml': { clusters: { eu: SYNCS.flux, us: SYNCS.argocd, empty: SYNCS.flux } },
    'instances/all.yaml': ['eu', 'us'].map((cluster) => recent({ cluster }, { name: `in-${cluster}` })),
  });
  const roots = ['eu', 'us', 'empty'].map((cluster) =>
    files.get(`${cluster}/kustomization.yaml`).match(/in-\w+/g),
  );
  expect(roots).toEqual([['in-eu'], ['in-us'], null]);
});

test('a cluster that is only named has the defaults, and keeps its instances', () => {
  const fleet = 'clusters:\n  default:\n  other:\n    operators: helm\n';
  const { members } = synth({ 'fleet.yaml': fleet, 'instances/acme.yaml': recent() });
  expect(members[0].facts).toMatchObject({ cluster: 'default', sync: 'flux' });
});

describe('sources', () => {
  const chart = { repository: 'oci://registry.example.com/charts/' };

  test('Flux takes its GitRepository, folder, namespace and mirror', () => {
    const { one } = synthOn({
      source: { name: 'fleet', path: './platform/gitlab/' },
      flux: { namespace: 'gitops' },
      chart: { ...chart, secret: 'registry-login' },
    });
    expect(one('Kustomization', 'acme.backends')).toMatchObject({
      metadata: { namespace: 'gitops' },
      spec: { sourceRef: { name: 'fleet' }, path: './platform/gitlab/dist/main/acme/acme/backends' },
    });
    expect(one('HelmRepository').spec).toMatchObject({
      type: 'oci',
      url: 'oci://registry.example.com/charts',
      secretRef: { name: 'registry-login' },
    });
  });

  test('Argo CD takes its URL, branch, folder, namespace and mirror', () => {
    const source = { url: 'git@git.example.com:fleet.git', branch: 'release/eu', path: 'gitlab' };
    const { one } = synthOn({ sync: 'argocd', source, chart, argocd: { namespace: 'openshift-gitops' } });
    expect(one('Application', 'acme.backends')).toMatchObject({
      metadata: { namespace: 'openshift-gitops' },
      spec: {
        source: {
          repoURL: source.url,
          targetRevision: 'release/eu',
          path: 'gitlab/dist/main/acme/acme/backends',
        },
      },
    });
    expect(one('Application', 'acme.chart').spec.source.repoURL).toBe('registry.example.com/charts');
    expect(one('AppProject', 'acme.gitlab').spec.sourceRepos).toEqual([
      source.url,
      'registry.example.com/charts',
    ]);
  });
});

test.each([
  [{ sync: 'argocd' }, 'source.url: is required with sync: argocd'],
  [{ sync: 'argocd', source: { url: 'https://me:hunter2@git.example.com/fleet.git' } }, 'no credentials'],
  [{ chart: { repository: 'oci://me:hunter2@registry.example.com' } }, 'chart.repository'],
  [{ source: { path: '../other' } }, 'source.path'],
  [{ ...SYNCS.argocd, flux: { lockdown: true } }, 'flux: applies only to Flux'],
  [{ ...SYNCS.argocd, chart: { secret: 'login' } }, 'argocd repo add'],
  [{ argocd: { namespace: 'argo' } }, 'argocd: applies only to Argo CD'],
  [{ olm: { approval: 'Manual' } }, 'Set operators to olm'],
  [{ release: 'gitlab-operator', chart: { repository: 'https://charts.example.com' } }, 'carries its charts'],
])('the cluster %j is an error in fleet.yaml', (cluster, message) => {
  const { errors } = attemptOn(cluster);
  // A password in an address is also reported as one that must be changed.
  const others = errors.filter((error) => !error.includes('is a literal credential'));
  expect(others).toEqual([expect.stringMatching(/^fleet.yaml:\d+:\d+: error: clusters.main/)]);
  expect(others[0]).toContain(message);
  expect(errors.join()).not.toContain('hunter2');
});

test('a URL that Flux would not read is a warning', () => {
  expect(synthOn({ source: { url: REPOSITORY } }).warnings).toEqual([
    expect.stringContaining('source.url: has no effect'),
  ]);
});

test.each([
  [SYNCS.flux, { namespace: 'flux-system' }, "belongs to the cluster's sync tool"],
  [SYNCS.argocd, { namespace: 'argocd' }, "belongs to the cluster's sync tool"],
  [SYNCS.flux, { labels: { 'sharding.fluxcd.io/key': 'Shard_1' } }, 'lower-case'],
])('on %j an instance with %j is an error', (cluster, metadata, message) => {
  expect(attemptOn(cluster, [recent({}, metadata)]).errors).toEqual([expect.stringContaining(message)]);
});

test("a shard's label goes on Flux's objects alone, and shards in one namespace each have a source", () => {
  const onShard = (name) =>
    recent({}, { name, namespace: 'team', labels: { 'sharding.fluxcd.io/key': `${name}-shard` } });
  const { objects, one } = synthOn(SYNCS.flux, [onShard('red'), onShard('blue')]);
  const onRed = objects.filter(({ metadata }) => metadata.labels['sharding.fluxcd.io/key'] === 'red-shard');
  expect(namesOf(onRed)).toEqual([
    'gitlab-red-shard',
    'red',
    'team.red.backends',
    'team.red.release',
    'team.red.secrets',
  ]);
  expect(one('HelmRelease', 'red').spec.chart).toMatchObject({
    metadata: { labels: { 'sharding.fluxcd.io/key': 'red-shard' } },
    spec: { sourceRef: { name: 'gitlab-red-shard' } },
  });
});

test('under lockdown everything that Flux applies names an account that exists, and a source beside it', () => {
  const { all } = synthOn({ flux: { lockdown: true }, operators: 'helm' });
  const accounts = all('ServiceAccount').map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);
  for (const { metadata, spec } of [...all('Kustomization'), ...all('HelmRelease')]) {
    const isOperator = metadata.name.startsWith('gitlab-fleet-');
    expect([...accounts, ...(isOperator ? ['flux-system/kustomize-controller'] : [])]).toContain(
      `${metadata.namespace}/${spec.serviceAccountName}`,
    );
    expect((spec.sourceRef ?? spec.chart.spec.sourceRef).namespace).toBeUndefined();
  }
});

describe('on OpenShift', () => {
  const openshift = { platform: 'openshift' };
  const granted = (cluster, spec) =>
    synthOn(cluster, [recent(spec)])
      .one('RoleBinding', 'acme-nonroot')
      .subjects.map(({ name }) => name);

  test("the chart's accounts may run as their fixed users, before any hook does", () => {
    const { one, files } = synthOn(openshift);
    expect(one('RoleBinding', 'acme-nonroot').roleRef.name).toBe('system:openshift:scc:nonroot-v2');
    expect(files.get('main/acme/acme/kustomization.yaml')).toContain('rolebinding-acme-nonroot.yaml');
    expect(granted(openshift, { helm: { releaseName: 'git' } })).toEqual(
      expect.arrayContaining(['default', 'git-webservice', 'git-migrations', 'git-shared-secrets']),
    );
  });

  test('the grant follows helm.values, and leaves out default where no upgrade check runs', () => {
    const values = { global: { serviceAccount: { create: false, name: 'own' } } };
    expect(granted({ ...SYNCS.argocd, ...openshift }, { helm: { values } })).toEqual([
      'acme-shared-secrets',
      'own',
    ]);
  });

  test('the backends leave their user to the platform', () => {
    const { one, objects } = synthOn(openshift, [recent(SHAPES.ha('acme')), recent({}, { name: 'small' })]);
    expect(one('PerconaPGCluster', 'acme-pg').spec.openshift).toBe(true);
    expect(JSON.stringify(objects)).not.toMatch(/runAsUser|fsGroup/);
  });
});

test('the facts follow a patch that suspends the release or reads another store', () => {
  const patches = [
    { target: { kind: 'HelmRelease' }, patch: [{ op: 'add', path: '/spec/suspend', value: true }] },
    {
      target: { kind: 'ExternalSecret', name: 'acme-gitlab-s3cmd' },
      patch: [{ op: 'replace', path: '/spec/secretStoreRef/name', value: 'other' }],
    },
  ];
  const factsWith = (spec) => synthOn(SYNCS.flux, [recent(spec)]).members[0].facts;
  expect([
    factsWith({}),
    factsWith({ patches }),
    factsWith({ patches, secrets: { store: { name: 'vault' } } }),
  ]).toMatchObject([
    { suspended: undefined, secrets: { store: undefined } },
    { suspended: true, secrets: { store: 'SecretStore/other' } },
    { secrets: { store: 'ClusterSecretStore/other+ClusterSecretStore/vault' } },
  ]);
});
