import { implied, keysAt, plain, secretReference } from '../key';

/** The keys by which a part of GitLab is sent to another server or database. Each falls back on `POSTGRES`. */
export const postgresOverride = { host: plain, port: plain, database: plain };

export const POSTGRES = keysAt('global.psql', {
  host: plain,
  port: implied(5432),
  database: implied('gitlabhq_production'),
  username: implied('gitlab'),
  password: secretReference('postgresql-password'),
  ssl: plain,
  main: postgresOverride,
  ci: postgresOverride,
});
