import { stringify } from 'yaml';
import { keyedListsOf, repeatedEntries } from '../../src/review/guard/rendered/keyed-lists';
import { dryRun, kubectl } from './cluster';

/** The built-in kinds that the chart and its sub-charts render. */
const KINDS = {
  'api/v1': ['ConfigMap', 'PersistentVolumeClaim', 'Pod', 'Secret', 'Service', 'ServiceAccount'],
  'apis/apps/v1': ['DaemonSet', 'Deployment', 'StatefulSet'],
  'apis/batch/v1': ['CronJob', 'Job'],
  'apis/autoscaling/v2': ['HorizontalPodAutoscaler'],
  'apis/policy/v1': ['PodDisruptionBudget'],
  'apis/networking.k8s.io/v1': ['Ingress', 'IngressClass', 'NetworkPolicy'],
  'apis/rbac.authorization.k8s.io/v1': ['ClusterRole', 'ClusterRoleBinding', 'Role', 'RoleBinding'],
  'apis/admissionregistration.k8s.io/v1': ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'],
};

/** The keyed lists of a schema, as entries of path and keys. */
function listsIn(schemas, schema, path = []) {
  const reference = schema.$ref ?? schema.allOf?.[0].$ref;
  if (reference) return listsIn(schemas, schemas[reference.replace(/.*\//, '')], path);
  if (schema.type !== 'array') {
    const fields = Object.entries(schema.properties ?? {}).filter(([name]) => name !== 'status');
    return fields.flatMap(([name, field]) => listsIn(schemas, field, [...path, name]));
  }
  const isKeyed = ['map', 'set'].includes(schema['x-kubernetes-list-type']);
  const own = isKeyed ? [[path.join('.'), schema['x-kubernetes-list-map-keys'] ?? []]] : [];
  return [...own, ...listsIn(schemas, schema.items, [...path, '*'])];
}

test.each(Object.entries(KINDS))(
  "the keyed lists of %s are those of the API server's schema",
  (api, kinds) => {
    const { schemas } = JSON.parse(kubectl(['get', '--raw', `/openapi/v3/${api}`])).components;
    for (const kind of kinds) {
      const schema = Object.values(schemas).find(
        (each) => each['x-kubernetes-group-version-kind']?.[0].kind === kind,
      );
      expect([kind, keyedListsOf(kind)]).toEqual([kind, Object.fromEntries(listsIn(schemas, schema))]);
    }
  },
);

const twice = (entry, other = {}) => [entry, { ...entry, ...other }];
const metadata = { name: 'keyed', namespace: 'default' };
const main = { name: 'main', image: 'example.com/main:1' };
const volumes = [{ name: 'a', emptyDir: {} }];
const spread = { maxSkew: 1, topologyKey: 'zone', whenUnsatisfiable: 'DoNotSchedule' };

const deployment = (pod, container = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata,
  spec: {
    selector: { matchLabels: { app: 'a' } },
    template: {
      metadata: { labels: { app: 'a' } },
      spec: { containers: [{ ...main, ...container }], volumes, ...pod },
    },
  },
});
const service = (other) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata,
  spec: { ports: twice({ name: 'a', port: 53 }, { name: 'b', ...other }) },
});

test.each([
  ['a variable', true, deployment({}, { env: twice({ name: 'A', value: '1' }, { value: '2' }) })],
  ['a mount path', true, deployment({}, { volumeMounts: twice({ name: 'a', mountPath: '/a' }) })],
  ['a port', true, deployment({}, { ports: twice({ containerPort: 80 }, { protocol: 'TCP' }) })],
  ['a container', true, deployment({ containers: twice(main) })],
  ['a volume', true, deployment({ volumes: twice(volumes[0]) })],
  ['a pull Secret', true, deployment({ imagePullSecrets: twice({ name: 'a' }) })],
  ['a host alias', true, deployment({ hostAliases: twice({ ip: '192.0.2.1', hostnames: ['a'] }) })],
  ['a spread constraint', true, deployment({ topologySpreadConstraints: twice(spread, { maxSkew: 2 }) })],
  ['a finalizer', true, { ...deployment({}), metadata: { ...metadata, finalizers: ['a.io/b', 'a.io/b'] } }],
  ["a Service's port", true, service({})],
  ["a Service's port, by another protocol,", false, service({ protocol: 'UDP' })],
  ['a toleration', false, deployment({ tolerations: twice({ key: 'a', operator: 'Exists' }) })],
  [
    'a volume, at another path,',
    false,
    deployment({}, { volumeMounts: twice({ name: 'a', mountPath: '/a' }, { mountPath: '/b' }) }),
  ],
])('%s given twice is refused by both or by neither: %s', (_, isRefused, manifest) => {
  expect(dryRun(stringify(manifest, { aliasDuplicateObjects: false })).stderr).toEqual(
    isRefused ? expect.stringContaining('duplicate entries') : '',
  );
  expect(repeatedEntries({ kind: manifest.kind, manifest })).toHaveLength(isRefused ? 1 : 0);
});
