import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { output, run, stopBeforeCleanup, tempFolder } from '../../../test/support/folder';

const PROGRAMS = output('pg_config', ['--bindir']).trim();

/** Stands for a pod's volume, which the server's user can write. */
export function volume() {
  const folder = tempFolder();
  chmodSync(folder, 0o777);
  return folder;
}

/** A PostgreSQL whose data is in `folder/pg17`, and which listens only on a socket in `folder`. */
export function database(folder, env = {}) {
  const data = join(folder, 'pg17');
  const asServer = {
    cwd: folder,
    env: { ...env, PGDATA: data, PGHOST: folder, PGUSER: 'postgres' },
    // The server refuses to run as root.
    ...(process.getuid() === 0 && { uid: 65534, gid: 65534 }),
  };
  const own = (program, ...args) => output(join(PROGRAMS, program), args, asServer);
  const stop = () => run(join(PROGRAMS, 'pg_ctl'), ['stop', '-m', 'immediate'], asServer);
  const sql = (text) => own('psql', '-XAtc', text).trim();
  stopBeforeCleanup(stop);
  return {
    data,
    asServer,
    sql,
    stop,
    create: () => own('initdb', '--username=postgres', '--auth=trust', '--locale=C', '--no-sync'),
    start(settings) {
      const all = { listen_addresses: '', unix_socket_directories: folder, fsync: 'off', ...settings };
      const flags = Object.entries(all).map(([key, value]) => `-c ${key}='${value}'`);
      own('pg_ctl', 'start', '-l', 'log', '-o', flags.join(' '));
    },
    /** Completes a segment of WAL, and gives its name. */
    fillSegment: () =>
      sql("SELECT pg_logical_emit_message(false, 'test', '')") &&
      sql('SELECT pg_walfile_name(pg_switch_wal())'),
  };
}

export async function until(what, holds) {
  const deadline = Date.now() + 180_000;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`It never happened that ${what}.`);
    await new Promise((resolve) => setTimeout(resolve, 300));
  }
}
