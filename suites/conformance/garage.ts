import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { output, run, stopBeforeCleanup, tempFolder, writeFiles } from '../../test/support/folder';
import { freePort } from '../../test/support/ports';

const hex = (bytes) => randomBytes(bytes).toString('hex');

/** Starts an S3 server on loopback, with one key. It stops after the file's last test. */
export async function startGarage() {
  const folder = tempFolder();
  const [rpc, api] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const keys = { accessKey: `GK${hex(12)}`, secretKey: hex(32) };
  writeFiles(folder, {
    'garage.toml': `metadata_dir = "${folder}/meta"
      data_dir = "${folder}/data"
      db_engine = "sqlite"
      replication_factor = 1
      rpc_bind_addr = "${rpc}"
      rpc_public_addr = "${rpc}"
      rpc_secret = "${hex(32)}"
      [s3_api]
      s3_region = "us-east-1"
      api_bind_addr = "${api}"`,
    s3cfg: `[default]\naccess_key = ${keys.accessKey}\nsecret_key = ${keys.secretKey}\nbucket_location = us-east-1\nhost_base = ${api}\nhost_bucket = ${api}\nuse_https = False\n`,
  });
  const config = ['-c', join(folder, 'garage.toml')];
  const garage = (...args) => output('garage', [...config, ...args]);
  const server = spawn('garage', [...config, 'server'], { stdio: 'ignore' });
  await once(server, 'spawn');
  stopBeforeCleanup(() => server.kill('SIGKILL') && once(server, 'exit'));
  while (run('garage', [...config, 'status']).status !== 0) {
    if (server.exitCode !== null) throw new Error(`garage exited with ${server.exitCode}`);
    await setTimeout(100);
  }
  garage('layout', 'assign', '-z', 'here', '-c', '1G', garage('node', 'id', '-q').split('@')[0]);
  garage('layout', 'apply', '--version', '1');
  garage('key', 'import', '--yes', keys.accessKey, keys.secretKey);

  const s3cfg = join(folder, 's3cfg');
  const s3cmd = (args, options) => output('s3cmd', ['--config', s3cfg, '--no-progress', ...args], options);
  const permit = (bucket, verb) =>
    garage('bucket', verb, '--read', '--write', bucket, '--key', keys.accessKey);
  return {
    endpoint: `http://${api}`,
    keys,
    s3cfg,
    s3cmd,
    allow: (bucket) => permit(bucket, 'allow'),
    deny: (bucket) => permit(bucket, 'deny'),
    create(bucket) {
      garage('bucket', 'create', bucket);
      permit(bucket, 'allow');
    },
    put: (path, input) => s3cmd(['put', '-', `s3://${path}`], { input }),
    get: (path, encoding = 'utf8') => s3cmd(['get', `s3://${path}`, '-'], { encoding }),
    /** Every object's name, in order. */
    list: (bucket) => s3cmd(['ls', '--recursive', `s3://${bucket}`]).match(/(?<=s3:\/\/[^/]+\/)\S+/g) ?? [],
  };
}
