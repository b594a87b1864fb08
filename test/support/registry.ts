import { merge } from '../../src/model/json';

export const REGISTRY = { domains: { registry: 'registry.example.com' } };

export const withDatabase = (database, spec = {}) => merge({ ...REGISTRY, registry: { database } }, spec);

export const inValues = (database, spec = {}) =>
  merge({ ...REGISTRY, helm: { values: { registry: { database } } } }, spec);

export const MANAGED = { managed: true };
export const EXTERNAL = { host: 'tags.example.com', credentialsSecret: 'registry-db' };

/** `EXTERNAL`, as the chart's documentation spells it. */
export const RAW = {
  enabled: true,
  configure: true,
  host: EXTERNAL.host,
  name: 'registry',
  user: 'registry',
  password: { secret: 'registry-db', key: 'password' },
};

export const OPERATORS = { percona: {}, 'cloudnative-pg': { postgres: { operator: 'cloudnative-pg' } } };

/** The last minor whose toolbox is known not to dump it. */
export const BEFORE_DUMPS = { version: '18.9' };
