import { CLOSED } from '../support/closed';
import { CLOUDS, onCloud } from '../support/clouds';
import { instance } from '../support/documents';
import { GEO } from '../support/geo';
import { allows } from '../support/policies';
import { EXTERNAL, MANAGED, withDatabase } from '../support/registry';
import { SHAPES } from '../support/shapes';
import { attempt, synthOne } from '../support/synth';
import { recent, SYNCS, synthOn } from '../support/targets';

const { networkPolicy, proxy } = CLOSED;
const pod = (labels, namespace = 'acme') => ({ namespace, labels });
const app = (name) => pod({ app: name, release: 'acme' });
const percona = (labels) =>
  pod(
    Object.fromEntries(
      Object.entries({ cluster: 'acme-pg', ...labels }).map(([key, value]) => [
        `postgres-operator.crunchydata.com/${key}`,
        value,
      ]),
    ),
  );

const PARTIES = {
  postgres: percona({ data: 'postgres' }),
  pooler: percona({ role: 'pgbouncer' }),
  repository: percona({ data: 'pgbackrest' }),
  redis: pod({ app: 'acme-redis-ha' }),
  sentinel: pod({ app: 'acme-redis-ha-sentinel' }),
  search: pod({ 'elasticsearch.k8s.elastic.co/cluster-name': 'acme-search' }),
  hook: pod({ 'job-name': 'acme-redis-ha-sentinel-wait' }),
  solver: pod({ 'acme.cert-manager.io/http01-solver': 'true' }),
  manager: pod({ 'control-plane': 'controller-manager' }),
  operator: pod({}, 'operators'),
  prometheus: pod({}, 'monitoring'),
  controller: pod({ app: 'controller' }, 'ingress'),
  outside: { address: '203.0.113.7' },
  receiver: { address: '10.9.1.1' },
};

const judge =
  ({ objects }) =>
  (from, to, port) =>
    allows(objects, PARTIES[from] ?? app(from), PARTIES[to] ?? app(to), port);

describe('replicated backends under Argo CD and the GitLab Operator', () => {
  const spec = { ...SHAPES.ha('acme'), networkPolicy, monitoring: { enabled: true } };
  const may = judge(synthOn({ ...SYNCS.argocd, release: 'gitlab-operator' }, [recent(spec)]));

  test.each([
    ['pooler', 'postgres', 5432, true],
    ['postgres', 'postgres', 8008, true],
    ['postgres', 'repository', 8432, true],
    ['repository', 'postgres', 8432, true],
    ['postgres', 'outside', 6443, true],
    ['prometheus', 'postgres', 8008, true],
    ['prometheus', 'redis', 9121, true],
    ['redis', 'redis', 6379, true],
    ['sentinel', 'redis', 6379, true],
    ['sentinel', 'sentinel', 26379, true],
    ['kas', 'redis', 6379, true],
    ['hook', 'sentinel', 26379, true],
    ['search', 'search', 9300, true],
    ['search', 'search', 9200, true],
    ['sidekiq', 'search', 9200, true],
    ['operator', 'redis', 6379, true],
    ['operator', 'sentinel', 26379, true],
    ['operator', 'search', 9200, true],
    ['controller', 'solver', 8089, true],
    ['manager', 'outside', 443, true],
    ['outside', 'manager', 9443, true],
    ['outside', 'gitlab-shell', 2222, true],
    ['kas', 'kas', 8155, true],
    ['gitaly', 'gitaly', 8075, true],
    ['registry', 'outside', 9000, true],
    ['sidekiq', 'outside', 465, true],
    ['sidekiq', 'receiver', 8443, true],
    ['sidekiq', 'outside', 8443, false],
    ['sidekiq', 'outside', 443, false],
    ['operator', 'postgres', 5432, false],
    ['webservice', 'postgres', 8008, false],
    ['registry', 'postgres', 5432, false],
    ['kas', 'postgres', 5432, false],
    ['redis', 'outside', 443, false],
    ['controller', 'kas', 8153, false],
  ])('%s to %s on %d: %s', (from, to, port, isAllowed) => {
    expect(may(from, to, port)).toBe(isAllowed);
  });
});

test('object storage behind the proxy is not reached directly', () => {
  const may = judge(
    synthOne({ networkPolicy, proxy, objectStorage: { endpoint: 'https://s3.example.com' } }),
  );
  expect([may('toolbox', 'outside', 3128), may('toolbox', 'outside', 443)]).toEqual([true, false]);
});

