// Fields that some chart values suggest. They are only guesses: `search` keeps one if it synthesizes to those values.
import { STORAGE } from '../backends';
import { GITALY_TOKENS } from '../model/gitaly-layout';
import { getIn, isList, isMap, type JsonMap, listAt, textAt, toPath } from '../model/json';
import { CACHE_VALUES } from '../model/redis-cache';
import { REGISTRY_DATABASE } from '../model/registry-database';
import {
  BUCKET_CLASSES,
  BUCKET_VALUES,
  DEFAULT_PROVIDER,
  TOOLBOX_BACKEND,
} from '../model/schema/object-storage';
import { CRON } from '../render/chart/backup';
import { OPTIONAL_COMPONENTS, WORKLOADS } from '../render/chart/components';
import { AUTOSCALERS } from '../render/chart/scaling';
import { PODS, ROUTING_RULES } from '../render/chart/sidekiq-queues';
import { RESTARTED_AT } from '../render/chart/workloads';
import { IRREPLACEABLE } from '../render/secrets/irreplaceable';
import type { Wanted } from './wanted';

type Proposer = (wanted: Wanted) => readonly unknown[];

/** Sets `field` to `value`, if there is one. */
const field = (path: string, value: unknown): unknown =>
  toPath(path).reduceRight((inner, key) => ({ [key]: inner }), value);

/** The fields that are one chart value under another name. */
const COPIES: Readonly<Record<string, string>> = {
  'domains.ssh': 'global.hosts.ssh',
  'ingress.provider': 'global.ingress.provider',
  'ingress.tlsSecret': 'global.ingress.tls.secretName',
  'ssh.port': 'global.shell.port',
  'ssh.service': `${WORKLOADS.shell}.service.type`,
  'ssh.annotations': `${WORKLOADS.shell}.service.annotations`,
  licenseSecret: 'global.gitlab.license.secret',
  'postgres.sslMode': 'global.extraEnv.PGSSLMODE',
  'gitaly.storage.size': `${WORKLOADS.gitaly}.persistence.size`,
  'gitaly.storage.class': `${WORKLOADS.gitaly}.persistence.storageClass`,
  'gitaly.resources': `${WORKLOADS.gitaly}.resources`,
  'gitaly.shards': 'global.gitaly.internal.names',
  'placement.nodeSelector': 'global.nodeSelector',
  'placement.tolerations': `${WORKLOADS.webservice}.tolerations`,
  restartedAt: `${WORKLOADS.webservice}.annotations.${RESTARTED_AT}`,
  'components.webservice.workers': `${WORKLOADS.webservice}.workerProcesses`,
  'components.sidekiq.routingRules': ROUTING_RULES,
  ...Object.fromEntries(Object.entries(IRREPLACEABLE).map(([name, { value }]) => [`secrets.${name}`, value])),
  ...Object.fromEntries(
    AUTOSCALERS.map(({ name }) => [`components.${name}.resources`, `${WORKLOADS[name]}.resources`]),
  ),
};

const copies: Proposer = ({ values }) =>
  Object.entries(COPIES).map(([name, path]) => field(name, getIn(values, path)));

const domains: Proposer = (wanted) =>
  OPTIONAL_COMPONENTS.filter((name) => wanted.at(`global.${name}.enabled`)).map((name) =>
    field(`domains.${name}`, wanted.at(`global.hosts.${name}.name`)),
  );

const ISSUER = 'cert-manager.io/cluster-issuer';

const routing: Proposer = (wanted) => {
  const written = getIn(wanted.values, 'global.ingress.annotations');
  const { [ISSUER]: clusterIssuer, ...others } = isMap(written) ? written : {};
  const reference = getIn(wanted.values, 'global.gatewayApi.gatewayRef');
  const sectionName = textAt(wanted.values, `${WORKLOADS.webservice}.gatewayRoute.sectionName`);
  return [
    reference && {
      gateway: { name: getIn(reference, 'name'), namespace: getIn(reference, 'namespace'), sectionName },
    },
    { ingress: { enabled: wanted.at('global.ingress.enabled') ? undefined : false } },
    { ingress: { className: wanted.at('global.ingress.class') } },
    { ingress: { clusterIssuer } },
    { ingress: { annotations: others } },
  ];
};

