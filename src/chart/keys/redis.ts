import { implied, keysAt, listed, plain, secretReference } from '../key';

const login = { enabled: plain, secret: plain, key: plain };

export const REDIS = keysAt('global.redis', {
  /** Under Sentinel, the name of the group. */
  host: plain,
  port: implied(6379),
  database: implied(0).inCharts('>=8.8'),
  scheme: implied('redis'),
  auth: { enabled: listed(true), ...secretReference('secret') },
  sentinels: plain,
  sentinelAuth: plain.inCharts('>=8.1').with({ ...login, enabled: listed(false) }),
  /** What it does not state, the chart takes from the main Redis. Newer charts also read its login under `auth`. */
  cache: {
    host: plain,
    port: plain,
    database: plain,
    scheme: plain,
    sentinels: plain,
    password: login,
    auth: login,
  },
  queues: { host: plain },
  sharedState: { host: plain },
  traceChunks: { host: plain },
});

/** Of the servers that the chart can split off, those that are more than a cache. */
export const DURABLE_REDIS = [REDIS.queues, REDIS.sharedState, REDIS.traceChunks];
