// The connections that rendered pods are configured to open, and the pods that they end at.
import { ofKind, selects } from './charts';

const PERCONA = 'postgres-operator.crunchydata.com';

/** The pods that each operator makes of an object, labelled as its source has it, with their Services' names. */
const OPERATED = {
  PerconaPGCluster: (name) => [
    {
      service: `${name}-primary`,
      port: 5432,
      labels: { [`${PERCONA}/cluster`]: name, [`${PERCONA}/data`]: 'postgres' },
    },
    {
      service: `${name}-pgbouncer`,
      port: 5432,
      labels: { [`${PERCONA}/cluster`]: name, [`${PERCONA}/role`]: 'pgbouncer' },
    },
  ],
  Cluster: (name) => [
    { service: `${name}-rw`, port: 5432, labels: { 'cnpg.io/cluster': name, 'cnpg.io/podRole': 'instance' } },
  ],
  Pooler: (name, { cluster }) => [
    { service: name, port: 5432, labels: { 'cnpg.io/cluster': cluster.name, 'cnpg.io/podRole': 'pooler' } },
  ],
  Redis: (name) => [{ service: name, port: 6379, labels: { app: name, role: 'standalone' } }],
  RedisReplication: (name) => [{ service: name, port: 6379, labels: { app: name, role: 'replication' } }],
  RedisSentinel: (name) => [
    {
      service: `${name}-sentinel-headless`,
      port: 26379,
      labels: { app: `${name}-sentinel`, role: 'sentinel' },
    },
  ],
  Elasticsearch: (name) => [
    { service: `${name}-es-http`, port: 9200, labels: { 'elasticsearch.k8s.elastic.co/cluster-name': name } },
  ],
};

export const backendPodsOf = ({ ours, facts: { namespace } }) =>
  ours.flatMap(({ kind, metadata, spec }) =>
    (OPERATED[kind]?.(metadata.name, spec) ?? []).map((pod) => ({ ...pod, kind, namespace })),
  );

export const chartPodsOf = ({ pods, facts: { namespace } }) =>
  pods.map(({ name, metadata: { labels }, spec }) => ({ name, namespace, labels, spec }));

export const containersOf = ({ spec }) => [...(spec.initContainers ?? []), ...spec.containers];

export const portNamed = (pod, port) =>
  typeof port === 'number'
    ? port
    : containersOf(pod)
        .flatMap(({ ports = [] }) => ports)
        .find(({ name }) => name === port)?.containerPort;

/** Where a port of one of the chart's Services leads. */
export function behind(instance, { spec }, port) {
  const found = spec.ports.find((each) => [each.port, each.name].includes(port));
  return chartPodsOf(instance)
    .filter(({ labels }) => selects({ matchLabels: spec.selector }, labels))
    .map((to) => ({ to, port: portNamed(to, found?.targetPort ?? found?.port) }));
}

function settingsOf({ objects }, pod) {
  const mounted = (pod.spec.volumes ?? [])
    .flatMap((volume) => [volume, ...(volume.projected?.sources ?? [])])
    .map(({ configMap }) => configMap?.name);
  return [
    ...ofKind(objects, 'ConfigMap')
      .filter(({ metadata }) => mounted.includes(metadata.name))
      .flatMap(({ data }) => Object.values(data ?? {})),
    ...containersOf(pod).flatMap(({ env = [] }) =>
      env.filter(({ name }) => !/^no_proxy$/i.test(name)).map(({ value }) => value),
    ),
  ].join('\n');
}

/** A host with its port, in a URL or on one of the next lines. */
const ADDRESS = /([\w.-]+\.(?:svc|example\.com))(?::(\d+)|["']?,?\s*\n\s*(?:- )?:?port:\s*["']?(\d+))/g;

/** Each connection that a pod's variables and mounted ConfigMaps name. A server outside has only an address. */
export function connectionsOf(instance) {
  const services = ofKind(instance.objects, 'Service');
  return chartPodsOf(instance).flatMap((from) =>
    [...settingsOf(instance, from).matchAll(ADDRESS)].flatMap(([, host, ...ports]) => {
      const port = Number(ports.find(Boolean));
      if (!host.endsWith('.svc')) return { from, host, to: { address: '203.0.113.7' }, port };
      const name = host.split('.').at(-3);
      const service = services.find(({ metadata }) => metadata.name === name);
      const ends = service
        ? behind(instance, service, port)
        : backendPodsOf(instance).flatMap((to) => (to.service === name ? { to, port } : []));
      // Rails is told of the registry even where that is off.
      if (ends.length === 0 && !name.endsWith('-registry'))
        throw new Error(`${from.name} names ${host}, which leads to no pod`);
      return ends.map((end) => ({ from, host, ...end }));
    }),
  );
}