/** An external server. Its host may be in the Secret that has its password. */
const server = (wanted: Wanted, path: string, login: string) => ({
  host: getIn(wanted.values, `${path}.host`),
  port: getIn(wanted.values, `${path}.port`),
  credentialsSecret: wanted.at(`${path}.${login}.secret`) ?? wanted.secretBehind(`${path}.host`),
  passwordKey: wanted.at(`${path}.${login}.key`),
});

const EXTERNAL = { custom: false, managed: false };

const postgres: Proposer = (wanted) => {
  const [database, username] = ['database', 'username'].map((key) => wanted.at(`global.psql.${key}`));
  const direct = (key: string) => getIn(wanted.values, `gitlab.migrations.psql.${key}`);
  return [
    { postgres: { ...EXTERNAL, ...server(wanted, 'global.psql', 'password'), database, username } },
    { postgres: { direct: { host: direct('host'), port: direct('port') } } },
  ];
};

function redisAt(wanted: Wanted, path: string, login: string) {
  const { host, passwordKey, ...connection } = server(wanted, path, login);
  const hosts = listAt(wanted.values, `${path}.sentinels`);
  const auth = wanted.at(`${path}.${login}.enabled`);
  const scheme = wanted.at(`${path}.scheme`);
  return {
    ...connection,
    ...(hosts.length > 0 ? { sentinel: { masterName: host, hosts } } : { host }),
    ...(auth === false ? { auth } : { passwordKey }),
    database: wanted.at(`${path}.database`),
    tls: scheme === undefined ? undefined : scheme === 'rediss',
  };
}

const redis: Proposer = (wanted) => [
  { redis: { ...EXTERNAL, ...redisAt(wanted, 'global.redis', 'auth') } },
  field('redis.sentinel.passwordKey', wanted.at('global.redis.sentinelAuth.key')),
  field('redis.cache', redisAt(wanted, CACHE_VALUES, 'password')),
];

const objectStorage: Proposer = (wanted) => {
  if (!wanted.at('global.appConfig.object_store.enabled')) return [];
  const credentialsSecret = wanted.secretBehind(BUCKET_VALUES.uploads);
  const buckets = Object.fromEntries(BUCKET_CLASSES.map((name) => [name, wanted.at(BUCKET_VALUES[name])]));
  const annotations = getIn(wanted.values, 'global.serviceAccount.annotations');
  const hasRegistry = wanted.at('global.registry.enabled');
  const isRedirecting =
    wanted.at('registry.storage.secret') && !wanted.at('registry.storage.redirect.disable');
  const registry = { redirect: isRedirecting ? true : undefined };
  const bucketPrefix = /^(.+)-uploads$/.exec(textAt(buckets, 'uploads') ?? '')?.[1];
  // Nothing else in the values tells whose store it is, since the documents are in Secrets.
  const stores = STORAGE.map((store) => store.fieldsIn(wanted.values))
    .filter(({ provider = DEFAULT_PROVIDER }) => provider === wanted.at(TOOLBOX_BACKEND.path))
    .map(({ existing, ...own }) => ({
      ...own,
      existing: { ...existing, registry: hasRegistry ? existing?.registry : undefined },
      custom: false,
      credentialsSecret,
      buckets,
    }));
  return [
    ...stores.map((store) => ({ objectStorage: store, registry })),
    ...(annotations ? stores : []).map((store) => ({
      objectStorage: { ...store, identity: { annotations } },
      registry,
    })),
    { objectStorage: { bucketPrefix } },
  ];
};

const registryDatabase: Proposer = (wanted) => {
  const at = (key: string) => wanted.at(`${REGISTRY_DATABASE}.${key}`);
  const names = {
    database: at('name'),
    username: at('user'),
    sslMode: at('sslmode') ?? 'disable',
    enabled: at('enabled'),
  };
  return [field(REGISTRY_DATABASE, { ...server(wanted, REGISTRY_DATABASE, 'password'), ...names })];
};

