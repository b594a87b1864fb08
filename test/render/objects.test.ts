import { parse } from 'yaml';
import { instance, profile } from '../support/documents';
import { attempt, errorsOf, synth, synthOne } from '../support/synth';
import { attemptOn, recent, SYNCS, synthOn, TARGETS } from '../support/targets';
import { bucket, claim, externalSecret, manifest, policy, withObject } from '../support/objects';

const PRUNE = 'kustomize.toolkit.fluxcd.io/prune';

test.each(TARGETS)('%s: an object goes into its layer, and something applies that', (_title, cluster) => {
  const layers = ['secrets', 'backends', 'release', 'post'];
  const objects = Object.fromEntries(layers.map((layer) => [layer, { layer, manifest: policy(layer) }]));
  const objectStorage = { endpoint: 'https://s3.example.com', region: 'eu' };
  const { files, objects: all } = synthOn(cluster, [recent({ objects, objectStorage })]);
  for (const layer of layers) {
    const folder = `main/acme/acme/${layer}`;
    expect(parse(files.get(`${folder}/networkpolicy-${layer}.yaml`)).metadata.namespace).toBe('acme');
    expect(parse(files.get(`${folder}/kustomization.yaml`)).resources).toContain(
      `networkpolicy-${layer}.yaml`,
    );
    expect(all.filter(({ spec }) => (spec?.path ?? spec?.source?.path)?.endsWith(folder))).toHaveLength(1);
  }
});

test("the cluster's, a profile's and an instance's merge by key, and null removes one", () => {
  const defaults = { objects: { a: { manifest: policy('a') }, b: { manifest: policy('b') } } };
  const shared = profile('shared', { objects: { c: { manifest: policy('{name}-c') } } });
  const own = { b: null, c: { manifest: { spec: { policyTypes: ['Egress'] } } } };
  const { all, warnings } = synthOn({ defaults }, [shared, instance({ profile: 'shared', objects: own })]);
  expect(all('NetworkPolicy').map(({ metadata, spec }) => [metadata.name, spec])).toEqual([
    ['a', { podSelector: {} }],
    ['acme-c', { podSelector: {}, policyTypes: ['Egress'] }],
  ]);
  expect(warnings).toEqual([]);
});

test('a null that removes nothing is a warning', () => {
  const shared = profile('shared', withObject(policy()));
  const { warnings } = synth([shared, instance({ profile: 'shared', objects: { mien: null } })]);
  expect(warnings).toEqual([expect.stringMatching(/objects\.mien: is empty[^]*"mine"/)]);
});

test("placeholders expand, but not another program's, nor in a verbatim object", () => {
  const data = { ours: '{name} {namespace} {release}', theirs: '${name} {{name}} %{name}' };
  const dataOf = (entry) => {
    const spec = {
      helm: { releaseName: 'gl' },
      ...withObject(manifest('v1', 'ConfigMap', 'c', { data }), entry),
    };
    return synthOne(spec, { namespace: 'team' }).one('ConfigMap', 'c').data;
  };
  expect(dataOf({})).toEqual({ ...data, ours: 'acme team gl' });
  expect(dataOf({ verbatim: true })).toEqual(data);
});

test.each([
  [policy(), undefined, undefined],
  [policy(), true, 'disabled'],
  [claim(), undefined, 'disabled'],
  [claim(), false, undefined],
])('what is retained is kept from pruning (%#)', (object, retained, prune) => {
  expect(synthOne(withObject(object, { retained })).one(object.kind).metadata.annotations[PRUNE]).toBe(prune);
});

test('the next layer waits for an ExternalSecret, but not for a claim that no pod uses yet', () => {
  const objects = {
    a: { layer: 'secrets', manifest: externalSecret('token') },
    b: { layer: 'secrets', manifest: claim() },
  };
  const names = synthOne({ objects })
    .one('Kustomization', 'acme.secrets')
    .spec.healthChecks.map(({ name }) => name);
  expect(names).toContain('mine');
  expect(names).not.toContain('exports');
});

test('retiring takes away the objects of the release, and keeps the earlier layers', () => {
  const objects = { a: { manifest: policy('a') }, b: { layer: 'backends', manifest: policy('b') } };
  expect(synthOne({ objects, retired: true }).one('NetworkPolicy').metadata.name).toBe('b');
});

