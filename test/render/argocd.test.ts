import { readRelease } from '../../src/render/sync';
import { profile } from '../support/documents';
import { withSealed } from '../support/sealed';
import { SHAPES } from '../support/shapes';
import { attempt, synth } from '../support/synth';
import { attemptOn, fleetOn, namesOf, recent, REPOSITORY, SYNCS, synthOn } from '../support/targets';

const { argocd } = SYNCS;
const fleet = synthOn(argocd, [recent({ monitoring: { enabled: true } })]);
const waveOf = ({ metadata }) => Number(metadata.annotations['argocd.argoproj.io/sync-wave']);
const app = (part) => fleet.one('Application', `acme.${part}`);

test('nothing of Flux is left', () => {
  expect([...fleet.files].join('')).not.toMatch(/flux/i);
});

test("the instance's project admits its namespace and its two sources, and nothing of the cluster", () => {
  expect(fleet.one('AppProject', 'acme.gitlab').spec).toEqual({
    sourceRepos: [REPOSITORY, 'https://charts.gitlab.io'],
    destinations: [{ server: 'https://kubernetes.default.svc', namespace: 'acme' }],
    clusterResourceWhitelist: [],
  });
});

test('the layers are waves of a parent of their own, so that no other instance waits for them', () => {
  expect(['secrets', 'backends', 'release', 'chart'].map((part) => waveOf(app(part)))).toEqual([1, 2, 3, 3]);
  expect(app('gitlab').spec.source.path).toBe('dist/main/acme/acme/applications');
  expect(fleet.files.get('main/acme/acme/kustomization.yaml')).not.toMatch(/backends|chart/);
});

test('the parent of a suspended instance goes on syncing, and waits for no layer', () => {
  const applications = synthOn(argocd, [recent({ suspend: true })]).all('Application');
  const [automated, manual] = [true, false].map((wanted) =>
    applications.filter(({ spec }) => 'automated' in spec.syncPolicy === wanted),
  );
  expect([namesOf(automated), manual.map(waveOf)]).toEqual([['acme.gitlab'], [4, 4, 4, 4]]);
});

test('retiring prunes the release before it looks at any layer, which may be broken', () => {
  const { one } = synthOn(argocd, [recent({ retired: true })]);
  const waves = ['secrets', 'backends'].map((part) => waveOf(one('Application', `acme.${part}`)));
  expect([waveOf(app('chart')), ...waves]).toEqual([3, 4, 4]);
});

test("the copies of GitLab's keys do not wait for the chart's health", () => {
  const secrets = { store: { name: 'vault' }, copyToStore: true };
  const { one } = synthOn(argocd, [recent({ secrets })]);
  expect(waveOf(one('Application', 'acme.post'))).toBe(waveOf(one('Application', 'acme.chart')));
});

describe('a hook of the backends waits for Redis, which has no status', () => {
  test.each([
    ['standalone', ['acme-redis', '6379']],
    ['ha', ['acme-redis-ha-sentinel', '26379']],
  ])('when it is %s', (topology, address) => {
    const { one, files } = synthOn(argocd, [recent({ redis: { managed: true, topology } })]);
    const { metadata, spec } = one('Job');
    expect(metadata.annotations['argocd.argoproj.io/hook']).toBe('Sync');
    expect(spec.template.spec.containers[0].command.slice(-2)).toEqual(address);
    expect(files.get('main/acme/acme/backends/kustomization.yaml')).toContain(`job-${metadata.name}.yaml`);
  });

  test("where Redis's pods run, with their image as patched", () => {
    const patch = [{ op: 'replace', path: '/spec/kubernetesConfig/image', value: 'mirror/redis:7' }];
    const placement = { nodeSelector: { pool: 'git' }, tolerations: [{ operator: 'Exists' }] };
    const { one } = synthOn(argocd, [recent({ placement, patches: [{ target: { kind: 'Redis' }, patch }] })]);
    expect(one('Job').spec.template.spec).toMatchObject({
      ...placement,
      securityContext: { runAsUser: 1000 },
      containers: [{ image: 'mirror/redis:7' }],
    });
  });

  test('but not under Flux, which can check the StatefulSet', () => {
    expect(synthOn(SYNCS.flux).all('Job')).toEqual([]);
  });
});

test('every Application prunes, retries and applies on the server', () => {
  for (const { spec } of fleet.all('Application'))
    expect(spec.syncPolicy).toMatchObject({
      automated: { prune: true, selfHeal: true },
      // A chart's retries cannot take up new values.
      retry: { limit: spec.source.chart ? 5 : 20, refresh: true },
      syncOptions: expect.arrayContaining(['ServerSideApply=true']),
    });
});

test('state survives both pruning and the deletion of its Application', () => {
  const { objects } = synthOn(argocd, [recent(SHAPES.ha('acme'))]);
  const kept = objects.filter(
    ({ metadata }) =>
      metadata.annotations?.['argocd.argoproj.io/sync-options'] === 'Prune=false,Delete=false',
  );
  expect(kept.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining([
      'Namespace',
      'PerconaPGCluster',
      'RedisReplication',
      'Elasticsearch',
      'Password',
    ]),
  );
  const cascading = fleet.all('Application').filter(({ metadata }) => metadata.finalizers);
  expect(namesOf(cascading)).toEqual(['acme.chart', 'acme.gitlab', 'acme.release', 'acme.secrets']);
});

