import { SHAPES } from '../support/shapes';
import { errorsOf, synthOne } from '../support/synth';

const valuesOf = (spec) => synthOne(spec).values();
const withValues = (version, values) => errorsOf({ version, helm: { values } });

describe('nothing is bundled', () => {
  test.each(['17.11', '18.11', '19.2'])('no nginx, Prometheus or runner with GitLab %s', (version) => {
    expect(valuesOf({ version })).toMatchObject({
      'nginx-ingress': { enabled: false },
      prometheus: { install: false },
      'gitlab-runner': { install: false },
      global: { ingress: { enabled: true, configureCertmanager: false, tls: { enabled: true } } },
    });
  });

  test.each([
    ['17.11', [false, undefined, false, false, false, undefined]],
    ['18.11', [undefined, false, false, false, false, undefined]],
    [
      '19.2',
      [
        undefined,
        false,
        undefined,
        undefined,
        undefined,
        { enabled: false, installEnvoy: false, configureCertmanager: false },
      ],
    ],
  ])('GitLab %s gets the switches of its own chart and no others', (version, expected) => {
    const { certmanager, installCertmanager, postgresql, redis, global } = valuesOf({ version });
    expect([
      certmanager?.install,
      installCertmanager,
      postgresql?.install,
      redis?.install,
      global.minio?.enabled,
      global.gatewayApi,
    ]).toEqual(expected);
  });
});

test.each([
  ['18.11', { gitlab: { 'task-runner': { replicas: 1 } } }, 'Use gitlab.toolbox'],
  ['18.11', { certmanager: { install: false } }, 'Use installCertmanager'],
  ['17.11', { installCertmanager: false }, 'Use certmanager.install'],
  ['18.11', { global: { tolerations: [] } }, 'placement.tolerations'],
  ['19.2', { postgresql: { install: true } }, 'bundles no PostgreSQL'],
  ['19.2', { global: { gatewayApi: { protocol: 'HTTP' } } }, 'gatewayApiResources'],
  ['19.2', { global: { gatewayApi: { metrics: { enabled: true } } } }, 'gatewayApiResources'],
  ['18.11', { global: { gatewayApi: { protocol: 'HTTP' } } }, 'gatewayApiResources'],
])('with GitLab %s, %j is an error', (version, values, hint) => {
  expect(withValues(version, values)).toEqual([
    expect.stringMatching(new RegExp(`spec.helm.values.*${hint}`, 's')),
  ]);
});

test.each([
  [{ version: '18.5', gateway: { name: 'public' } }, 'spec.gateway'],
  [{ version: '17.3', backup: { enabled: true, timeZone: 'UTC' } }, 'spec.backup.timeZone'],
  [
    { version: '17.5', redis: { managed: false, credentialsSecret: 'r', database: 2 } },
    'spec.redis.database',
  ],
  [
    { version: null, helm: { version: '10.0.1' }, domains: { pages: 'pages.example.net' } },
    'spec.domains.pages',
  ],
])('a field that this chart would get wrong is an error: %j', (spec, field) => {
  expect(errorsOf(spec)).toEqual([expect.stringContaining(field)]);
});

test('a component without a domain is off', () => {
  const switches = ({ global, registry }) => [
    registry.enabled,
    global.registry.enabled,
    global.kas.enabled,
    global.pages.enabled,
  ];
  expect(switches(valuesOf({}))).toEqual([false, false, false, false]);
  expect(switches(valuesOf(SHAPES.ha('acme')))).toEqual([true, true, true, true]);
});

test.each([
  [{ port: 465 }, { port: 465, tls: true, starttls_auto: false }],
  [{ port: 587 }, { port: 587, tls: false, starttls_auto: true }],
  [{ security: 'tls' }, { port: 465, tls: true, starttls_auto: false }],
  [{ security: 'none' }, { port: 25, tls: false, starttls_auto: false }],
])('a relay with %j has one kind of encryption and names no password', (smtp, expected) => {
  expect(valuesOf({ smtp: { host: 'relay', ...smtp } }).global.smtp).toEqual({
    enabled: true,
    address: 'relay',
    authentication: 'none',
    ...expected,
  });
});

test('a backup has a sized scratch volume and never replaces a running one', () => {
  expect(valuesOf({ backup: { schedule: '@daily', keep: 7 } }).gitlab.toolbox.backups.cron).toEqual({
    enabled: true,
    schedule: '@daily',
    concurrencyPolicy: 'Forbid',
    extraArgs: expect.stringMatching(/ --maximum-backups 7$/),
    restartPolicy: 'Never',
    backoffLimit: 1,
    ttlSecondsAfterFinished: 900,
    persistence: { enabled: true, useGenericEphemeralVolume: true, size: '100Gi' },
  });
});

