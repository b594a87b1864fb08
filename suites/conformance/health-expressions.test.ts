import { stringify } from 'yaml';
import { run } from '../../test/support/folder';
import { SHAPES } from '../../test/support/shapes';
import { recent, synthOn } from '../../test/support/targets';
import { kubectl } from './cluster';

// Flux is not running, so the API server evaluates its CEL: each expression becomes a rule of a throw-away kind.

const ready = (status) => ({ conditions: [{ type: 'Ready', status }] });

const CASES = {
  ExternalSecret: { healthy: [ready('True')], waiting: [{}, { conditions: [] }, ready('False')] },
  PerconaPGCluster: { healthy: [{ state: 'ready' }], waiting: [{}, { state: 'initializing' }] },
  Cluster: {
    healthy: [{ phase: 'Cluster in healthy state' }],
    waiting: [{}, { phase: 'Setting up primary' }],
  },
  RedisReplication: { healthy: [{ masterNode: 'acme-redis-ha-0' }], waiting: [{}, { masterNode: '' }] },
  Subscription: {
    healthy: [{ installedCSV: 'v1', state: 'UpgradePending' }],
    waiting: [{}, { state: 'UpgradePending' }],
  },
  Elasticsearch: {
    healthy: ['green', 'yellow'].map((health) => ({ phase: 'Ready', health })),
    waiting: [{}, { phase: 'Ready', health: 'red' }, { phase: 'ApplyingChanges', health: 'green' }],
  },
};

const text = { type: 'string', maxLength: 63 };
const object = (properties) => ({ type: 'object', properties });
const STATUS = object({
  ...{ state: text, masterNode: text, phase: text, health: text, installedCSV: text },
  conditions: { type: 'array', maxItems: 9, items: object({ type: text, status: text }) },
});

const expressions = synthOn({ operators: 'olm' }, [
  recent(SHAPES.ha('acme')),
  recent(SHAPES.cnpg(), { name: 'cnpg' }),
])
  .all('Kustomization')
  .flatMap(({ spec }) => spec.healthCheckExprs ?? []);

beforeAll(() => {
  const asRule = ({ current }) => ({ rule: current.replace(/(?<![.\w])status\./g, 'self.') });
  const properties = expressions.map((check) => [
    check.kind,
    { ...STATUS, 'x-kubernetes-validations': [asRule(check)] },
  ]);
  const versions = [
    {
      name: 'v1',
      served: true,
      storage: true,
      schema: { openAPIV3Schema: object(Object.fromEntries(properties)) },
    },
  ];
  const definition = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'probes.example.com' },
    spec: { group: 'example.com', scope: 'Cluster', names: { kind: 'Probe', plural: 'probes' }, versions },
  };
  kubectl(['create', '-f', '-'], JSON.stringify(definition));
  kubectl(['wait', '--for=condition=Established', 'crd/probes.example.com']);
});

test.each(Object.entries(CASES))(
  '%s is healthy only when its status says so',
  (kind, { healthy, waiting }) => {
    const passes = (status) => {
      const input = stringify({
        apiVersion: 'example.com/v1',
        kind: 'Probe',
        metadata: { name: 'probe' },
        [kind]: status,
      });
      return run('kubectl', ['create', '--dry-run=server', '-f', '-'], { input }).status === 0;
    };
    expect([healthy.map(passes), waiting.map(passes)]).toEqual([
      healthy.map(() => true),
      waiting.map(() => false),
    ]);
  },
);