test.each([
  [{ postgres: { managed: false, credentialsSecret: 'pg' } }, 'Set postgres.host.'],
  [{ redis: { managed: false, credentialsSecret: 'redis' } }, 'Set redis.host.'],
  [{ smtp: { credentialsSecret: 'smtp', username: 'gitlab' } }, 'Set smtp.host.'],
  [{ smtp: { credentialsSecret: 'smtp', host: 'smtp.example.com' } }, 'Set smtp.username.'],
  [{ objectStorage: { bucketPrefix: null } }, 'Set objectStorage.bucketPrefix.'],
  [{ helm: { valuesFrom: [{ kind: 'Secret', name: 'more' }] } }, 'Put the values in helm.values.'],
  [
    { helm: { postRenderers: [{ kustomize: { images: [{ name: 'a', newTag: 'b' }] } }] } },
    'no post-renderers',
  ],
])('%j is one error that says what to set', (spec, fix) => {
  const { errors } = attemptOn(argocd, [recent(spec)]);
  expect(errors).toEqual([expect.stringMatching(/^instances\/all.yaml:\d+:\d+: error: spec\./)]);
  expect(errors[0]).toContain(fix);
});

test("an instance can do without its profile's valuesFrom", () => {
  const shared = profile('shared', { helm: { valuesFrom: [{ kind: 'Secret', name: 'more' }] } });
  const errorsWith = (helm) => attemptOn(argocd, [shared, recent({ profile: 'shared', helm })]).errors;
  expect([errorsWith({}).length, errorsWith({ valuesFrom: [] })]).toEqual([1, []]);
});

test('what only Flux would heed is a warning', () => {
  const labels = { 'sharding.fluxcd.io/key': 'one' };
  expect(synthOn(argocd, [recent({ helm: { timeout: '2h' } }, { labels })]).warnings).toEqual([
    expect.stringContaining('sharding.fluxcd.io/key has no effect'),
    expect.stringContaining('spec.helm.timeout: has no effect'),
  ]);
});

test.each([{ enabled: true }, null])(
  'upgradeCheck: %j would fail the first sync, and is a warning',
  (upgradeCheck) => {
    expect(synthOn(argocd, [recent({ helm: { values: { upgradeCheck } } })]).warnings).toEqual([
      expect.stringMatching(/spec.helm.values.upgradeCheck.*fails the first sync/),
    ]);
  },
);

test('a bundled part that is cluster-wide is a warning wherever the release is confined', () => {
  const helm = { values: { prometheus: { install: true } } };
  const warnings = (cluster, patches) => synthOn(cluster, [recent({ helm, patches })]).warnings;
  const patch = [{ op: 'add', path: '/spec/clusterResourceWhitelist/-', value: { group: '*', kind: '*' } }];
  expect([argocd, { flux: { lockdown: true } }, SYNCS.flux].map((cluster) => warnings(cluster))).toEqual([
    [expect.stringMatching(/spec.helm.values.prometheus.install: .* AppProject does not allow/)],
    [expect.stringContaining('locked-down Flux does not allow')],
    [],
  ]);
  expect(warnings(argocd, [{ target: { kind: 'AppProject' }, patch }])).toEqual([]);
});

test('the facts follow a patch of the chart, however it sets a value', () => {
  const parameters = [{ name: 'gitlab.gitaly.persistence.size', value: '1Gi' }];
  const patch = [
    { op: 'add', path: '/spec/source/helm/parameters', value: parameters },
    { op: 'replace', path: '/spec/source/targetRevision', value: '10.2.1' },
  ];
  const patches = [{ target: { kind: 'Application', name: 'acme.chart' }, patch }];
  expect(synthOn(argocd, [recent({ patches })]).members[0].facts).toMatchObject({
    chart: '10.2.1',
    gitaly: { size: '1Gi' },
  });
});

test('only the Application of a chart reads as a release', () => {
  expect([readRelease(app('backends')), readRelease(app('chart'))]).toMatchObject([
    undefined,
    { name: 'acme', namespace: 'acme', chart: '10.2.4', values: { upgradeCheck: { enabled: false } } },
  ]);
});

describe('with SOPS', () => {
  const documents = [recent({ secrets: { provider: 'sops', railsSecret: 'rails' } })];
  const withPlugin = withSealed(fleetOn({ ...argocd, argocd: { sopsPlugin: 'sops' } }, documents));

  test('a plugin must be named', () => {
    expect(attempt({ ...withPlugin, ...fleetOn(argocd, documents) }).errors).toEqual([
      expect.stringContaining('clusters.main.argocd.sopsPlugin'),
    ]);
  });

  test('it builds the secrets layer alone, and keys that the chart adds to the Rails Secret stay', () => {
    const { all, one, files } = synth(withPlugin);
    expect(namesOf(all('Application').filter(({ spec }) => spec.source.plugin))).toEqual(['acme.secrets']);
    expect(one('Application', 'acme.secrets').spec).toMatchObject({
      source: { plugin: { name: 'sops' } },
      ignoreDifferences: [{ kind: 'Secret', name: 'rails', jqPathExpressions: ['.data'] }],
      syncPolicy: { syncOptions: expect.arrayContaining(['ApplyOutOfSyncOnly=true']) },
    });
    expect(files.get('main/acme/acme/secrets/kustomization.yaml')).toContain('Prune=false,Delete=false');
    expect([...files].join('')).not.toMatch(/flux/i);
  });
});
