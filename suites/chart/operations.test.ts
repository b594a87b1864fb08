import { attempt } from '../../test/support/synth';
import { CHARTS, configOf, named, ofKind, onChart, selects, verified } from './charts';

const WORKLOADS = {
  webservice: ['webservice-default', 'webservice'],
  sidekiq: ['sidekiq-all-in-1-v2', 'sidekiq'],
  shell: ['gitlab-shell', 'gitlab-shell'],
  kas: ['kas', 'kas'],
  registry: ['registry', 'registry'],
  pages: ['gitlab-pages', 'gitlab-pages'],
};
const forEachComponent = (settings) =>
  Object.fromEntries(Object.keys(WORKLOADS).map((name, index) => [name, settings(index)]));

/** The bounds and resources of each component, in the shape of the field. */
const sizes = (objects) =>
  forEachComponent((index) => {
    const [suffix, container] = Object.values(WORKLOADS)[index];
    const { minReplicas: min, maxReplicas: max } = named(objects, 'HorizontalPodAutoscaler', suffix).spec;
    const { containers } = named(objects, 'Deployment', suffix).spec.template.spec;
    return { min, max, resources: containers.find(({ name }) => name === container).resources };
  });

const portsOf = ({ spec }) =>
  spec.template.spec.containers.flatMap(({ ports = [] }) =>
    ports.flatMap((port) => [port.name, port.containerPort]),
  );

/** Follows every monitor to the pods' ports, as Prometheus would, and lists what it reaches. */
function scraped(objects, monitors) {
  const pods = (selector) =>
    ofKind(objects, 'Deployment', 'StatefulSet').filter(({ spec }) =>
      selects(selector, spec.template.metadata.labels),
    );
  const viaServices = (selector, port) =>
    ofKind(objects, 'Service')
      .filter(({ metadata }) => selects(selector, metadata.labels))
      .filter(({ spec }) =>
        spec.ports.some(
          ({ name, port: number, targetPort = number }) =>
            name === port &&
            pods({ matchLabels: spec.selector }).some((pod) => portsOf(pod).includes(targetPort)),
        ),
      );
  const reached = ({ spec: { selector, endpoints, podMetricsEndpoints } }) =>
    (endpoints ?? podMetricsEndpoints).flatMap(({ port }) =>
      (endpoints
        ? viaServices(selector, port)
        : pods(selector).filter((pod) => portsOf(pod).includes(port))
      ).map(({ metadata }) => `${metadata.name} ${port}`),
    );
  return ofKind(monitors, 'ServiceMonitor', 'PodMonitor').flatMap(reached).sort();
}

describe.each(CHARTS)('chart %s', (chart) => {
  const components = forEachComponent((index) => ({
    min: 3 + index,
    max: 20 + index,
    resources: { requests: { cpu: `${index + 1}00m`, memory: '3Gi' }, limits: { memory: `${index + 4}Gi` } },
  }));
  let full, own;
  beforeAll(async () => {
    const acme = async (spec) => (await verified([onChart(chart, 'ha', spec, 'acme')])).acme;
    [full, own] = await Promise.all([
      acme({
        components,
        monitoring: { enabled: true, labels: { team: 'platform' } },
        sso: [{ name: 'openid_connect', secret: 'oidc' }],
        customCAs: [{ secret: 'corp', keys: ['ca.crt'] }],
      }),
      acme({ monitoring: { enabled: true, labels: { release: 'stack' } } }),
    ]);
  });

  test('verify finds nothing', () => {
    expect([...full.findings, ...own.findings]).toEqual([]);
  });

  test('each component has its bounds and resources', () => {
    expect(sizes(full.objects)).toEqual(components);
  });

  test("the requests that we judge limits by are the chart's", () => {
    for (const [name, { resources }] of Object.entries(sizes(own.objects))) {
      const errors = (settings) =>
        attempt([onChart(chart, 'ha', { components: { [name]: settings } })]).errors;
      const tooLow = errors({ resources: { limits: { memory: '1M' } } });
      expect(tooLow).toEqual([expect.stringContaining(`request of ${resources.requests.memory}\n`)]);
      expect(errors({ resources: { limits: resources.requests } })).toEqual([]);
    }
  });

  const TARGETS = [
    'acme-gitaly http-metrics',
    'acme-gitlab-exporter http-metrics',
    'acme-gitlab-pages-metrics http-metrics',
    'acme-kas http-metrics',
    'acme-registry http-metrics',
    'acme-sidekiq-all-in-1-v2 http-metrics',
    'acme-webservice-default http-metrics-wh',
    'acme-webservice-default http-metrics-ws',
  ];

  test("the chart's monitors reach every component once, and have the labels", () => {
    expect(scraped(full.objects, [...full.objects, ...full.ours])).toEqual(TARGETS);
    const monitors = ofKind(full.objects, 'ServiceMonitor', 'PodMonitor');
    expect(monitors.map(({ metadata }) => metadata.labels.team)).toEqual(TARGETS.map(() => 'platform'));
  });

  test('ours reach the same where the chart cannot take the labels', () => {
    expect(ofKind(own.objects, 'ServiceMonitor', 'PodMonitor')).toEqual([]);
    expect(scraped(own.objects, own.ours)).toEqual(TARGETS);
  });

  test('the SSH Service has no metrics port', () => {
    expect(named(full.objects, 'Service', 'gitlab-shell').spec.ports.map(({ name }) => name)).toEqual([
      'ssh',
    ]);
  });

  test("the alerts name the chart's objects", () => {
    const rules = ofKind(full.ours, 'PrometheusRule')[0]
      .spec.groups[0].rules.map(({ expr }) => expr)
      .join('\n');
    const matchers = (label) =>
      [...rules.matchAll(new RegExp(`\\b${label}=~?"([^"]+)"`, 'g'))].map(
        ([, value]) => new RegExp(`^(${value})$`),
      );
    const names = (kind) => ofKind(full.objects, kind).map(({ metadata }) => metadata.name);
    const [claim] = named(full.objects, 'StatefulSet', 'gitaly').spec.volumeClaimTemplates;
    const real = {
      deployment: names('Deployment'),
      service: names('Service'),
      cronjob: names('CronJob'),
      owner_name: names('CronJob'),
      persistentvolumeclaim: [`${claim.metadata.name}-acme-gitaly-0`],
    };
    for (const [label, candidates] of Object.entries(real)) {
      expect(matchers(label)).not.toEqual([]);
      for (const matcher of matchers(label))
        expect(candidates).toContainEqual(expect.stringMatching(matcher));
    }
  });

  test('Rails loads the provider from its Secret, and blocks new accounts', () => {
    const config = configOf(full, 'webservice', 'gitlab.yml.erb');
    expect(config).toMatch(/omniauth:\s+enabled: true/);
    expect(config).toMatch(/allow_single_sign_on: \["openid_connect"\]\s+block_auto_created_users: true/);
    expect(config).toContain('/etc/gitlab/omniauth/oidc/provider');
    expect(config).not.toContain('auto_link_user');
  });

  test.each(['webservice-default', 'sidekiq-all-in-1-v2', 'toolbox'])(
    '%s mounts each CA under its own name',
    (pod) => {
      const { volumes } = named(full.objects, 'Deployment', pod).spec.template.spec;
      const { sources } = volumes.find(({ name }) => name === 'custom-ca-certificates').projected;
      expect(sources.map(({ secret }) => [secret.name, ...secret.items.map(({ path }) => path)])).toEqual([
        ['corp', 'ca.crt'],
        ['acme-search-es-http-certs-public', 'tls.crt'],
      ]);
    },
  );
});
