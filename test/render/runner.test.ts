import { render } from '../../src/render/render';
import { accountOf } from '../../src/render/secrets/account';
import { planned, PROVIDERS } from '../plans/support';
import { onCloud } from '../support/clouds';
import { instance, profile } from '../support/documents';
import { allows } from '../support/policies';
import { attempt, errorsOf, synth, synthOne } from '../support/synth';
import { attemptOn, recent, SYNCS, synthOn } from '../support/targets';
import { EVERYTHING, NAMED_TOKEN, RUNNER, written } from '../support/runner';

const withRunner = (runner, spec = {}) => ({ ...spec, runner: { ...RUNNER.runner, ...runner } });

const entryOf = (fleet, name) =>
  accountOf(render(fleet.members[0].instance)).find((each) => each.name === name);

test.each(Object.entries(PROVIDERS))('the token comes as any Secret does: %s', (provider, spec) => {
  const { fleet } = planned({ ...spec, ...RUNNER });
  expect(entryOf(fleet, 'runner-token')).toMatchObject({
    madeBy: 'user',
    keys: ['runner-token'],
    usedBy: 'the runner',
  });
  const delivering = [...fleet.files.keys()].filter((path) => path.endsWith('runner-token.yaml'));
  expect(delivering).toHaveLength(['store', 'sops'].includes(provider) ? 1 : 0);
});

test.each([
  ['Flux under lockdown', { flux: { lockdown: true } }],
  ['Argo CD', SYNCS.argocd],
])("under %s the root applies all that is in the jobs' namespace", (_, cluster) => {
  const { files } = synthOn(cluster, [recent(EVERYTHING)]);
  const outside = [...files].filter(([, text]) => /^ {2}name(space)?: acme-jobs$/m.test(text));
  expect(outside.map(([path]) => path.replace('main/acme/acme/', '')).sort()).toEqual([
    'namespace-acme-jobs.yaml',
    'networkpolicy-acme.jobs.yaml',
    'role-acme-runner.yaml',
    'rolebinding-acme-runner.yaml',
    'serviceaccount-acme-job.yaml',
  ]);
});

test("OpenShift lets the runner's pod have its fixed user", () => {
  const { subjects } = synthOn({ platform: 'openshift' }, [recent(RUNNER)]).one(
    'RoleBinding',
    'acme-nonroot',
  );
  expect(subjects.map(({ name }) => name)).toContain('acme-gitlab-runner');
});

test('the GitLab Operator has no runner', () => {
  expect(attemptOn({ release: 'gitlab-operator' }, [recent(RUNNER)]).errors).toEqual([
    expect.stringContaining('the GitLab Operator installs no runner'),
  ]);
});

test('a profile gives each instance a namespace of its own', () => {
  const ci = profile('ci', withRunner({ namespace: 'ci-{name}', concurrent: 4 }));
  const fleet = synth([ci, ...['a', 'b'].map((name) => instance({ profile: 'ci' }, { name }))]);
  expect(
    fleet
      .all('Role')
      .filter(({ metadata }) => metadata.name.endsWith('-runner'))
      .map(({ metadata }) => metadata.namespace),
  ).toEqual(['ci-a', 'ci-b']);
  expect(fleet.values('a')['gitlab-runner'].concurrent).toBe(4);
});

test.each([
  [{ runner: {} }, 'runner.tokenSecret: is required'],
  [withRunner({ namespace: 'acme' }), "in acme, which is GitLab's own"],
  [withRunner({ namespace: 'flux-system' }), "which is the cluster's"],
  [withRunner({ namespace: 'kube-system' }), "which is the cluster's"],
  [withRunner({ namespace: '{name}-' }), 'which Kubernetes refuses'],
  [withRunner({ cacheBucket: 'acme-lfs' }), 'the bucket acme-lfs is used twice'],
  [withRunner({}, written({ runners: { config: '[[runners]]' } })), 'cannot be merged'],
  [withRunner({}, written({ rbac: { create: true } })), 'outside the namespace acme-jobs'],
  [withRunner({}, written({ extraEnv: { KUBERNETES_NAMESPACE: 'b' } })), 'outside the namespace acme-jobs'],
])('%j is refused', (spec, message) => {
  expect(errorsOf(spec)).toContainEqual(expect.stringContaining(message));
});

test.each([
  ["another instance's jobs", withRunner({ namespace: 'ci' }), withRunner({ namespace: 'ci' }), 'ci'],
  ['a later instance', withRunner({ namespace: 'b' }), {}, 'b'],
  ['an earlier instance', {}, withRunner({ namespace: 'a' }), 'a'],
])('jobs share no namespace with %s', (_, a, b, namespace) => {
  expect(attempt([instance(a, { name: 'a' }), instance(b, { name: 'b' })]).errors).toEqual([
    expect.stringContaining(`the namespace ${namespace} is used by both`),
  ]);
});

test('a cache that has no bucket warns, unless it is turned off', () => {
  const unnamed = { objectStorage: { bucketPrefix: null, buckets: { backups: 'backups' } } };
  expect(synthOne(withRunner({}, unnamed)).warnings).toEqual([expect.stringContaining('jobs get no cache')]);
  const { warnings, values } = synthOne(withRunner({ cacheBucket: false }, unnamed));
  expect(warnings).toEqual([]);
  expect(values()['gitlab-runner'].runners.config).not.toContain('cache');
});

