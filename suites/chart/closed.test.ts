import { gte } from 'semver';
import { listImages } from '../../src/verify/image-list';
import { CLOSED, MIRROR, PROXY } from '../../test/support/closed';
import { onCloud } from '../../test/support/clouds';
import { cli, tempFleet } from '../../test/support/folder';
import { allows } from '../../test/support/policies';
import { EXTERNAL, MANAGED, withDatabase } from '../../test/support/registry';
import { synth } from '../../test/support/synth';
import { SYNCS } from '../../test/support/targets';
import { CHARTS, ofKind, onChart, selects, verified } from './charts';
import { backendPodsOf, behind, chartPodsOf, connectionsOf, containersOf, portNamed } from './connections';

const closed = { ...CLOSED, monitoring: { enabled: true }, backup: { schedule: '0 2 * * *' } };
const OUTSIDE = { address: '203.0.113.7' };
const CONTROLLER = { namespace: 'ingress', labels: { app: 'controller' } };
const PROMETHEUS = { namespace: 'monitoring', labels: {} };

/** Turns on the pods that no field does. */
const MORE_PODS = {
  global: {
    appConfig: {
      incomingEmail: {
        enabled: true,
        address: 'in+%{key}@example.com',
        host: 'imap.example.com',
        user: 'in',
        password: { secret: 'imap' },
      },
    },
  },
  gitlab: { gitaly: { cgroups: { enabled: true } } },
};

const fleetOn = (chart) => ({
  'fleet.yaml': { clusters: { default: { flux: { lockdown: true } }, argo: SYNCS.argocd } },
  'instances/fleet.yaml': [
    onChart(chart, 'ha', {
      ...closed,
      redis: { topology: 'ha', cache: { managed: true } },
      secrets: { local: ['imap'] },
      helm: { values: MORE_PODS },
    }),
    onChart(chart, 'cnpg', {
      ...closed,
      ...withDatabase(MANAGED, { domains: { registry: 'r.cnpg.example.com' } }),
    }),
    onChart(chart, 'external', { ...closed, ingress: {}, ...withDatabase({ ...EXTERNAL, port: 5433 }) }),
    onChart(chart, 'small', { ...closed, ...onCloud('gcsidentity'), cluster: 'argo' }),
  ],
});

const NAMES = ['ha', 'cnpg', 'external', 'small'];

