import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isObjectFile } from '../../src/render/output/tree';
import { ofSize, PROFILES, ROUTED, SPELLINGS } from '../../test/support/large';
import { run, tempFolder } from '../../test/support/folder';
import { synth, synthOne } from '../../test/support/synth';
import { fleetOn, recent, TARGETS } from '../../test/support/targets';
import { dryRun } from './cluster';

const common = {
  objectStorage: { endpoint: 'https://s3.example.com', region: 'eu-central-1' },
  secrets: { store: { name: 'vault', keyPrefix: '{name}/' } },
};

test.each(TARGETS)('the API server accepts a large GitLab under %s', (_, cluster) => {
  const specs = {
    sized: { ...ofSize('xl'), components: { sidekiq: ROUTED } },
    cached: { redis: { cache: {} } },
    machines: SPELLINGS.machines[1],
  };
  const instances = Object.entries(specs).map(([name, spec]) => recent({ ...spec, ...common }, { name }));
  const { files } = synth({ ...PROFILES, ...fleetOn(cluster, instances) });
  const texts = [...files].filter(([path]) => isObjectFile(path)).map(([, text]) => text);
  const { status, stdout, stderr } = dryRun(texts.join('---\n'));
  expect({ status, errors: stderr.replace(/^Warning: .*\n/gm, '') }).toEqual({ status: 0, errors: '' });
  expect(stdout.trim().split('\n')).toHaveLength(texts.length);
});

test("with the cache's settings, a real Redis evicts in place of refusing a write", async () => {
  const { one } = synthOne({ redis: { cache: { resources: { limits: { memory: '8Mi' } } } } });
  const folder = tempFolder(one('ConfigMap', 'acme-redis-cache-config').data);
  const socket = join(folder, 'socket');
  const server = spawn(
    'redis-server',
    [join(folder, 'redis-additional.conf'), '--port', '0', '--unixsocket', socket],
    {
      stdio: 'ignore',
    },
  );
  const closed = once(server, 'close');
  const ask = (args, input) => run('redis-cli', ['-s', socket, ...args], { input }).stdout.trim();
  try {
    while (server.exitCode === null && ask(['ping']) !== 'PONG') await setTimeout(50);
    const writes = Array.from({ length: 200 }, (_, key) => `setrange key${key} 100000 x\n`);
    expect(new Set(ask([], writes.join('')).split('\n'))).toEqual(new Set(['100001']));
    expect(Number(/evicted_keys:(\d+)/.exec(ask(['info', 'stats']))[1])).toBeGreaterThan(100);
  } finally {
    server.kill('SIGKILL');
    await closed;
  }
});