const mail: Proposer = (wanted) => {
  const at = (key: string) => wanted.at(`global.smtp.${key}`);
  if (!at('enabled')) return [];
  const security = at('tls') ? 'tls' : at('starttls_auto') ? 'starttls' : 'none';
  const credentialsSecret = textAt(wanted.values, 'global.smtp.password.secret');
  const login = credentialsSecret && {
    credentialsSecret,
    passwordKey: at('password.key'),
    username: at('user_name'),
  };
  return [
    { smtp: { host: at('address'), port: at('port'), security, ...login } },
    { smtp: { from: wanted.at('global.email.from') } },
  ];
};

const backup: Proposer = (wanted) => {
  const at = (key: string) => wanted.at(`${CRON}.${key}`);
  const keep = /--maximum-backups[ =](\d+)/.exec(textAt(wanted.values, `${CRON}.extraArgs`) ?? '')?.[1];
  const storage = { size: at('persistence.size'), class: at('persistence.storageClass') };
  const fields = { schedule: at('schedule'), timeZone: at('timeZone'), keep: keep && Number(keep), storage };
  return at('enabled') ? [{ backup: fields }] : [];
};

const gitaly: Proposer = ({ values }) => {
  const tokens = GITALY_TOKENS.map(({ field: name, value }) => ({
    [`${name}Secret`]: getIn(values, `${value}.secret`),
    [`${name}Key`]: getIn(values, `${value}.key`),
  }));
  const external = listAt(values, 'global.gitaly.external').map((storage) => ({
    name: getIn(storage, 'name'),
    host: getIn(storage, 'hostname'),
    port: getIn(storage, 'port'),
    tls: getIn(storage, 'tlsEnabled'),
  }));
  return [...tokens, { external }].map((fields) => ({ gitaly: fields }));
};

const scaling: Proposer = ({ values }) =>
  AUTOSCALERS.map(({ name, path }) =>
    field(`components.${name}`, {
      min: getIn(values, `${path}.minReplicas`),
      max: getIn(values, `${path}.maxReplicas`),
    }),
  );

const sidekiq: Proposer = ({ values }) => {
  const pods = listAt(values, PODS).map((pod) => ({
    name: getIn(pod, 'name'),
    queues: textAt(pod, 'queues')?.split(','),
    min: getIn(pod, 'minReplicas'),
    max: getIn(pod, 'maxReplicas'),
    concurrency: getIn(pod, 'concurrency'),
    resources: getIn(pod, 'resources'),
  }));
  return [field('components.sidekiq.pods', pods)];
};

/** The providers' names are in their Secrets, and the values repeat them only in `allowSingleSignOn`. */
const signOn: Proposer = ({ values }) => {
  const [providers = [], names = []] = ['providers', 'allowSingleSignOn'].map((key) =>
    listAt(values, `global.appConfig.omniauth.${key}`),
  );
  const sso = providers.map((provider, index) => ({ name: names[index], ...(isMap(provider) && provider) }));
  return providers.length === 1 && names.length === 1 ? [{ sso }] : [];
};

const trust: Proposer = ({ values, ownAuthority }) =>
  ownAuthority === undefined ? [field('customCAs', getIn(values, 'global.certificates.customCAs'))] : [];

/** In this order, because a field may apply only beside an earlier one. */
const PROPOSERS = [
  domains,
  routing,
  postgres,
  redis,
  objectStorage,
  registryDatabase,
  mail,
  backup,
  copies,
  gitaly,
  scaling,
  sidekiq,
  signOn,
  trust,
];

/** Without what is unset or empty. */
export function tidy(value: unknown): unknown {
  if (isList(value)) return value.length > 0 ? value.map((item) => tidy(item) ?? item) : undefined;
  if (!isMap(value)) return value ?? undefined;
  const entries = Object.entries(value).flatMap(([key, child]) => {
    const kept = tidy(child);
    return kept === undefined ? [] : [[key, kept] as const];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export const proposalsFor = (wanted: Wanted): JsonMap[] =>
  PROPOSERS.flatMap((propose) => propose(wanted))
    .map(tidy)
    .filter(isMap);