test.each(Object.keys(CLOUDS))(
  'with %s, the pods that use buckets reach the cloud or else the proxy',
  (cloud) => {
    for (const [spec, open, closed] of [
      [{}, 443, 3128],
      [{ proxy: { url: proxy.url } }, 3128, 443],
    ] as const) {
      const may = judge(synthOne(onCloud(cloud, {}, { networkPolicy, ...spec })));
      for (const from of ['webservice', 'toolbox', 'registry', 'gitlab-pages'])
        expect([open, closed, 80].map((port) => may(from, 'outside', port))).toEqual([true, false, false]);
    }
  },
);

test("CloudNativePG's pods are reached by their operator, and reach the archive", () => {
  const { objects, one } = synthOne({
    ...SHAPES.cnpg(),
    networkPolicy,
    proxy,
    objectStorage: { endpoint: 'https://s3.example.com' },
  });
  const server = pod({ 'cnpg.io/cluster': one('Cluster').metadata.name, 'cnpg.io/podRole': 'instance' });
  expect(allows(objects, PARTIES.operator, server, 8000)).toBe(true);
  expect(allows(objects, server, PARTIES.outside, 3128)).toBe(true);
  expect(allows(objects, PARTIES.controller, server, 5432)).toBe(false);
});

test('a Geo secondary reaches its tracking database and its primary', () => {
  const geo = {
    ...GEO.fields.secondary.geo,
    trackingDatabase: { credentialsSecret: 'geo', host: '10.9.1.1', port: 5431 },
  };
  const secrets = { store: { name: 'vault' }, railsSecret: 'keys' };
  const may = judge(
    synthOne({
      ...SHAPES.external('dr'),
      edition: 'ee',
      secrets,
      geo: { ...geo, primary: undefined },
      networkPolicy,
    }),
  );
  expect([may('geo-logcursor', 'receiver', 5431), may('gitaly', 'outside', 443)]).toEqual([true, true]);
  expect([may('gitlab-shell', 'outside', 443), may('gitlab-shell', 'receiver', 5431)]).toEqual([true, false]);
  expect(may('geo-logcursor', 'outside', 5431)).toBe(false);
});

test('an external cache is reached beside a managed Redis', () => {
  const may = judge(
    synthOne({ networkPolicy, redis: { cache: { host: '10.9.1.1', port: 6380, auth: false } } }),
  );
  expect(may('sidekiq', 'receiver', 6380)).toBe(true);
});

test('a server with an address is reached at that address alone', () => {
  const postgres = { managed: false, credentialsSecret: 'pg', host: '10.9.1.1' };
  const may = judge(synthOne({ networkPolicy, postgres }));
  expect([may('sidekiq', 'receiver', 5432), may('sidekiq', 'outside', 5432)]).toEqual([true, false]);
});

test.each([
  ['db.data', [true, true]],
  ['db.data.svc.k8s.example', [true, true]],
  ['db.data.svc', [true, false]],
  ['db-0.db.data.svc.cluster.local', [true, false]],
  ['db.data.example', [false, true]],
])("%s is reached as a Service, whatever its pods' port, or outside: %j", (host, expected) => {
  const { objects } = synthOne({
    networkPolicy,
    postgres: { managed: false, credentialsSecret: 'pg', host },
  });
  const reaches = (server, port) => allows(objects, app('sidekiq'), server, port);
  expect([reaches(pod({}, 'data'), 6432), reaches(PARTIES.outside, 5432)]).toEqual(expected);
});

test('a port that a chart value moves is followed', () => {
  const may = judge(
    synthOne({
      networkPolicy,
      helm: { values: { gitlab: { webservice: { service: { workhorseInternalPort: 8282 } } } } },
    }),
  );
  expect([may('gitaly', 'webservice', 8282), may('gitaly', 'webservice', 8181)]).toEqual([true, false]);
});

test("operators that the fleet installs come from its namespace, and OpenShift's DNS from its own", () => {
  const { objects } = synthOn({ operators: 'helm', platform: 'openshift' }, [
    recent({ networkPolicy: { enabled: true } }),
  ]);
  expect(allows(objects, pod({}, 'gitlab-fleet-operators'), pod({ app: 'acme-redis' }), 6379)).toBe(true);
  expect(allows(objects, app('sidekiq'), pod({}, 'openshift-dns'), 5353, 'UDP')).toBe(true);
});

test('the databases of a retired instance stay closed', () => {
  const may = judge(synthOne({ networkPolicy, retired: true }));
  expect([may('operator', 'postgres', 5432), may('postgres', 'outside', 443)]).toEqual([false, true]);
});

const known = {
  networkPolicy: { enabled: true, operatorsFrom: [{ namespace: 'operators' }] },
  objectStorage: { endpoint: 'https://s3.example.com' },
};

