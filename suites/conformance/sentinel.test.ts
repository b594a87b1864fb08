import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { run, tempFolder, writeFiles } from '../../test/support/folder';
import { freePort } from '../../test/support/ports';
import { synthOne } from '../../test/support/synth';

const { one } = synthOne({ redis: { topology: 'ha' } });
const { spec } = one('RedisSentinel');
const [script] = Object.values(one('ConfigMap', spec.volumeMount.volume[0].configMap.name).data);

// The probe asks 127.0.0.1, so the sentinel under test is there.
const [POD, PEER, MASTER, NOBODY] = ['127.0.0.1', '127.0.0.2', '127.0.0.3', '127.0.0.4'];

/** Like the image's: it appends to the file that the pod keeps, and watches 0.0.0.0 unless told otherwise. */
const ENTRYPOINT = `
printf '%s\\n' "port $SENTINEL_PORT" "requirepass $REDIS_PASSWORD" \\
  "sentinel monitor $MASTER_GROUP_NAME \${IP:-0.0.0.0} $PORT 2" \\
  "sentinel auth-pass $MASTER_GROUP_NAME $MASTER_PASSWORD" \\
  "sentinel down-after-milliseconds $MASTER_GROUP_NAME $DOWN_AFTER_MILLISECONDS" >> sentinel.conf
exec redis-server sentinel.conf --sentinel --bind "$BIND"
`;

let env;
let master;
const running = new Set();

function launch(program, args, options) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  let said = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (said += chunk));
  const ended = once(child, 'close').then(() => said);
  const launched = { ended, kill: () => (child.kill('SIGKILL'), ended) };
  running.add(launched);
  return launched;
}

const ask = (host, port, ...command) =>
  run('redis-cli', ['-h', host, '-p', port, ...command], {
    env: { REDISCLI_AUTH: env.REDIS_PASSWORD },
  }).stdout.trim();

async function until(condition) {
  while (!condition()) {
    if (running.size === 0) throw new Error('the test has ended');
    await setTimeout(50);
  }
}

/** A pod's volumes. `service` is where the Service of the ready sentinels leads. */
function pod(service) {
  const folder = tempFolder({ 'entrypoint.sh': ENTRYPOINT });
  const local = script.replace('/etc/redis', folder).replace('acme-redis-ha-sentinel.acme.svc', service);
  writeFiles(folder, { 'before-start.sh': local });
  return folder;
}

const container = (cwd, overrides) =>
  launch('bash', ['entrypoint.sh'], {
    cwd,
    env: { ...process.env, ...env, BIND: POD, BASH_ENV: join(cwd, 'before-start.sh'), ...overrides },
  });

async function start(cwd, overrides = {}) {
  const started = container(cwd, overrides);
  await until(() => ask(overrides.BIND ?? POD, env.SENTINEL_PORT, 'ping') === 'PONG');
  return started;
}

const sentinel = (...command) => ask(POD, env.SENTINEL_PORT, 'sentinel', ...command);
const watched = () => sentinel('get-master-addr-by-name', env.MASTER_GROUP_NAME).split('\n')[0];
const untilDown = () => until(() => sentinel('master', env.MASTER_GROUP_NAME).includes('s_down'));

function isReady() {
  const [program, ...args] = spec.readinessProbe.exec.command;
  return run(program, args, { env }).status === 0;
}

beforeEach(async () => {
  const password = 'made-up';
  env = {
    PORT: String(await freePort()),
    SENTINEL_PORT: String(await freePort()),
    MASTER_GROUP_NAME: spec.redisSentinelConfig.masterGroupName,
    REDIS_PASSWORD: password,
    MASTER_PASSWORD: password,
    DOWN_AFTER_MILLISECONDS: '2000',
  };
  const args = ['--bind', MASTER, '--port', env.PORT, '--requirepass', password];
  master = launch('redis-server', args, { cwd: tempFolder() });
  await until(() => ask(MASTER, env.PORT, 'ping') === 'PONG');
  await start(pod(NOBODY), { BIND: PEER, IP: MASTER, BASH_ENV: '' });
});

afterEach(async () => {
  await Promise.all([...running].map(({ kill }) => kill()));
  running.clear();
});

test('without the script, a restarted sentinel dies', async () => {
  const volumes = pod(PEER);
  await (await start(volumes, { BASH_ENV: '' })).kill();
  expect(await container(volumes, { BASH_ENV: '' }).ended).toContain('Duplicate master name');
});

test('a replaced sentinel finds the master without the operator, and again after a restart', async () => {
  const volumes = pod(PEER);
  const first = await start(volumes);
  expect(watched()).toBe(MASTER);
  await first.kill();
  await start(volumes);
  expect(watched()).toBe(MASTER);
  await until(isReady);
});

test('with no peer, it is not ready until the operator names the master', async () => {
  await start(pod(NOBODY));
  await untilDown();
  expect([watched(), isReady()]).toEqual(['0.0.0.0', false]);

  sentinel('remove', env.MASTER_GROUP_NAME);
  expect(isReady()).toBe(false);
  sentinel('monitor', env.MASTER_GROUP_NAME, MASTER, env.PORT, '2');
  sentinel('set', env.MASTER_GROUP_NAME, 'auth-pass', env.MASTER_PASSWORD);
  await until(isReady);
});

test('a sentinel whose master is gone is not ready', async () => {
  await start(pod(PEER));
  await until(isReady);
  await master.kill();
  await untilDown();
  expect([watched(), isReady()]).toEqual([MASTER, false]);
});

test('a peer’s refusal is not taken for an address', async () => {
  await start(pod(PEER), { MASTER_GROUP_NAME: 'other' });
  expect(sentinel('get-master-addr-by-name', 'other')).toMatch(/^0\.0\.0\.0\n/);
});
