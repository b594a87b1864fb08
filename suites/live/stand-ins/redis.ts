import { join } from 'node:path';
import { tempFolder } from '../../../test/support/folder';
import { secretAt } from '../support/api';
import { eventually, exec } from '../support/programs';

export const REDIS_LABEL = 'redis_setup_type';

const isSentinel = ({ metadata }) => metadata.labels[REDIS_LABEL] === 'sentinel';
const portOf = (pod) => (isSentinel(pod) ? '26379' : '6379');

export const askRedis = async (pod, password, ...command) =>
  exec('redis-cli', ['-e', '-h', pod.status.podIP, '-p', portOf(pod), ...command], {
    env: { REDISCLI_AUTH: password },
  });

async function variablesOf({ metadata, spec }) {
  const valueOf = async ({ value, valueFrom: { secretKeyRef: ref } = {} }) =>
    ref ? (await secretAt(`${metadata.namespace}/${ref.name}`))[ref.key] : value;
  return Object.fromEntries(
    await Promise.all(spec.containers[0].env.map(async (each) => [each.name, await valueOf(each)])),
  );
}

/** The operator finds a master and sets up the Sentinels by talking to them, so the host's Redis answers for the pod. */
export async function startRedis(pod, daemons) {
  const { REDIS_PASSWORD: password } = await variablesOf(pod);
  const address = pod.status.podIP;
  const config = [
    `bind ${address}`,
    `bind-source-addr ${address}`,
    `port ${portOf(pod)}`,
    `requirepass ${password}`,
    ...(isSentinel(pod) ? [] : [`masterauth ${password}`]),
  ];
  const folder = tempFolder({ 'redis.conf': `${config.join('\n')}\n` });
  const args = [join(folder, 'redis.conf'), '--dir', folder, ...(isSentinel(pod) ? ['--sentinel'] : [])];
  const server = await daemons.start('redis-server', args);
  await eventually(() => askRedis(pod, password, 'ping'));
  return server;
}

/** Our probe passes only once the operator has pointed a sentinel at the master, which it must do while that is unready. */
export async function passProbe(pod) {
  if (!isSentinel(pod)) return;
  const [shell, flag, script] = pod.spec.containers[0].readinessProbe.exec.command;
  const inPod = script.replace('redis-cli', `redis-cli -h ${pod.status.podIP}`);
  const env = { SENTINEL_PORT: portOf(pod), ...(await variablesOf(pod)) };
  await eventually(() => exec(shell, [flag, inPod], { env }));
}
