import { parse } from 'yaml';
import { SHAPES } from '../support/shapes';
import { attempt, errorsOf, synthOne } from '../support/synth';
import { instance } from '../support/documents';

const layers = (result) =>
  Object.fromEntries(result.all('Kustomization').map(({ metadata, spec }) => [metadata.name, spec]));

test('the release waits for the backends, and they for the secrets', () => {
  const result = synthOne();
  const { 'acme.secrets': secrets, 'acme.backends': backends, 'acme.release': release } = layers(result);
  expect([secrets.dependsOn, backends.dependsOn, release.dependsOn]).toEqual([
    undefined,
    [{ name: 'acme.secrets' }],
    [{ name: 'acme.backends' }],
  ]);
  expect(
    secrets.healthChecks
      .filter(({ kind }) => kind === 'ExternalSecret')
      .map(({ name }) => name)
      .sort(),
  ).toEqual(
    result
      .all('ExternalSecret')
      .map(({ metadata }) => metadata.name)
      .sort(),
  );
  for (const { path } of [secrets, backends, release])
    expect(result.files.has(`${path.replace('./dist/', '')}/kustomization.yaml`)).toBe(true);
});

test('a layer with nothing in it is left out of the chain', () => {
  expect(layers(synthOne(SHAPES.operator('acme')))['acme.release'].dependsOn).toEqual([
    { name: 'acme.secrets' },
  ]);
});

test.each([
  ['small', ['PerconaPGCluster acme-pg', 'StatefulSet acme-redis']],
  [
    'ha',
    [
      'PerconaPGCluster acme-pg',
      'RedisReplication acme-redis-ha',
      'StatefulSet acme-redis-ha-sentinel',
      'Elasticsearch acme-search',
    ],
  ],
])(
  '%s backends are checked by their status, or by their StatefulSet if they have none',
  (shape, expected) => {
    const { healthChecks, healthCheckExprs, wait } = layers(synthOne(SHAPES[shape]('acme')))['acme.backends'];
    expect(healthChecks.map(({ kind, name }) => `${kind} ${name}`)).toEqual(expected);
    expect(healthCheckExprs.map(({ kind }) => kind)).toEqual(
      healthChecks.map(({ kind }) => kind).filter((kind) => kind !== 'StatefulSet'),
    );
    expect(wait).toBeUndefined();
  },
);

test('the release has a fixed name and a long timeout, and is never rolled back or uninstalled', () => {
  const { spec } = synthOne({ helm: { releaseName: 'gitlab' } }).one('HelmRelease', 'acme');
  const retry = { strategy: { name: 'RetryOnFailure', retryInterval: '5m' } };
  expect([spec.releaseName, spec.timeout, spec.install, spec.upgrade]).toEqual([
    'gitlab',
    '70m',
    retry,
    retry,
  ]);
});

test('suspending stops every layer, and the root itself delivers the suspended release', () => {
  const result = synthOne({ suspend: true });
  const release = result.one('HelmRelease');
  expect([...result.all('Kustomization'), release].map(({ spec }) => spec.suspend)).toEqual([
    true,
    true,
    true,
    true,
  ]);
  expect(parse(result.files.get('default/acme/acme/kustomization.yaml')).resources).toContain(
    'release/helmrelease-acme.yaml',
  );
  expect(release.metadata.annotations['kustomize.toolkit.fluxcd.io/prune']).toBe('disabled');
});

test('retiring removes the release and changes nothing else that is applied', () => {
  const [active, retired] = [synthOne().files, synthOne({ retired: true }).files];
  const differing = [...active.keys()].filter((path) => active.get(path) !== retired.get(path));
  expect(differing.map((path) => path.replace('default/acme/acme/', '')).sort()).toEqual([
    'facts.yaml',
    'kustomization-acme.release.yaml',
    'kustomization.yaml',
    'release/configmap-acme-backup-job.yaml',
    'release/configmap-acme-gitlab-chart-info.yaml',
    'release/helmrelease-acme.yaml',
    'release/kustomization.yaml',
  ]);
});

test('a version bump changes one line of the release, and the facts', () => {
  const [before, after] = ['18.5.5', '18.5.7'].map((version) => synthOne({ version }).files);
  const changed = [...after].flatMap(([path, text]) =>
    text.split('\n').filter((line) => !before.get(path).split('\n').includes(line)),
  );
  expect(changed.map((line) => line.trim()).sort()).toEqual([
    'chart: 9.5.7',
    'gitlab: 18.5.7',
    'version: 9.5.7',
  ]);
});

describe('secrets', () => {
  test('without a store, a Role reads just the credentials', () => {
    const result = synthOne();
    expect(result.one('Role').rules).toEqual([
      { apiGroups: [''], resources: ['secrets'], verbs: ['get'], resourceNames: ['acme-s3'] },
    ]);
    expect(result.one('ExternalSecret', 'acme-gitlab-s3cmd').spec.secretStoreRef).toEqual({
      kind: 'SecretStore',
      name: result.one('SecretStore').metadata.name,
    });
  });

  test('a named store delivers every Secret that the instance names', () => {
    const result = synthOne({
      ...SHAPES.operator('acme'),
      secrets: { store: { name: 'vault', keyPrefix: 'gitlab/{name}/' }, copyToStore: false },
    });
    const delivered = result.all('ExternalSecret').filter(({ spec }) => !spec.target.template?.data);
    expect(
      delivered.map(({ spec }) => `${spec.dataFrom[0].extract.key} -> ${spec.target.name}`).sort(),
    ).toEqual(['acme-s3', 'pg', 'redis', 'smtp'].map((name) => `gitlab/acme/${name} -> ${name}`));
    expect(result.all('SecretStore')).toEqual([]);
  });
});

