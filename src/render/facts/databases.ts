import { SENTINEL_PORT } from '../../backends/common/redis';
import { MIGRATIONS } from '../../chart/components/migrations';
import { PRAEFECT } from '../../chart/components/praefect';
import { REGISTRY, REGISTRY_ROLE } from '../../chart/components/registry';
import { SIDEKIQ } from '../../chart/components/sidekiq';
import { TOOLBOX } from '../../chart/components/toolbox';
import { WEBSERVICE } from '../../chart/components/webservice';
import { Key } from '../../chart/key';
import { POSTGRES } from '../../chart/keys/postgres';
import { DURABLE_REDIS, REDIS } from '../../chart/keys/redis';
import { Reader } from '../../chart/reader';
import type { ServerFacts } from '../../model/facts';
import { textAt, textOf } from '../../model/json';
import { when } from '../../model/steps/plan';

export function postgresFacts(release: Reader): ServerFacts {
  const setting = (name: 'host' | 'port' | 'database') =>
    release.text(POSTGRES.main[name]) ?? release.text(POSTGRES[name]);
  const [host, port = ''] = [setting('host'), setting('port')];
  if (host === undefined) return {};
  const direct = release.text(MIGRATIONS.psql.host);
  return {
    host: direct ?? host,
    port: release.text(MIGRATIONS.psql.port) ?? port,
    database: setting('database'),
    pooler: direct === undefined ? undefined : `${host}:${port}`,
  };
}

export function redisFacts(release: Reader): ServerFacts {
  const host = release.text(REDIS.host);
  if (host === undefined) return {};
  const sentinels = release
    .list(REDIS.sentinels)
    .map((sentinel) => `${textAt(sentinel, 'host') ?? ''}:${textAt(sentinel, 'port') ?? SENTINEL_PORT}`);
  return {
    host,
    port: release.text(REDIS.port),
    // A chart without the key uses the first database.
    database: release.text(REDIS.database) ?? '0',
    sentinels: sentinels.length > 0 ? sentinels : undefined,
  };
}

type Located = [path: string, place: string];

const locatedAt = ({ path }: Key, name = '', host?: string): Located => [
  path,
  host ? `${name} at ${host}` : name,
];

/** The CI tables can be sent to another database than the main one, and so can each Rails component. */
function railsDatabases(release: Reader): Located[] {
  const {
    host: primary,
    pooler,
    database: main = textOf(release.byDefault(POSTGRES.database)),
  } = postgresFacts(release);
  return [POSTGRES.ci, WEBSERVICE.psql, SIDEKIQ.psql, MIGRATIONS.psql, TOOLBOX.psql].flatMap((server) => {
    const [host, database = main] = [release.text(server.host), release.text(server.database)];
    const elsewhere = host === primary || pooler?.startsWith(`${host ?? ''}:`) ? undefined : host;
    return database === main && !elsewhere ? [] : [locatedAt(server, database, elsewhere)];
  });
}

/** The registry's database holds its tags, and Praefect's says where each repository is. */
function ownDatabases(release: Reader): Located[] {
  const [{ database }, { psql }] = [REGISTRY, PRAEFECT];
  return [
    ...when(
      release.isTrue(database.enabled),
      locatedAt(database, release.text(database.name) ?? REGISTRY_ROLE, release.text(database.host)),
    ),
    ...when(
      release.isTrue(PRAEFECT.enabled),
      locatedAt(psql, release.text(psql.dbName), release.text(psql.host)),
    ),
  ];
}

const otherRedis = (release: Reader): Located[] =>
  DURABLE_REDIS.flatMap((server) => {
    const host = release.text(server.host);
    return host === undefined || host === release.text(REDIS.host) ? [] : [locatedAt(server, host)];
  });

export const otherDatabases = (release: Reader): Located[] => [
  ...railsDatabases(release),
  ...ownDatabases(release),
  ...otherRedis(release),
];
