import { withSealed } from '../../test/support/sealed';
import { CHARTS, ofKind, onChart, verified } from './charts';

const source = { url: 'https://git.example.com/fleet.git' };
const clusters = {
  flux: {},
  argo: { sync: 'argocd', source },
  operator: { release: 'gitlab-operator' },
  shift: { platform: 'openshift' },
  argoshift: { platform: 'openshift', sync: 'argocd', source },
};

const annotations = { 'eks.amazonaws.com/role-arn': 'arn:aws:iam::123456789012:role/gitlab' };
const identity = { credentialsSecret: null, identity: { annotations }, region: 'eu-west-1' };

const accountOf = ({ spec }) => spec.serviceAccountName ?? 'default';

describe.each(CHARTS)('chart %s', (chart) => {
  const ha = (name, cluster, spec = {}) => onChart(chart, 'ha', { cluster, ...spec }, name);
  const instances = [
    ...['argo', 'operator', 'shift', 'argoshift'].map((cluster) => ha(cluster, cluster)),
    ha('sops', 'flux', { secrets: { provider: 'sops', railsSecret: 'rails', hostKeysSecret: 'host-keys' } }),
    ha('existing', 'flux', { secrets: { provider: 'existing' } }),
    ha('identity', 'flux', { objectStorage: identity }),
  ];
  let fleet;
  beforeAll(async () => {
    fleet = await verified(withSealed({ 'fleet.yaml': { clusters }, 'instances/fleet.yaml': instances }));
  });

  test.each(instances.map(({ metadata }) => metadata.name))('%s passes', (name) => {
    expect(fleet[name]).toMatchObject({ status: 'passed', findings: [] });
    expect(fleet[name].pods.length).toBeGreaterThan(10);
  });

  test('under Argo CD there is no upgrade check, which would fail the first sync', () => {
    const checks = (name) => fleet[name].pods.filter((pod) => pod.name.endsWith('upgrade-check'));
    expect([checks('argo').length, checks('sops').length]).toEqual([0, 1]);
  });

  test("the verdict on the GitLab Operator's values says what it leaves out", () => {
    expect(fleet.operator.notes).toEqual([expect.stringContaining('GitLab Operator')]);
  });

  test.each(['shift', 'argoshift'])(
    "on OpenShift (%s) every pod's account exists and may use its user id",
    (name) => {
      const { pods, objects, ours } = fleet[name];
      const accounts = [...new Set(pods.map(accountOf))];
      const grant = ofKind(ours, 'RoleBinding').find(({ roleRef }) => roleRef.name.endsWith('nonroot-v2'));
      expect(grant.subjects.map((subject) => subject.name)).toEqual(expect.arrayContaining(accounts));
      const made = ofKind(objects, 'ServiceAccount').map(({ metadata }) => metadata.name);
      expect([...made, 'default']).toEqual(expect.arrayContaining(accounts));
      for (const { spec } of pods) {
        for (const container of [...(spec.initContainers ?? []), ...spec.containers])
          expect(container.securityContext?.runAsUser ?? spec.securityContext.runAsUser).toBeGreaterThan(0);
      }
    },
  );

  test('every pod that mounts a storage document runs as the workload identity', () => {
    const { pods, objects } = fleet.identity;
    const clients = pods.filter(({ spec }) =>
      /identity-gitlab-(object-storage|registry-storage|s3cmd)/.test(JSON.stringify(spec.volumes)),
    );
    expect(clients.length).toBeGreaterThan(4);
    for (const pod of clients) {
      const account = ofKind(objects, 'ServiceAccount').find(
        ({ metadata }) => metadata.name === accountOf(pod),
      );
      expect([pod.name, account?.metadata.annotations]).toMatchObject([pod.name, annotations]);
    }
  });

  test("the pods mount the user's own Rails keys and host keys", () => {
    const text = JSON.stringify(fleet.sops.pods);
    expect(text).toMatch(/"name":"rails"/);
    expect(text).toMatch(/"name":"host-keys"/);
    expect(text).not.toMatch(/sops-rails-secret|sops-gitlab-shell-host-keys/);
  });
});