test('a patch reaches one by its kind, or by its name', () => {
  const patch = [{ op: 'add', path: '/metadata/labels/x', value: 'y' }];
  const labelsUnder = (target) =>
    synthOne({ ...withObject(externalSecret('token')), patches: [{ target, patch }] }).one(
      'ExternalSecret',
      'mine',
    ).metadata.labels;
  expect(labelsUnder({ kind: 'ExternalSecret' }).x).toBe('y');
  expect(labelsUnder({ kind: 'ExternalSecret', name: 'mine' }).x).toBe('y');
});

test.each([
  ['a Secret', manifest('v1', 'Secret', 's', { stringData: { a: 'hunter2' } }), /plaintext Secret/],
  ['a password', manifest('v1', 'ConfigMap', 'c', { data: { password: 'hunter2' } }), /literal credential/],
  ['no kind', { apiVersion: 'v1', metadata: { name: 'a' } }, /has no kind/],
  ['a path for a name', policy('../../x'), /metadata\.name: is not valid/],
  ['a list', manifest('v1', 'List', 'l', { items: [] }), /is a list of objects/],
  ['a bare placeholder', policy('a', { spec: { x: { name: null } } }), /Put it in quotes/],
  ["the instance's Namespace", manifest('v1', 'Namespace', 'acme'), /own Namespace/],
  [
    "Flux's namespace",
    policy('a', { metadata: { namespace: 'flux-system' } }),
    /belongs to the cluster's sync/,
  ],
  [
    'one of ours',
    manifest('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'acme'),
    /HelmRelease acme is used twice/,
  ],
])('%s is refused', (_title, object, message) => {
  const errors = errorsOf(withObject(object));
  expect(errors).toContainEqual(expect.stringMatching(message));
  expect(errors[0]).toMatch(/^instances\/fleet\.yaml:\d+:\d+: error: spec\.objects\.mine/);
  expect(errors.join()).not.toContain('hunter2');
});

test('two instances of a namespace cannot both have one object', () => {
  const errorsWith = (name) =>
    attempt([
      profile('shared', withObject(policy(name))),
      ...['a', 'b'].map((each) => instance({ profile: 'shared' }, { name: each, namespace: 'team' })),
    ]).errors;
  expect(errorsWith('deny')).toEqual([
    expect.stringMatching(/NetworkPolicy deny is used by both[^]*\{name\}/),
  ]);
  expect(errorsWith('{name}-deny')).toEqual([]);
});

describe('what the sync tool may not apply', () => {
  const LOCKED = { flux: { lockdown: true } };
  const elsewhere = policy('a', { metadata: { namespace: 'other' } });
  const priority = manifest('scheduling.k8s.io/v1', 'PriorityClass', 'high', { value: 1 });
  const rules = [{ apiGroups: [''], resources: ['pods/exec'], verbs: ['create'] }];
  const role = manifest('rbac.authorization.k8s.io/v1', 'Role', 'shell', { rules });
  const errorsOn = (cluster, object, spec = {}) =>
    attemptOn(cluster, [
      recent({
        ...withObject(object),
        objectStorage: { endpoint: 'https://s3.test', region: 'eu' },
        ...spec,
      }),
    ]).errors;

  test.each([
    ['lockdown', LOCKED, bucket()],
    ['lockdown', LOCKED, role],
    ['an AppProject', SYNCS.argocd, elsewhere],
    ['an AppProject', SYNCS.argocd, priority],
  ])('under %s is refused until the patch in the message is added (%#)', (_title, cluster, object) => {
    const [error] = errorsOn(cluster, object);
    const patches = [parse(/add to patches: (.*)/.exec(error)[1])];
    expect(errorsOn(cluster, object, { patches })).toEqual([]);
  });

  test.each([elsewhere, priority])('under lockdown a $kind outside the namespace is refused', (object) => {
    expect(errorsOn(LOCKED, object)).toEqual([expect.stringContaining("outside the instance's namespace")]);
    expect(errorsOn({}, object)).toEqual([]);
  });

  test('under lockdown the usual kinds need nothing', () => {
    const route = manifest('gateway.networking.k8s.io/v1', 'HTTPRoute', 'docs');
    expect([policy(), route, externalSecret('token')].flatMap((each) => errorsOn(LOCKED, each))).toEqual([]);
  });
});
