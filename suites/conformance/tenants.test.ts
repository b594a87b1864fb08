import { isObjectFile } from '../../src/render/output/tree';
import { manifest, policy } from '../../test/support/objects';
import { run } from '../../test/support/folder';
import { SHAPES } from '../../test/support/shapes';
import { attemptOn, recent, synthOn } from '../../test/support/targets';
import { createNamespacesOf, kubectl } from './cluster';

const tenant = (name, spec) =>
  recent({ ...spec, monitoring: { enabled: true }, access: { groups: [`${name}-team`] } }, { name });

const cluster = { flux: { lockdown: true }, platform: 'openshift' };
const fleet = synthOn(cluster, [tenant('red', SHAPES.ha('red')), tenant('blue')]);

const LAYER = /\/(secrets|backends|release|post)\//;
const stream = ({ files }, wanted) =>
  [...files]
    .filter(([path]) => isObjectFile(path) && wanted(path))
    .map(([, text]) => text)
    .join('---\n');

beforeAll(() => {
  const root = stream(fleet, (path) => !LAYER.test(path));
  createNamespacesOf(root);
  kubectl(['apply', '--server-side', '-f', '-'], root);
});

/** `request` is as `kubectl auth can-i` takes it. */
const canI = (who, request) => run('kubectl', ['auth', 'can-i', ...request.split(' '), ...who]).stdout.trim();

describe('a group of access.groups', () => {
  const member = ['--as', 'someone', '--as-group', 'red-team'];

  test.each([
    'list pods -n red',
    'get pods --subresource log -n red',
    'watch events -n red',
    'get statefulsets.apps -n red',
    'get perconapgclusters.pgv2.percona.com -n red',
    'get objectstores.barmancloud.cnpg.io -n red',
    'get helmreleases.helm.toolkit.fluxcd.io -n red',
  ])('may %s', (request) => expect(canI(member, request)).toBe('yes'));

  test.each([
    'get secrets -n red',
    'list secrets -n red',
    'watch secrets -n red',
    'create pods --subresource exec -n red',
    'get pods --subresource exec -n red',
    'create pods -n red',
    'patch deployments.apps -n red',
    'create serviceaccounts --subresource token -n red',
    'list pods -n blue',
    'list pods --all-namespaces',
  ])('may not %s', (request) => expect(canI(member, request)).toBe('no'));
});

describe.each([
  ['layers', fleet.one('Kustomization', 'red.backends')],
  ['chart', fleet.one('HelmRelease', 'red')],
])("under lockdown, the account that applies an instance's %s", (_, { metadata, spec }) => {
  const account = ['--as', `system:serviceaccount:${metadata.namespace}:${spec.serviceAccountName}`];

  test.each([
    'create secrets -n red',
    'create jobs.batch -n red',
    'patch clusters.postgresql.cnpg.io -n red',
    'create objectstores.barmancloud.cnpg.io -n red',
    'watch statefulsets.apps -n red',
    'patch ingresses.networking.k8s.io -n red',
    'delete helmreleases.helm.toolkit.fluxcd.io -n red',
  ])('may %s', (request) => expect(canI(account, request)).toBe('yes'));

  test.each([
    'get secrets -n blue',
    'create deployments.apps -n blue',
    'get secrets -n flux-system',
    'patch kustomizations.kustomize.toolkit.fluxcd.io -n flux-system',
    'delete namespaces/red -n red',
    'delete resourcequotas -n red',
    'escalate roles.rbac.authorization.k8s.io -n red',
    'bind roles.rbac.authorization.k8s.io/another -n red',
    'bind clusterroles.rbac.authorization.k8s.io -n red',
    'impersonate serviceaccounts -n red',
    'create clusterrolebindings.rbac.authorization.k8s.io',
  ])('may not %s', (request) => expect(canI(account, request)).toBe('no'));
});

describe('under lockdown', () => {
  const applyAs = (namespace, input, ...flags) => {
    const { serviceAccountName } = fleet.one('Kustomization', `${namespace}.backends`).spec;
    const account = `system:serviceaccount:flux-system:${serviceAccountName}`;
    return run('kubectl', ['apply', '--server-side', '--as', account, ...flags, '-f', '-'], { input });
  };
  const layersOf = (source, name) =>
    stream(source, (path) => path.startsWith(`main/${name}/`) && LAYER.test(path));

  test("a layer passes Flux's dry run, in which a binding's Role does not exist yet", () => {
    expect(applyAs('blue', layersOf(fleet, 'blue'), '--dry-run=server')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('rolebinding.rbac.authorization.k8s.io/blue-secret-reader'),
    });
  });

  test.each(['red', 'blue'])('every layer of %s can be applied by its own account', (name) => {
    expect(applyAs(name, layersOf(fleet, name))).toMatchObject({ status: 0, stderr: '' });
  });

  test("as can the GitLab Operator's resource", () => {
    const withOperator = synthOn({ ...cluster, release: 'gitlab-operator' }, [tenant('blue')]);
    expect(applyAs('blue', layersOf(withOperator, 'blue')).stdout).toContain('gitlab.apps.gitlab.com/blue');
  });

  const role = (resource) =>
    manifest('rbac.authorization.k8s.io/v1', 'Role', 'mine', {
      rules: [{ apiGroups: [''], resources: [resource], verbs: ['create'] }],
    });

  test.each([
    [policy(), true],
    [role('pods'), true],
    [role('pods/exec'), false],
    [manifest('v1', 'ResourceQuota', 'mine'), false],
    [policy('mine', { metadata: { namespace: 'red' } }), false],
    [manifest('scheduling.k8s.io/v1', 'PriorityClass', 'mine', { value: 1 }), false],
  ])("synthesis accepts one of the user's objects exactly if the server does (%#)", (object, isAllowed) => {
    const { errors, files } = attemptOn(cluster, [
      tenant('blue', { objects: { mine: { manifest: object } } }),
    ]);
    const { status, stderr } = applyAs(
      'blue',
      stream({ files }, (path) => files.get(path).includes('/object: mine')),
    );
    expect([errors.length === 0, status === 0, !/forbidden/i.test(stderr)]).toEqual([
      isAllowed,
      isAllowed,
      isAllowed,
    ]);
  });

  test("and none by another's", () => {
    expect(applyAs('red', layersOf(fleet, 'blue'))).toMatchObject({ status: 1, stdout: '' });
  });
});