test.each([
  [{ networkPolicy: { enabled: true } }, 'from the namespace ot-operators, which is a guess'],
  [
    { postgres: { managed: false, credentialsSecret: 'pg', host: 'gitlab-db-rw' } },
    'gitlab-db-rw in the namespace',
  ],
  [{ postgres: { managed: false, credentialsSecret: 'pg', host: 'db.acme' } }, 'db.acme in the namespace'],
  [{ postgres: { managed: false, credentialsSecret: 'pg' } }, 'State postgres.port'],
  [{ networkPolicy: { dns: [{ namespace: 'dns' }] } }, 'the network policies are off'],
])('%j is warned of', (spec, warning) => {
  expect(synthOne({ ...known, ...spec }).warnings).toEqual([expect.stringContaining(warning)]);
});

test("the chart's own runner is warned of, beside what it can read", () => {
  expect(synthOne({ ...known, helm: { values: { 'gitlab-runner': { install: true } } } }).warnings).toEqual([
    expect.stringContaining('cuts off the pods that gitlab-runner.install brings'),
    expect.stringContaining("brings a runner that can read GitLab's Secrets"),
  ]);
});

test('instances in one namespace have policies together or not at all', () => {
  const errorsWith = (spec) =>
    attempt([
      instance(known, { name: 'a', namespace: 'team' }),
      instance(spec, { name: 'b', namespace: 'team' }),
    ]).errors;
  expect(errorsWith(known)).toEqual([]);
  expect(errorsWith({})).toEqual([
    expect.stringContaining('The default deny of one would cut off the other'),
  ]);
});

test.each([
  [MANAGED, [true, false, false]],
  [{ ...MANAGED, enabled: false }, [true, false, false]],
  [{ ...EXTERNAL, port: 5433 }, [false, true, false]],
  [{ credentialsSecret: 'registry-db' }, [false, false, true]],
])('the registry and its migrations reach the database %j, and no other', (database, expected) => {
  const may = judge(synthOne(withDatabase(database, { networkPolicy })));
  const servers = [
    ['postgres', 5432],
    ['outside', 5433],
    ['outside', 5432],
  ];
  for (const from of ['registry', 'registry-migrations'])
    expect(servers.map(([to, port]) => may(from, to, port))).toEqual(expected);
  expect(servers.filter((_, index) => expected[index]).map(([to, port]) => may('toolbox', to, port))).toEqual(
    [true],
  );
});

describe('what answers on the node', () => {
  const reach = (spec, address, port, protocol?) =>
    allows(synthOne({ networkPolicy, ...spec }).objects, app('toolbox'), { address }, port, protocol);
  const onAws = (identity) => ({ objectStorage: { credentialsSecret: null, region: 'eu-west-1', identity } });

  test.each(['169.254.169.254', '169.254.20.10'])('%s serves names, and nothing else', (address) => {
    expect([reach({}, address, 53, 'UDP'), reach({}, address, 80)]).toEqual([true, false]);
  });

  test('name servers that are listed are the only ones', () => {
    const spec = { networkPolicy: { ...networkPolicy, dns: [{ namespace: 'dns' }] } };
    expect(reach(spec, '169.254.20.10', 53, 'UDP')).toBe(false);
  });

  test.each([
    ['169.254.169.254', 80],
    ['169.254.169.254', 8080],
    ['169.254.169.252', 987],
    ['169.254.169.252', 988],
  ])("GKE's %s:%d is open to an identity, and not to a key", (address, port) => {
    expect(['gcsidentity', 'gcskeys'].map((cloud) => reach(onCloud(cloud), address, port))).toEqual([
      true,
      false,
    ]);
  });

  test('the agent of EKS Pod Identity is open, past the proxy, where no annotation names a role', () => {
    const agent = '169.254.170.23';
    const annotated = onAws({ annotations: { 'eks.amazonaws.com/role-arn': 'arn:aws:iam::1:role/a' } });
    const spec = { ...onAws({}), proxy };
    expect([reach(spec, agent, 80), reach(annotated, agent, 80)]).toEqual([true, false]);
    expect(synthOne(spec).values().global.extraEnv.no_proxy.split(',')).toContain(agent);
  });
});

test('a patch on the kind reaches every policy', () => {
  const patch = [{ op: 'add', path: '/metadata/labels/team', value: 'git' }];
  const { all } = synthOne({ networkPolicy, patches: [{ target: { kind: 'NetworkPolicy' }, patch }] });
  expect(new Set(all('NetworkPolicy').map(({ metadata }) => metadata.labels.team))).toEqual(new Set(['git']));
});
