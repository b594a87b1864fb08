import { MIGRATIONS } from '../../chart/components/migrations';
import { REGISTRY } from '../../chart/components/registry';
import { TOOLBOX } from '../../chart/components/toolbox';
import { EXTRA_ENV } from '../../chart/keys/gitlab';
import { POSTGRES } from '../../chart/keys/postgres';
import type { Draft } from '../../model/draft';
import type { Settings } from '../../model/settings';

export const POSTGRES_PORT = 5432;

/** Migrations and backups must bypass a pooler. The port is stated too, or they would inherit the pooler's. */
export function connectDirectly(
  { values }: Draft,
  { host, port = POSTGRES_PORT }: { host: string; port?: number },
  ...fields: string[]
): void {
  values.set(MIGRATIONS.psql, { host, port }, ...fields);
  values.set(TOOLBOX.psql, { host, port }, ...fields);
}

/** The chart's own `psql.ssl` is for client certificates only, so the mode goes to libpq directly. */
export function setSslMode({ instance, values }: Draft): void {
  values.copy(EXTRA_ENV.PGSSLMODE, 'postgres.sslMode');
  if (instance.spec.postgres.sslMode?.startsWith('verify-')) {
    values.set(EXTRA_ENV.PGSSLROOTCERT, '/etc/ssl/certs/ca-certificates.crt', 'postgres.sslMode');
  }
}

/** The names of what an operator makes: two Services, and a Secret with the key `password`. */
interface ManagedServer {
  readonly primary: string;
  readonly pooler: string;
  readonly secret: string;
  readonly database: string;
  readonly username: string;
}

export function connectToManaged(draft: Draft, server: ManagedServer): void {
  const { pgbouncer } = draft.instance.spec.postgres;
  const { primary, pooler, secret, database, username } = server;
  const fields = ['postgres.managed', 'postgres.pgbouncer'];
  const password = { secret, key: 'password' };
  draft.values.set(POSTGRES.host, draft.serviceHost(pgbouncer ? pooler : primary), ...fields);
  draft.values.set(POSTGRES, { port: POSTGRES_PORT, database, username, password }, 'postgres.managed');
  if (pgbouncer) connectDirectly(draft, { host: draft.serviceHost(primary) }, ...fields);
  setSslMode(draft);
  draft.secrets.push({
    madeBy: 'operator',
    name: secret,
    keys: [password.key],
    usedBy: 'PostgreSQL login',
    field: 'postgres.managed',
  });
}

export const MANAGED_REGISTRY = 'registry.database.managed';

/** Whether a managed server must also have the database and the role that are named `REGISTRY_ROLE`. */
export const hostsRegistry = ({ registry }: Settings): boolean => registry?.database?.managed === true;

/** The chart has one host for the registry, its migrations and its dump, so all of them bypass a pooler. */
export function connectRegistry(draft: Draft, primary: string, secret: string): void {
  const connection = {
    host: draft.serviceHost(primary),
    port: POSTGRES_PORT,
    sslmode: 'require',
    password: { secret, key: 'password' },
  };
  draft.values.set(REGISTRY.database, connection, MANAGED_REGISTRY);
  // By default a pod opens any number of connections, and could leave GitLab none.
  draft.values.set(REGISTRY.database.pool.maxopen, 10);
}
