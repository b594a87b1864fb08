import { coerce, satisfies } from 'semver';
import type { ChartGeneration } from '../../model/versions';

// Everything in which the chart's versions differ for us is in this file.

export const BUNDLED_DATA_SERVICES = ['postgresql.install', 'redis.install', 'global.minio.enabled'];

/** The switches of what each generation would install unasked. From 9.3, stating both of cert-manager's fails. */
export const BUNDLED: Readonly<Record<ChartGeneration, readonly string[]>> = {
  8: ['certmanager.install', ...BUNDLED_DATA_SERVICES],
  9: ['installCertmanager', ...BUNDLED_DATA_SERVICES],
  10: [
    'installCertmanager',
    'global.gatewayApi.enabled',
    'global.gatewayApi.installEnvoy',
    'global.gatewayApi.configureCertmanager',
  ],
};

/** The switches of the bundled cert-manager that a chart reads. The first that is stated decides. */
export function certManagerSwitches(chart: string): string[] {
  const isIn = (range: string) => satisfies(coerce(chart) ?? '', range);
  return [...(isIn('>=9.3') ? [] : ['certmanager.install']), ...(isIn('<9') ? [] : ['installCertmanager'])];
}

const NGINX_ROUTING = [
  'nginx-ingress.enabled',
  'global.ingress.enabled',
  'global.ingress.configureCertmanager',
];

const switches = (paths: readonly string[], isOn: boolean) =>
  Object.fromEntries(paths.map((path) => [path, isOn]));

/** Whether each switch that differs between the generations is on where nobody states it. */
export const ON_UNASKED: Readonly<Record<ChartGeneration, Readonly<Record<string, boolean>>>> = {
  8: switches([...BUNDLED[8], ...NGINX_ROUTING], true),
  9: switches([...BUNDLED[9], ...NGINX_ROUTING], true),
  10: { ...switches(BUNDLED[10], true), ...switches(NGINX_ROUTING, false) },
};

/** The switches of the routes to bundled services, which the chart makes for a Gateway even when those are off. */
export const BUNDLED_ROUTES: Readonly<Record<ChartGeneration, readonly string[]>> = {
  8: [],
  9: ['minio.gatewayRoute.enabled'],
  10: [],
};

/** The charts that may tell agents to speak gRPC. GitLab's notes say from 19.5, and the chart's from 10.4. */
export const KAS_ADVERTISES_GRPC = '>=10.4.0-0';

/** The charts whose toolbox is known to dump a database beside GitLab's. 9.9 dumps neither, and 9.11 only one. */
export const BACKS_UP_DATABASE = { registry: '>=9.11', openbao: '>=10.2' } as const;

/** A value that some charts refuse, or pass over in silence. */
export interface ValueRule {
  readonly path: string;
  /** The chart versions concerned, as a semver range. */
  readonly charts: string;
  /** Whether `false` is harmless. */
  readonly onlyIfOn?: boolean;
  readonly message: string;
  readonly fix: string;
}

const renamed = (path: string, to: string, charts = '*'): ValueRule => ({
  path,
  charts,
  message: `this chart does not read ${path}`,
  fix: `Use ${to}.`,
});

const since = (path: string, first: string, gitlab: string): ValueRule => ({
  path,
  charts: `<${first}`,
  onlyIfOn: true,
  message: `${path} needs chart ${first} (GitLab ${gitlab}) or later`,
  fix: 'Upgrade first, or go without it.',
});

const VALUE_RULES: readonly ValueRule[] = [
  renamed('gitlab.task-runner', 'gitlab.toolbox'),
  renamed('gitlab.unicorn', 'gitlab.webservice'),
  renamed('global.imagePullPolicy', 'global.image.pullPolicy'),
  renamed('global.tolerations', 'the field placement.tolerations'),
  renamed('certmanager.install', 'installCertmanager', '>=9.3'),
  renamed('installCertmanager', 'certmanager.install', '<9'),
  ...[
    'class',
    'gateway',
    'metrics',
    'listeners',
    'protocol',
    'addresses',
    'envoyProxySpec',
    'envoyClientTrafficPolicySpec',
    'envoySecurityPolicySpec',
  ].map((key) => renamed(`global.gatewayApi.${key}`, 'its counterpart under gatewayApiResources', '>=9.11')),
  ...BUNDLED_DATA_SERVICES.map((path) => ({
    path,
    charts: '>=10',
    onlyIfOn: true,
    message: 'chart 10 bundles no PostgreSQL, Redis or MinIO',
    fix: 'Move the data to a managed or external backend before upgrading.',
  })),
  {
    path: 'global.spamcheck.enabled',
    charts: '>=10',
    onlyIfOn: true,
    message: 'chart 10 has no Spamcheck',
    fix: 'Remove it, and run Spamcheck yourself if you need it.',
  },
  since('global.redis.sentinelAuth.enabled', '8.1', '17.1'),
  since('gitlab.toolbox.backups.cron.timeZone', '8.4', '17.4'),
  since('global.redis.database', '8.8', '17.8'),
  since('global.gatewayApi.gatewayRef', '9.9', '18.9'),
  {
    path: 'global.pages.enabled',
    charts: '>=10.0.0 <10.0.3 || 10.1.0',
    onlyIfOn: true,
    message: 'this chart wrongly refuses Pages with consolidated object storage',
    fix: 'Use chart 10.0.3, 10.1.1 or later.',
  },
];

/** The values that no chart reads, whatever their names suggest. */
export const NEVER_READ = VALUE_RULES.filter(({ charts }) => charts === '*');

const rulesByChart = new Map<string, ValueRule[]>();

export function valueRulesFor(chart: string): ValueRule[] {
  const rules =
    rulesByChart.get(chart) ??
    VALUE_RULES.filter(({ charts }) => satisfies(chart, charts, { includePrerelease: true }));
  rulesByChart.set(chart, rules);
  return rules;
}