test('an issuer gives each host a certificate of its own', () => {
  const { global, gitlab, registry } = valuesOf(SHAPES.ha('acme'));
  expect(global.ingress.annotations).toEqual({ 'cert-manager.io/cluster-issuer': 'letsencrypt' });
  expect(
    [gitlab.webservice, registry, gitlab.kas, gitlab['gitlab-pages']].map(
      ({ ingress }) => ingress.tls.secretName,
    ),
  ).toEqual(['acme-gitlab-tls', 'acme-registry-tls', 'acme-kas-tls', 'acme-pages-tls']);
});

test('a node port is also the advertised port', () => {
  const { global, gitlab } = valuesOf({ ssh: { service: 'NodePort', port: 30022 } });
  expect([global.shell.port, gitlab['gitlab-shell'].service]).toEqual([
    30022,
    { type: 'NodePort', nodePort: 30022 },
  ]);
});

test('a bundled nginx that helm.values keeps also keeps its IngressClass', () => {
  const classOf = (spec) => synthOne(spec).values().global.ingress.class;
  const helm = { values: { 'nginx-ingress': { enabled: true } } };
  expect(classOf({})).toBe('none');
  expect(classOf({ helm })).toBeUndefined();
  expect(classOf({ helm, ingress: { className: 'mine' } })).toBe('mine');
});

test.each([
  [{ helm: { values: { 'global.time_zone': 'UTC' } } }, 'spec.helm.values["global.time_zone"]: is one key'],
  [
    {
      domains: { registry: 'registry.example.com' },
      ingress: { tlsSecret: 'wildcard', annotations: { 'cert-manager.io/issuer': 'ca' } },
    },
    'spec.ingress.tlsSecret: would be reissued',
  ],
])('%j would not do what it says, and warns', (spec, message) => {
  expect(synthOne(spec).warnings).toEqual([expect.stringContaining(message)]);
});

test('the backup’s scratch volume follows a Gitaly that helm.values makes larger', () => {
  const helm = { values: { gitlab: { gitaly: { persistence: { size: '500Gi' } } } } };
  const { toolbox } = synthOne({ backup: { enabled: true }, helm }).values().gitlab;
  expect(toolbox.backups.cron.persistence.size).toBe('1000Gi');
});

test("a registry bucket in helm.values, which only backups read, warns of the registry's own", () => {
  const { warnings } = synthOne({
    domains: { registry: 'registry.example.com' },
    helm: { values: { global: { registry: { bucket: 'other' } } } },
  });
  expect(warnings).toEqual([expect.stringContaining('a different bucket from acme-registry')]);
});

describe('an Ingress annotation that the chart writes itself', () => {
  const nginx = (name) => `nginx.ingress.kubernetes.io/${name}`;
  const annotated = (annotations) =>
    synthOne({ domains: { registry: 'r.example.com', kas: 'k.example.com' }, ingress: { annotations } });

  test("goes through the registry's own value, and to each other Ingress", () => {
    const result = annotated({ [nginx('proxy-body-size')]: '1g', team: 'a' });
    const { global, registry, gitlab } = result.values();
    const own = { annotations: { [nginx('proxy-body-size')]: '1g' } };
    expect([
      global.ingress.annotations,
      registry.ingress,
      gitlab.webservice.ingress,
      gitlab.kas.ingress,
    ]).toEqual([{ team: 'a' }, { proxyBodySize: '1g' }, own, own]);
    expect(result.warnings).toEqual([]);
  });

  test.each([
    [{ [nginx('proxy-buffering')]: 'on' }, 'the kas Ingress, where the chart writes "off"'],
    [
      { [nginx('proxy-request-buffering')]: 'on', [nginx('proxy-buffering')]: 'off' },
      'the registry Ingress, where the chart writes "off"',
    ],
  ])('warns where %j cannot be had', (annotations, message) => {
    expect(annotated(annotations).warnings).toEqual([expect.stringContaining(message)]);
  });
});

test.each([
  [true, ['cert-manager']],
  [false, undefined],
])(
  'charts 9.0 to 9.2 go by certmanager.install: %s, whatever installCertmanager says',
  (install, bundled) => {
    const values = { certmanager: { install }, installCertmanager: !install };
    expect(synthOne({ version: '18.2', helm: { values } }).members[0].facts.bundled).toEqual(bundled);
  },
);
