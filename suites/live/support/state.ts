import { parse } from 'yaml';
import { askRedis, REDIS_LABEL } from '../stand-ins/redis';
import { get, list, secretAt } from './api';
import { eventually } from './programs';

export const railsKeysOf = async (name, release = name) =>
  parse((await secretAt(`${name}/${release}-rails-secret`))['secrets.yml']).production;

/** All of an instance that no lifecycle may change. */
export async function stateOf(name) {
  const claims = await list('persistentvolumeclaims', name);
  const state = {
    volumes: Object.fromEntries(
      claims.map(({ metadata, spec }) => [
        metadata.name,
        [metadata.uid, spec.volumeName, metadata.deletionTimestamp],
      ]),
    ),
    railsKeys: await railsKeysOf(name),
    hostKeys: await secretAt(`${name}/${name}-gitlab-shell-host-keys`),
    postgresPassword: (await secretAt(`${name}/${name}-pg-pguser-gitlab`))?.password,
    redisPassword: (await secretAt(`${name}/${name}-redis-auth`))?.password,
  };
  expect(state.volumes).toHaveProperty([`repo-data-${name}-gitaly-0`]);
  expect(state.railsKeys.db_key_base).toMatch(/^[0-9a-f]{128}$/);
  return state;
}

export const runningVersionOf = async (name) =>
  (await get('configmaps', `${name}/${name}-gitlab-chart-info`))?.data.gitlabVersion;

export const workloadsOf = async (name) => {
  const query = { labelSelector: `release=${name}` };
  return [...(await list('deployments', name, query)), ...(await list('statefulsets', name, query))];
};

const configOf = async (name, component) => (await get('configmaps', `${name}/${name}-${component}`)).data;

/** The chart's own configuration must lead to what the operators made. */
export async function expectWired({ metadata: { name }, spec }) {
  if (spec.postgres.managed) await expectWiredToPostgres(name);
  if (spec.redis.managed) await eventually(() => expectWiredToRedis(name));
}

async function expectWiredToPostgres(name) {
  const login = await secretAt(`${name}/${name}-pg-pguser-gitlab`);
  const hosts = {
    webservice: login['pgbouncer-host'] ?? login.host,
    migrations: login.host,
    toolbox: login.host,
  };
  for (const [component, host] of Object.entries(hosts)) {
    const config = (await configOf(name, component))['database.yml.erb'];
    for (const line of [
      `host: "${host}"`,
      `port: ${login.port}`,
      `username: ${login.user}`,
      `database: ${login.dbname}`,
    ])
      expect(config).toContain(line);
    expect(await get('services', `${name}/${host.split('.')[0]}`)).toBeDefined();
  }
}

/** The pods that a Service's name, or a pod's name under one, resolves to. */
async function podsAt(host) {
  const [namespace, service, hostname] = host
    .replace(/\.svc$/, '')
    .split('.')
    .reverse();
  const { selector } = (await get('services', `${namespace}/${service}`)).spec;
  const pods = await list('pods', namespace, {
    labelSelector: Object.entries(selector).map((pair) => pair.join('=')),
  });
  return pods.filter(({ spec }) => !hostname || (spec.hostname === hostname && spec.subdomain === service));
}

async function expectWiredToRedis(name) {
  const { password } = await secretAt(`${name}/${name}-redis-auth`);
  const config = (await configOf(name, 'webservice'))['resque.yml.erb'];
  const [, host] = /@([\w.-]+):/.exec(config);
  const sentinels = [...config.matchAll(/host: "?([\w.-]+)/g)].map((match) => match[1]);
  const masters = sentinels.length === 0 ? await podsAt(host) : [];
  for (const sentinel of sentinels) {
    const [pod] = await podsAt(sentinel);
    const [address] = (await askRedis(pod, password, 'sentinel', 'get-master-addr-by-name', host)).split(
      '\n',
    );
    const servers = await list('pods', name, { labelSelector: REDIS_LABEL });
    masters.push(servers.find(({ status }) => status.podIP === address));
  }
  expect(masters).not.toEqual([]);
  for (const master of masters) expect(await askRedis(master, password, 'set', 'key', 'value')).toBe('OK\n');
}