test.each([
  [{}, ''],
  [{ images: { mirror: 'harbor.example.com' } }, 'harbor.example.com/'],
])("on OpenShift, with %j, jobs get the runner's helper for it and a home to write to", (spec, mirror) => {
  const { members } = synthOn({ platform: 'openshift' }, [recent({ ...RUNNER, ...spec })]);
  const { config } = render(members[0].instance).release.values['gitlab-runner'].runners;
  expect(config).toContain(
    `helper_image = "${mirror}registry.gitlab.com/gitlab-org/ci-cd/gitlab-runner-ubi-images/gitlab-runner-helper-ocp:x86_64-v`,
  );
  expect(config).toMatch(/"HOME=(\S+)"[^]*volumes\.empty_dir\]\]\n.*\n +mount_path = "\1"/);
  expect(synthOne(RUNNER).values()['gitlab-runner'].runners.config).not.toMatch(/HOME|helper_image/);
});

describe('network policies', () => {
  const { objects, warnings } = synthOne(EVERYTHING);
  const job = { namespace: 'acme-jobs', labels: {} };
  const ofRelease = (app) => ({ namespace: 'acme', labels: { release: 'acme', app } });
  const runner = ofRelease('acme-gitlab-runner');
  const outside = { address: '192.0.2.1' };

  test.each([
    ['the runner', runner],
    ['a job', job],
  ])('let %s reach what it needs, and no more', (_, pod) => {
    expect([443, 3128, 9000, 22].map((port) => allows(objects, pod, outside, port))).toEqual([
      true,
      true,
      true,
      false,
    ]);
    expect(allows(objects, pod, { namespace: 'kube-system' }, 53, 'UDP')).toBe(true);
    expect(allows(objects, pod, { namespace: 'ingress', labels: { app: 'controller' } }, 8443)).toBe(true);
    expect(allows(objects, pod, { address: '10.9.0.1' }, 8443)).toBe(true);
    expect(allows(objects, pod, ofRelease('gitaly'), 8075)).toBe(false);
    expect(allows(objects, job, pod, 443)).toBe(false);
  });

  test("open the API server's own port to the runner alone, and warn of nothing", () => {
    expect([runner, job].map((pod) => allows(objects, pod, outside, 6443))).toEqual([true, false]);
    expect(warnings).toEqual([]);
  });

  const CLOSED_RUNNER = { ...RUNNER, networkPolicy: { enabled: true } };
  const both = (spec, to, port) => {
    const closed = synthOne(spec).objects;
    return [runner, job].map((pod) => allows(closed, pod, to, port));
  };

  test("let both reach a Gateway at the port of Envoy's pods", () => {
    const envoy = { namespace: 'envoy-gateway-system', labels: {} };
    const routed = { ...CLOSED_RUNNER, version: '19.2', gateway: { name: 'public' } };
    expect(both(routed, envoy, 10443)).toEqual([true, true]);
    expect(both(CLOSED_RUNNER, envoy, 10443)).toEqual([false, false]);
  });

  test.each([
    ['169.254.169.254', 80, onCloud('gcsidentity', {}, CLOSED_RUNNER)],
    ['169.254.169.252', 988, onCloud('gcsidentity', {}, CLOSED_RUNNER)],
    [
      '169.254.170.23',
      80,
      { ...CLOSED_RUNNER, objectStorage: { credentialsSecret: null, region: 'eu-west-1', identity: {} } },
    ],
  ])('let the runner take its identity from %s:%d, and not a job', (address, port, spec) => {
    expect(both(spec, { address }, port)).toEqual([true, false]);
  });

  test('keep the metadata service from jobs when its port is open to other hosts', () => {
    const closed = synthOne({
      ...CLOSED_RUNNER,
      objectStorage: { endpoint: 'http://s3.corp.example' },
    }).objects;
    const reaches = (to) => allows(closed, job, to, 80);
    expect([outside, { address: '2001:db8::1' }, { namespace: 'storage' }].every(reaches)).toBe(true);
    expect([{ address: '169.254.169.254' }, { address: 'fd00:ec2::254' }].some(reaches)).toBe(false);
  });

  test("take a peer without a namespace to be in the instance's", () => {
    const fleet = synthOne({
      ...RUNNER,
      networkPolicy: { enabled: true, egressTo: [{ pods: { app: 'x' } }] },
    });
    expect(fleet.one('NetworkPolicy', 'acme.jobs').spec.egress.at(-1).to).toEqual([
      {
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'acme' } },
        podSelector: { matchLabels: { app: 'x' } },
      },
    ]);
  });
});

describe('a runner from helm.values', () => {
  test('is told that the chart ignores runners.secret, and that it can read the Secrets', () => {
    const fleet = synthOne(written({ runners: { secret: 'runner-token' } }));
    expect(fleet.warnings).toHaveLength(2);
    expect(fleet.warnings.join()).toMatch("GitLab's chart does not read");
    expect(fleet.warnings.join()).toMatch("can read GitLab's Secrets");
    expect(entryOf(fleet, 'runner-token').usedBy).toMatch(/^nothing/);
  });

  test('has no warning once it is set apart, and its token is listed as yours', () => {
    const config = '[[runners]]\n[runners.kubernetes]\nnamespace = "ci" # ours\n';
    const fleet = synthOne(written({ runners: { jobNamespace: 'ci', config } }, NAMED_TOKEN));
    expect(fleet.warnings).toEqual([]);
    expect(entryOf(fleet, 'runner-token').madeBy).toBe('user');
  });
});
