import { join } from 'node:path';
import { merge } from '../../src/model/json';
import { PROJECT, readTree } from './folder';
import { EXTERNAL, inValues, RAW, withDatabase } from './registry';

export const MACHINES = {
  external: [
    { name: 'default', host: 'praefect.example.com', port: 2305 },
    { name: 'second', host: 'gitaly2.example.com', tls: true },
  ],
  tokenSecret: 'praefect-token',
  shellTokenSecret: 'shell-token',
  shellTokenKey: 'token',
};

export const ROUTED = {
  routingRules: [
    ['urgency=high', 'urgent'],
    ['*', 'default'],
  ],
  pods: [
    { name: 'urgent', queues: ['urgent'], min: 2, max: 4, concurrency: 10 },
    { name: 'rest', queues: ['default', 'mailers'] },
  ],
};

export const CACHE = { host: 'cache.example.com', credentialsSecret: 'cache' };

const raw = (values) => ({ helm: { values } });

const nightly = (spec) => merge({ backup: { schedule: '0 2 * * *' } }, spec);
const sized = (spec) => nightly({ ...spec, backup: { storage: { size: '2Ti' } } });

/** Each set-up as chart values, and the same as fields. */
export const SPELLINGS = {
  shards: [
    nightly(raw({ global: { gitaly: { internal: { names: ['default', 'b', 'c'] } } } })),
    nightly({ gitaly: { shards: ['default', 'b', 'c'] } }),
  ],
  queues: [
    raw({
      global: { appConfig: { sidekiq: { routingRules: ROUTED.routingRules } } },
      gitlab: {
        sidekiq: {
          pods: [
            { name: 'urgent', queues: 'urgent', minReplicas: 2, maxReplicas: 4, concurrency: 10 },
            { name: 'rest', queues: 'default,mailers' },
          ],
        },
      },
    }),
    { components: { sidekiq: ROUTED } },
  ],
  cache: [
    raw({
      global: {
        redis: { cache: { host: CACHE.host, password: { enabled: true, secret: 'cache', key: 'password' } } },
      },
    }),
    { redis: { cache: CACHE } },
  ],
  'workers and an ALB': [
    raw({
      global: { ingress: { path: '/*', pathType: 'ImplementationSpecific', provider: 'aws' } },
      gitlab: { webservice: { workerProcesses: 4 } },
    }),
    { ingress: { provider: 'aws' }, components: { webservice: { workers: 4 } } },
  ],
  'registry databases': [inValues({ ...RAW, sslmode: 'prefer' }), withDatabase(EXTERNAL)].map(nightly),
  machines: [
    sized(
      raw({
        global: {
          gitaly: {
            enabled: false,
            authToken: { secret: 'praefect-token', key: 'token' },
            external: [
              { name: 'default', hostname: 'praefect.example.com', port: 2305 },
              { name: 'second', hostname: 'gitaly2.example.com', port: 8076, tlsEnabled: true },
            ],
          },
          shell: { authToken: { secret: 'shell-token', key: 'token' } },
        },
      }),
    ),
    sized({ gitaly: MACHINES }),
  ],
};

/** The sample profiles, but for the version map. */
export const PROFILES = Object.fromEntries(
  Object.entries(readTree(join(PROJECT, 'profiles')))
    .filter(([name]) => name !== 'versions.yaml')
    .map(([name, text]) => [`profiles/${name}`, text]),
);

/**
 * The tables of https://docs.gitlab.com/administration/reference_architectures/cloud_native_first/. Pods are the
 * fewest and the most, and a server is its vCPUs and its GB.
 */
export const PUBLISHED = {
  s: {
    webservice: [12, 18],
    workers: [24, 36],
    sidekiq: [8, 12],
    gitaly: [7, 30],
    postgres: [8, 32],
    redis: [2, 8],
  },
  m: {
    webservice: [28, 42],
    workers: [56, 84],
    sidekiq: [16, 24],
    gitaly: [15, 62],
    postgres: [16, 64],
    redis: [2, 8],
  },
  l: {
    webservice: [56, 84],
    workers: [112, 168],
    sidekiq: [32, 48],
    gitaly: [31, 126],
    postgres: [32, 128],
    redis: [2, 16],
  },
  xl: {
    webservice: [110, 165],
    workers: [220, 330],
    sidekiq: [64, 96],
    gitaly: [63, 254],
    postgres: [64, 256],
    redis: [2, 16],
  },
};

export const ofSize = (size) => ({ profile: ['production', `cloud-native-${size}`] });

export const amounts = ([cpu, gigabytes]) => ({ cpu, memory: `${gigabytes}G` });
