import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { parse } from 'yaml';
import { output, PROJECT } from '../../test/support/folder';
import { MANAGED, withDatabase } from '../../test/support/registry';
import { SHAPES } from '../../test/support/shapes';
import { recent, SYNCS, synthOn } from '../../test/support/targets';
import { kubectl } from './cluster';

const SNIPPET = join(PROJECT, 'docs', 'targets', 'argocd-cm.yaml');
const scripts = parse(readFileSync(SNIPPET, 'utf8')).data;

const { objects } = synthOn({ ...SYNCS.argocd, operators: 'olm', release: 'gitlab-operator' }, [
  recent(SHAPES.ha('acme')),
  recent({}, { name: 'small' }),
  recent({ ...SHAPES.cnpg(), ...withDatabase(MANAGED) }, { name: 'cnpg' }),
]);

const keyOf = ({ apiVersion, kind }) => `resource.customizations.health.${apiVersion.split('/')[0]}_${kind}`;

const toLua = (value) =>
  typeof value === 'object'
    ? `{${Object.entries(value).map(([key, item]) => `[${toLua(Array.isArray(value) ? Number(key) + 1 : key)}]=${toLua(item)}`)}}`
    : JSON.stringify(value);

/** Runs the check for an emitted object of this kind. As under Argo CD, it has no string library. */
function healthOf(kind, { metadata, ...live }) {
  const emitted = objects.find((object) => object.kind === kind);
  const object = { ...emitted, metadata: { ...emitted.metadata, ...metadata }, ...live };
  const program = `
    local check = assert(loadstring([==[${scripts[keyOf(emitted)]}]==]))
    debug.setmetatable("", nil)
    local health = setfenv(check, { obj = ${toLua(object)}, pairs = pairs, ipairs = ipairs })()
    assert(type(health.message) == "string")
    io.write(health.status)`;
  return output('lua5.1', ['-'], { input: program });
}

const app = (health, sync) => ({ status: { health: { status: health }, sync: { status: sync } } });
const percona = (state, observedGeneration) => ({
  metadata: { generation: 2 },
  status: { state, observedGeneration },
});
const unresolved = (status) => ({ status: { conditions: [{ type: 'ResolutionFailed', status }] } });

const CASES = [
  ['Application', 'Healthy', app('Healthy', 'Synced')],
  ['Application', 'Healthy', { ...app('Healthy', 'OutOfSync'), spec: { syncPolicy: {} } }],
  ['Application', 'Progressing', app('Healthy', 'OutOfSync')],
  ['Application', 'Progressing', app('Healthy', 'Unknown')],
  ['Application', 'Progressing', { ...app('Healthy', 'Synced'), operation: { sync: {} } }],
  ['Application', 'Progressing', app('Progressing', 'Synced')],
  ['Application', 'Degraded', app('Degraded', 'Synced')],
  ['PerconaPGCluster', 'Healthy', percona('ready', 2)],
  ['PerconaPGCluster', 'Progressing', percona('ready', 1)],
  ['PerconaPGCluster', 'Progressing', percona('initializing', 2)],
  ['PerconaPGCluster', 'Suspended', percona('paused', 2)],
  ['Redis', 'Healthy', { metadata: { finalizers: ['redisFinalizer'] } }],
  ['RedisSentinel', 'Healthy', { metadata: { finalizers: ['redisSentinelFinalizer'] } }],
  ['Cluster', 'Healthy', { status: { phase: 'Cluster in healthy state' } }],
  ['Cluster', 'Progressing', { status: { phase: 'Primary instance is being restarted in-place' } }],
  ['Cluster', 'Degraded', { status: { phase: 'Cluster is unrecoverable and needs manual intervention' } }],
  ['Cluster', 'Suspended', { metadata: { annotations: { 'cnpg.io/hibernation': 'on' } } }],
  ['Database', 'Healthy', { status: { applied: true } }],
  ['Database', 'Progressing', { status: { applied: false, message: 'no such role' } }],
  ['RedisReplication', 'Healthy', { status: { masterNode: 'acme-redis-ha-0' } }],
  ['RedisReplication', 'Progressing', { status: { masterNode: '' } }],
  ['Elasticsearch', 'Healthy', { status: { phase: 'Ready', health: 'yellow' } }],
  ['Elasticsearch', 'Progressing', { status: { phase: 'Ready', health: 'red' } }],
  ['Elasticsearch', 'Progressing', { status: { phase: 'ApplyingChanges', health: 'green' } }],
  ['Elasticsearch', 'Degraded', { status: { phase: 'Invalid' } }],
  ['GitLab', 'Healthy', { status: { phase: 'Running', version: '10.2.4' } }],
  ['GitLab', 'Progressing', { status: { phase: 'Running', version: '10.1.0' } }],
  ['GitLab', 'Progressing', { status: { phase: 'Preparing', version: '10.2.4' } }],
  ['Subscription', 'Healthy', { status: { installedCSV: 'v1', state: 'UpgradePending' } }],
  ['Subscription', 'Progressing', unresolved('False')],
  ['Subscription', 'Degraded', unresolved('True')],
];

test.each(CASES)('%s is %s with %j', (kind, health, live) => {
  expect(healthOf(kind, live)).toBe(health);
});

const kinds = [...new Set(CASES.map(([kind]) => kind))];

test.each(kinds)('a %s that nothing has looked at holds its wave', (kind) => {
  expect([healthOf(kind, {}), healthOf(kind, { status: {} })]).toEqual(['Progressing', 'Progressing']);
});

test("Redis's hook outlasts a refused connection, and ends once the port is open", async () => {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');

  const { command } = objects.find(({ kind }) => kind === 'Job').spec.template.spec.containers[0];
  const hook = spawn(command[0], [...command.slice(1, -2), '127.0.0.1', String(port)]);
  const [exited, connected] = [once(hook, 'exit'), once(server, 'connection')];
  await once(hook.stderr, 'data');
  server.listen(port, '127.0.0.1');
  await connected;
  server.close();
  expect(await exited).toEqual([0, null]);
});

test('the snippet has just these checks, and patches argocd-cm without harm to its other settings', () => {
  kubectl(['create', 'configmap', 'argocd-cm', '--from-literal', 'url=https://argocd.example.com']);
  const patch = ['patch', 'configmap', 'argocd-cm', '--type', 'merge', '--patch-file', SNIPPET, '-o', 'json'];
  const keys = kinds.map((kind) => keyOf(objects.find((object) => object.kind === kind)));
  expect(Object.keys(JSON.parse(kubectl(patch)).data).sort()).toEqual([...keys, 'url'].sort());
});