describe.each(CHARTS.filter((chart) => gte(chart, '9.11.0')))('chart %s on a closed network', (chart) => {
  let fleet;
  beforeAll(async () => {
    fleet = await verified(fleetOn(chart));
  }, 600_000);

  describe.each(NAMES)('%s', (name) => {
    const refused = (connections) =>
      connections
        .filter(({ from, to, port }) => !allows(fleet[name].ours, from, to, port))
        .map(
          ({ from, to, host, port }) =>
            `${from.name ?? from.namespace} -> ${host ?? to.name ?? to.service}:${port}`,
        );

    test('verifies, and the chart reads every value', () => {
      expect(fleet[name]).toMatchObject({ status: 'passed', findings: [] });
      expect(fleet[name].notes.filter((note) => note.includes('passes over'))).toEqual([]);
    });

    test('every container pulls from the mirror, with its Secret', () => {
      const pods = chartPodsOf(fleet[name]);
      const images = pods.flatMap(containersOf).map(({ image }) => image);
      expect(images.length).toBeGreaterThan(20);
      expect(images.filter((image) => !image.startsWith(`${MIRROR}/registry.gitlab.com/`))).toEqual([]);
      for (const { spec } of pods) expect(spec.imagePullSecrets).toEqual([{ name: 'harbor' }]);
    });

    test('every container has the proxy but those of the hooks, and calls no Service through it', () => {
      const [pods, connections] = [chartPodsOf(fleet[name]), connectionsOf(fleet[name])];
      for (const pod of pods.filter(({ labels }) => labels.app !== 'gitlab')) {
        const hosts = connections.filter(({ from, to }) => from.name === pod.name && to.namespace);
        for (const { env } of pod.spec.containers) {
          const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
          expect(variables).toMatchObject({ http_proxy: PROXY, https_proxy: PROXY, HTTPS_PROXY: PROXY });
          const exceptions = variables.no_proxy.split(',');
          expect(hosts.filter(({ host }) => !exceptions.some((each) => host.endsWith(each)))).toEqual([]);
          expect(exceptions.includes('10.0.0.0/8')).toBe(pod.labels.app === 'kas');
        }
      }
    });

    test("every host and port in the pods' configuration is allowed", () => {
      // Every pod is told of the proxy and of GitLab's public addresses, that of Pages even where it is off.
      const isTold = ({ host }) =>
        /^(proxy|pages)\./.test(host) || Object.values(fleet[name].facts.domains).includes(host);
      const connections = connectionsOf(fleet[name]).filter((each) => !isTold(each));
      expect(connections.map(({ port }) => port)).toEqual(
        expect.arrayContaining([5432, 8075, 8181, fleet[name].facts.redis.sentinels ? 26379 : 6379]),
      );
      expect([...new Set(refused(connections))]).toEqual([]);
    });

    test('the ingress controller reaches what the Ingresses name, and nobody else does', () => {
      const services = ofKind(fleet[name].objects, 'Service');
      const ends = ofKind(fleet[name].objects, 'Ingress')
        .flatMap(({ spec }) => spec.rules.flatMap(({ http }) => http.paths))
        .flatMap(({ backend: { service } }) =>
          behind(
            fleet[name],
            services.find(({ metadata }) => metadata.name === service.name),
            service.port.number ?? service.port.name,
          ),
        );
      expect(ends).not.toEqual([]);
      expect(refused(ends.map((end) => ({ ...end, from: CONTROLLER })))).toEqual([]);
      expect(refused(ends.map((end) => ({ ...end, from: PROMETHEUS })))).toHaveLength(ends.length);
    });

    test("Prometheus reaches what the chart's monitors name", () => {
      const { objects } = fleet[name];
      const ends = [
        ...ofKind(objects, 'ServiceMonitor').flatMap(({ spec }) =>
          ofKind(objects, 'Service')
            .filter(({ metadata }) => selects(spec.selector, metadata.labels))
            .flatMap((service) => spec.endpoints.flatMap(({ port }) => behind(fleet[name], service, port))),
        ),
        ...ofKind(objects, 'PodMonitor').flatMap(({ spec }) =>
          chartPodsOf(fleet[name])
            .filter(({ labels }) => selects(spec.selector, labels))
            .flatMap((to) => spec.podMetricsEndpoints.map(({ port }) => ({ to, port: portNamed(to, port) }))),
        ),
      ].filter(({ port }) => port !== undefined);
      expect(ends.length).toBeGreaterThan(4);
      expect(refused(ends.map((end) => ({ ...end, from: PROMETHEUS })))).toEqual([]);
    });

    test('every pod has DNS, the hooks alone the API server, and Rails and Gitaly the proxy', () => {
      const pods = chartPodsOf(fleet[name]);
      const reaching = (to, port, protocol?) =>
        pods.filter((from) => allows(fleet[name].ours, from, to, port, protocol));
      const appsOf = (some) => [...new Set(some.map(({ labels }) => labels.app))];
      expect(reaching({ namespace: 'kube-system' }, 53, 'UDP')).toEqual(pods);
      expect(appsOf(reaching(OUTSIDE, 6443))).toEqual(['gitlab']);
      expect(appsOf(reaching(OUTSIDE, 3128))).toEqual(
        expect.arrayContaining(['webservice', 'sidekiq', 'toolbox', 'gitaly']),
      );
      expect(reaching(OUTSIDE, 22)).toEqual([]);
    });

    test('no stranger reaches a database or Gitaly, and Shell and the hooks reach no database', () => {
      const pods = chartPodsOf(fleet[name]);
      const withApp = (...apps) => pods.filter(({ labels }) => apps.includes(labels.app));
      const [rails] = withApp('webservice');
      const strangers = [
        OUTSIDE,
        CONTROLLER,
        PROMETHEUS,
        { ...rails, namespace: 'other' },
        { ...rails, labels: { app: 'webservice' } },
      ];
      const databases = backendPodsOf(fleet[name]);
      for (const from of strangers)
        for (const to of [...databases, { ...withApp('gitaly')[0], port: 8075 }])
          expect(allows(fleet[name].ours, from, to, to.port)).toBe(false);
      for (const to of databases) {
        expect(allows(fleet[name].ours, rails, to, to.port)).toBe(true);
        for (const from of withApp('gitlab-shell', 'gitlab'))
          expect(allows(fleet[name].ours, from, to, to.port)).toBe(false);
      }
    });
  });

  test('each source in the list is an image that the instance runs without a mirror', async () => {
    const listed = async (spec) => {
      const { members } = synth([onChart(chart, 'ha', { ...spec, helm: { values: MORE_PODS } })]);
      const instances = members.map(({ instance }) => instance);
      return (await listImages(instances, { charts: process.env.GITLAB_FLEET_CHARTS })).images;
    };
    const [open, mirrored] = [await listed({ ...closed, images: {} }), await listed(closed)];
    expect(mirrored.map(({ source }) => source)).toEqual(open.map(({ source }) => source));
    const pulled = chartPodsOf(fleet.ha)
      .flatMap(containersOf)
      .map(({ image }) => image);
    expect(mirrored.map(({ destination }) => destination)).toEqual(expect.arrayContaining(pulled));
  });

  test('verify fails on an image outside the mirror, at the line that names it', async () => {
    const values = { gitlab: { toolbox: { image: { repository: 'quay.io/corp/toolbox' } } } };
    const patches = [
      {
        target: { kind: 'Redis' },
        patch: [{ op: 'replace', path: '/spec/kubernetesConfig/image', value: 'redis:7.2' }],
      },
    ];
    const { small } = await verified([
      onChart(chart, 'small', { images: CLOSED.images, helm: { values }, patches }),
    ]);
    expect(small.status).toBe('failed');
    expect(small.findings).toMatchObject([
      {
        check: 'mirror',
        field: 'spec.helm.values.gitlab.toolbox.image.repository',
        fix: expect.stringContaining(`${MIRROR}/quay.io/corp/toolbox:`),
      },
      {
        check: 'mirror',
        field: 'spec.patches',
        fix: expect.stringContaining(`${MIRROR}/docker.io/library/redis:7.2`),
      },
    ]);
  });
});

test('images prints pairs for a loop, and nothing where the chart is another patch', () => {
  const chart = CHARTS.at(-1);
  const run = (version) =>
    cli(tempFleet({ 'instances/small.yaml': onChart(version, 'small', { images: CLOSED.images }) }), [
      'images',
    ]);
  const { status, stdout } = run(chart);
  const pairs = stdout
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
  expect(status).toBe(0);
  expect(pairs.length).toBeGreaterThan(10);
  expect(pairs).toEqual(pairs.map(([source]) => [source, `${MIRROR}/${source}`]));
  expect(run(chart.replace(/\d+$/, '99'))).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('has other images'),
  });
});