describe('patches', () => {
  const patch = (kind, operation, name) => ({ patches: [{ target: { kind, name }, patch: [operation] }] });

  test('change any object of ours, and the facts follow', () => {
    const result = synthOne({
      patches: [
        ...patch('HelmRelease', { op: 'replace', path: '/spec/releaseName', value: 'legacy' }).patches,
        ...patch('Kustomization', { op: 'replace', path: '/spec/interval', value: '1h' }, 'acme.release')
          .patches,
        ...patch('PerconaPGCluster', { op: 'replace', path: '/spec/instances/0/name', value: 'instance1' })
          .patches,
      ],
    });
    expect(Object.values(layers(result)).map(({ interval }) => interval)).toEqual(['10m', '10m', '1h']);
    const { facts } = result.members[0];
    expect([facts.releaseName, Object.keys(facts.stores.postgres.volumes)]).toEqual([
      'legacy',
      ['instance1', 'repo1'],
    ]);
  });

  test('a renamed backend is the one that is waited for, with a warning', () => {
    const result = synthOne(patch('Redis', { op: 'replace', path: '/metadata/name', value: 'cache' }));
    expect(layers(result)['acme.backends'].healthChecks.map(({ name }) => name)).toEqual([
      'acme-pg',
      'cache',
    ]);
    expect(result.warnings).toEqual([expect.stringContaining('not what refers to it')]);
  });

  test('replacing all annotations warns that the protection from pruning goes', () => {
    const { warnings } = synthOne(
      patch('Redis', { op: 'add', path: '/metadata/annotations', value: { a: 'b' } }),
    );
    expect(warnings).toEqual([expect.stringContaining('kustomize.toolkit.fluxcd.io/prune')]);
    expect(
      synthOne(patch('Redis', { op: 'add', path: '/metadata/annotations/a', value: 'b' })).warnings,
    ).toEqual([]);
  });

  test('replacing all post-renderers warns that the one for recovery goes', () => {
    const own = { kustomize: { images: [{ name: 'a', newName: 'b' }] } };
    const warningsOf = (path, value) => synthOne(patch('HelmRelease', { op: 'add', path, value })).warnings;
    expect(warningsOf('/spec/postRenderers', [own])).toEqual([
      expect.stringMatching(/patches.*replaces all post-renderers/),
    ]);
    expect(warningsOf('/spec/postRenderers/-', own)).toEqual([]);
  });

  test('a list that many paths share is patched in one place only', () => {
    const tolerations = [{ key: 'a' }];
    const remove = { op: 'remove', path: '/spec/values/registry/tolerations/0' };
    const { registry, upgradeCheck } = synthOne({
      placement: { tolerations },
      ...patch('HelmRelease', remove),
    }).values();
    expect([registry.tolerations, upgradeCheck.tolerations]).toEqual([[], tolerations]);
  });

  test.each([
    [patch('Helmrelease', { op: 'remove', path: '/spec' }), 'Did you mean "HelmRelease"?'],
    [patch('Redis', { op: 'remove', path: '/spec' }, 'acme-reddis'), 'Did you mean "acme-redis"?'],
    [patch('Redis', { op: 'replace', path: '/spec/no/such', value: 1 }), 'the path does not resolve'],
    [patch('Redis', { op: 'test', path: '/kind', value: 'x' }), 'the test fails'],
    [patch('Redis', { op: 'replace', path: '/metadata/name', value: '../../x' }), 'no valid name'],
    [patch('Redis', { op: 'replace', path: '/kind', value: '../x' }), 'changes the kind'],
    [patch('Redis', { op: 'add', path: '/__proto__/polluted', value: 1 }), 'cannot be applied'],
    [patch('Redis', { op: 'add', path: '/constructor/prototype/polluted', value: 1 }), 'cannot be applied'],
    [patch('Redis', { op: 'add', path: '/constructor/polluted', value: 1 }), 'cannot be applied'],
    [patch('Redis', { op: 'add', path: '/toString/polluted', value: 1 }), 'cannot be applied'],
    [patch('Redis', { op: 'copy', from: '/constructor', path: '/spec/x' }), 'cannot be applied'],
  ])('%j is an error', (spec, hint) => {
    expect(errorsOf(spec)).toEqual([expect.stringContaining(hint)]);
    expect([{}.polluted, Object.polluted, {}.toString.polluted]).toEqual([undefined, undefined, undefined]);
  });

  test('two objects cannot be given one name', () => {
    const { errors } = attempt([
      instance(patch('ExternalSecret', { op: 'replace', path: '/metadata/name', value: 'same' })),
    ]);
    expect(errors).toEqual([expect.stringContaining('the ExternalSecret same is used twice')]);
  });
});
