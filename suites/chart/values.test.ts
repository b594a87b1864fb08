import { satisfies } from 'semver';
import { madeByChart, secretUsesOf } from '../../src/verify/secret-uses';
import { PLACEMENT, SHAPES } from '../../test/support/shapes';
import { CHARTS, configOf, named, ofKind, onChart, verified } from './charts';

const RAILS = ['webservice', 'sidekiq', 'migrations', 'toolbox'];

/** The distinct `host:port` of the connections in a component's database.yml. */
const databasesOf = (result, component) => [
  ...new Set(
    [...configOf(result, component, 'database.yml.erb').matchAll(/host: "(.*)"\s+port: (\d+)/g)].map(
      ([, host, port]) => `${host}:${port}`,
    ),
  ),
];

const nameOf = ({ ours }, kind) => ofKind(ours, kind)[0].metadata.name;

/** The Services and Secrets that each operator makes for a resource, by its own documentation. */
const MADE_BY_OPERATORS = {
  PerconaPGCluster: ({ metadata: { name }, spec }) => ({
    services: [`${name}-primary`, ...(spec.proxy?.pgBouncer ? [`${name}-pgbouncer`] : [])],
    secrets: spec.users.map((user) => `${name}-pguser-${user.name}/password`),
  }),
  Cluster: ({ metadata: { name } }) => ({ services: [`${name}-rw`], secrets: [`${name}-app/password`] }),
  Pooler: ({ metadata: { name } }) => ({ services: [name] }),
  Redis: ({ metadata: { name } }) => ({ services: [name] }),
  RedisSentinel: ({ metadata: { name }, spec }) => ({
    services: Array.from(
      { length: spec.clusterSize },
      (_, i) => `${name}-sentinel-${i}.${name}-sentinel-headless`,
    ),
  }),
  Elasticsearch: ({ metadata: { name } }) => ({
    secrets: ['ca.crt', 'tls.crt'].map((key) => `${name}-es-http-certs-public/${key}`),
  }),
};

const madeByOperators = ({ ours }, what) =>
  ours.flatMap((object) => MADE_BY_OPERATORS[object.kind]?.(object)[what] ?? []);

/** What each ExternalSecret delivers: a template's keys, a generator's one key, or a whole Secret of the store. */
const deliveredKeys = ({ ours }) =>
  ofKind(ours, 'ExternalSecret').flatMap(({ spec: { target, dataFrom } }) => {
    const keys = target.template?.data
      ? Object.keys(target.template.data)
      : dataFrom[0].extract
        ? ['*']
        : ['password'];
    return keys.map((key) => `${target.name}/${key}`);
  });

describe.each(CHARTS)('chart %s', (chart) => {
  const hasGateway = satisfies(chart, '>=9.9');
  const variants = {
    ...Object.fromEntries(Object.keys(SHAPES).map((shape) => [shape, [shape]])),
    open: [
      'external',
      { redis: { managed: false, credentialsSecret: 'redis', host: 'redis.example.com', auth: false } },
    ],
    starttls: [
      'small',
      { smtp: { credentialsSecret: 'smtp', host: 'smtp.example.com', port: 587, username: 'gitlab' } },
    ],
    lone: ['small', { postgres: { operator: 'cloudnative-pg', name: 'gitlab-db', database: 'app' } }],
    bare: ['gateway', { domains: { gitlab: 'git.bare.example.com' } }],
  };
  const names = Object.keys(variants).filter((name) => hasGateway || variants[name][0] !== 'gateway');
  let fleet;
  beforeAll(async () => {
    fleet = await verified(names.map((name) => onChart(chart, variants[name][0], variants[name][1], name)));
  });

  describe.each(names)('%s', (name) => {
    test("passes the chart's checks, has every Secret, bundles nothing and sets no unread value", () => {
      const { status, renderedWith, findings, notes, objects } = fleet[name];
      expect({ status, renderedWith, findings, notes }).toEqual({
        status: 'passed',
        renderedWith: chart,
        findings: [],
        notes: [],
      });
      expect(named(objects, 'Deployment', 'webservice-default')).toBeDefined();
    });

    test('has only namespaced objects, of current API versions', () => {
      const odd = fleet[name].objects.filter(
        ({ apiVersion, kind }) => /alpha|beta/.test(apiVersion) || /^Cluster|Class$|Definition$/.test(kind),
      );
      expect(odd).toEqual([]);
    });

    test('routes only to Services that exist', () => {
      const { objects } = fleet[name];
      const backends = [
        ...ofKind(objects, 'Ingress').flatMap(({ spec }) =>
          spec.rules.flatMap(({ http }) => http.paths.map(({ backend }) => backend.service.name)),
        ),
        ...ofKind(objects, 'HTTPRoute').flatMap(({ spec }) =>
          spec.rules.flatMap(({ backendRefs = [] }) => backendRefs.map((backend) => backend.name)),
        ),
      ];
      const services = ofKind(objects, 'Service').map(({ metadata }) => metadata.name);
      expect(backends.filter((backend) => !services.includes(backend))).toEqual([]);
      expect(backends.includes(`${name}-webservice-default`)).toBe(name !== 'existing');
    });

    test('keeps nothing in MinIO, or in a bucket with a generic name', () => {
      const config = configOf(fleet[name], 'webservice', 'gitlab.yml.erb');
      const buckets = [...config.matchAll(/(?:bucket|remote_directory): "?([^"\s]+)/g)].map(
        ([, bucket]) => bucket,
      );
      expect(buckets.length).toBeGreaterThan(7);
      expect(
        buckets.filter((bucket) => !bucket.startsWith(name === 'operator' ? 'stand-in' : `${name}-`)),
      ).toEqual([]);
      expect(JSON.stringify(fleet[name].objects)).not.toContain(`${name}-minio`);
    });
  });

  test('with a store, every key that a pod needs is in an ExternalSecret, or is made by an operator or the chart', () => {
    const { ha } = fleet;
    const fromChart = madeByChart(ha.parsed);
    const needed = ha.parsed
      .flatMap(secretUsesOf)
      .filter(({ name }) => !fromChart.has(name))
      .map(({ name, key }) => `${name}/${key}`);
    expect(needed).toEqual(
      expect.arrayContaining(['license/license', 'smtp/password', 'ha-gitlab-s3cmd/config']),
    );
    const provided = [...deliveredKeys(ha), ...madeByOperators(ha, 'secrets')];
    expect(
      needed.filter((key) => !provided.includes(key) && !provided.includes(key.replace(/\/.*/, '/*'))),
    ).toEqual([]);
  });

  test.each(['small', 'ha', 'cnpg', 'lone'])(
    'every host that %s names is a Service of the chart or of our backends',
    (name) => {
      const result = fleet[name];
      const hosts = new Set(
        JSON.stringify(result.objects).match(new RegExp(`[\\w.-]+(?=\\.${name}\\.svc)`, 'g')),
      );
      const own = ofKind(result.objects, 'Service').map(({ metadata }) => metadata.name);
      // Rails is told the registry's address even while it is off.
      const foreign = [...hosts].filter(
        (host) => ![...own, `${name}-registry`].includes(host.split('.').at(-1)),
      );
      expect(foreign.sort()).toEqual(madeByOperators(result, 'services').sort());
    },
  );

  test('without a pooler, everything connects to the primary and to the one Redis', () => {
    const { small } = fleet;
    for (const component of RAILS) {
      expect(databasesOf(small, component)).toEqual([
        `${nameOf(small, 'PerconaPGCluster')}-primary.small.svc:5432`,
      ]);
      expect(configOf(small, component, 'resque.yml.erb')).toContain(
        `@${nameOf(small, 'Redis')}.small.svc:6379`,
      );
    }
  });

  test.each([
    ['ha', 'ha-pg-pgbouncer.ha.svc:5432', 'ha-pg-primary.ha.svc:5432'],
    ['cnpg', 'cnpg-cnpg-pooler.cnpg.svc:5432', 'cnpg-cnpg-rw.cnpg.svc:5432'],
    ['lone', 'gitlab-db-rw.lone.svc:5432', 'gitlab-db-rw.lone.svc:5432'],
    ['external', 'pooler.external.example.com:6432', 'primary.external.example.com:5432'],
  ])('in %s, migrations and backups bypass the pooler by host and port', (name, pooler, primary) => {
    expect(RAILS.map((component) => databasesOf(fleet[name], component))).toEqual([
      [pooler],
      [pooler],
      [primary],
      [primary],
    ]);
  });

  test("the backup Job reads the toolbox's database settings, and the migrations their own", () => {
    const configMaps = (kind, prefix) =>
      fleet.ha.pods
        .find((pod) => pod.kind === kind && pod.name.startsWith(prefix))
        .spec.volumes.flatMap((volume) => volume.projected?.sources ?? [volume])
        .flatMap(({ configMap }) => (configMap && !configMap.optional ? configMap.name : []));
    expect(configMaps('CronJob', 'ha-toolbox-backup')).toEqual(['ha-toolbox']);
    expect(configMaps('Job', 'ha-migrations')).toEqual(['ha-migrations']);
  });

  test.each(['ha', 'external', 'operator'])('in %s, placement reaches every pod', (name) => {
    const { pods } = fleet[name];
    expect(pods.length).toBeGreaterThan(8);
    for (const {
      name: pod,
      spec: { nodeSelector, tolerations },
    } of pods)
      expect({ pod, nodeSelector, tolerations }).toEqual({ pod, ...PLACEMENT });
  });

  test('restartedAt reaches every pod that keeps running', () => {
    const running = fleet.ha.pods.filter(({ kind }) => kind === 'Deployment' || kind === 'StatefulSet');
    expect(running).toHaveLength(9);
    for (const { name, metadata } of running)
      expect([name, metadata.annotations['gitlab-fleet/restarted-at']]).toEqual([name, '2026-12-01']);
  });

  test('every client of an HA Redis asks the sentinels for their own group, with their password', () => {
    const { ha } = fleet;
    const [{ spec }] = ofKind(ha.ours, 'RedisSentinel');
    const group = spec.redisSentinelConfig.masterGroupName;
    for (const component of RAILS)
      expect(configOf(ha, component, 'resque.yml.erb')).toMatch(
        new RegExp(`@${group}:6379.*sentinel_password:`, 's'),
      );
    expect(configOf(ha, 'kas', 'config.yaml')).toMatch(new RegExp(`master_name: ${group}\\n`));
    expect(configOf(ha, 'kas', 'config.yaml')).toContain('sentinel_password_file');
    const workhorse = configOf(ha, 'workhorse-default', 'workhorse-config.toml.tpl');
    expect(workhorse).toContain(`SentinelMaster = "${group}"`);
    expect(workhorse).toContain('SentinelPassword');

    const mounted = ha.pods
      .flatMap((pod) => pod.spec.volumes.flatMap((volume) => volume.projected?.sources ?? []))
      .flatMap(
        ({ secret }) => secret?.items?.map(({ key, path }) => ({ name: secret.name, key, path })) ?? [],
      );
    for (const file of ['redis-password', 'redis-sentinel-password']) {
      const sources = mounted.filter(({ path }) => path.endsWith(`/${file}`));
      expect(sources.length).toBeGreaterThan(RAILS.length);
      for (const source of sources) expect(source).toMatchObject(spec.kubernetesConfig.redisSecret);
    }
  });

  test('an external Redis gets its TLS and sentinels, and an open one no password', () => {
    const config = configOf(fleet.external, 'webservice', 'resque.yml.erb');
    expect(config).toMatch(/url: rediss:.*@external:6379/);
    expect(config).toMatch(/host: s1.example.com\s+port: 26379.*host: s2.example.com\s+port: 26380/s);
    expect(configOf(fleet.open, 'webservice', 'resque.yml.erb')).toContain(
      'url: redis://redis.example.com:6379',
    );
  });

  test('the SSL mode reaches every container that connects to PostgreSQL', () => {
    const clients = fleet.external.pods
      .flatMap(({ spec }) => [...(spec.initContainers ?? []), ...spec.containers])
      .filter(({ name }) => [...RAILS, 'dependencies', 'gitlab-exporter'].includes(name));
    expect(clients).toHaveLength(7);
    for (const { env } of clients) expect(env).toContainEqual({ name: 'PGSSLMODE', value: 'verify-full' });
  });

  test('a backup has a sized scratch volume, and never replaces a running one', () => {
    const { spec } = named(fleet.ha.objects, 'CronJob', 'toolbox-backup');
    expect(spec).toMatchObject({
      schedule: '0 2 * * *',
      timeZone: 'Europe/Berlin',
      concurrencyPolicy: 'Forbid',
    });
    const { volumes, containers } = spec.jobTemplate.spec.template.spec;
    const scratch = containers[0].volumeMounts.find(({ mountPath }) => mountPath === '/srv/gitlab/tmp');
    expect(
      volumes.find(({ name }) => name === scratch.name).ephemeral.volumeClaimTemplate.spec,
    ).toMatchObject({
      storageClassName: 'fast',
      resources: { requests: { storage: '30Gi' } },
    });
    expect(containers[0].args.join(' ')).toMatch(/backup-job .* --maximum-backups 7/);
  });

  test('the Job gets its whole command and its script, and keeps the log of a failure', () => {
    const { objects, values } = fleet.ha;
    const { backoffLimit, template } = named(objects, 'CronJob', 'toolbox-backup').spec.jobTemplate.spec;
    expect([backoffLimit, template.spec.restartPolicy]).toEqual([1, 'Never']);
    const [{ args, env }] = template.spec.containers;
    const command = `backup-utility ${values.gitlab.toolbox.backups.cron.extraArgs}`;
    expect(args).toEqual(['/bin/bash', '-c', `cp /etc/gitlab/.s3cfg $HOME/.s3cfg && ${command}`]);
    expect(env).toContainEqual({
      name: 'BACKUP_JOB',
      valueFrom: { configMapKeyRef: { name: 'ha-backup-job', key: 'backup-job.sh' } },
    });
  });

  test("a backup is told only of the instance's own buckets", () => {
    const { env } = fleet.ha.pods.find(({ kind }) => kind === 'CronJob').spec.containers[0];
    const buckets = env.filter(({ name }) => name.endsWith('_BUCKET_NAME'));
    expect(buckets.length).toBeGreaterThan(9);
    expect(buckets.filter(({ value }) => !value.startsWith('ha-'))).toEqual([]);
  });

  test('mail uses TLS or STARTTLS but never both, and a relay has no login', () => {
    const mail = (name) => configOf(fleet[name], 'sidekiq', 'smtp_settings.rb');
    expect(mail('ha')).toMatch(/port: 465,.*enable_starttls_auto: false,\s+tls: true/s);
    expect(mail('starttls')).toMatch(/port: 587,.*enable_starttls_auto: true/s);
    expect(mail('starttls')).not.toMatch(/\btls: true/);
    expect(mail('external')).toContain('address: "relay.example.com"');
    expect(mail('external')).not.toMatch(/password|authentication/);
  });

  test('the edition picks the images', () => {
    const image = (name) =>
      named(fleet[name].objects, 'Deployment', 'toolbox').spec.template.spec.containers[0].image;
    expect(image('small')).toContain('/gitlab-toolbox-ce:');
    expect(image('ha')).toContain('/gitlab-toolbox-ee:');
  });

  test('the repositories get their volume', () => {
    expect(named(fleet.ha.objects, 'StatefulSet', 'gitaly').spec.volumeClaimTemplates).toMatchObject([
      { spec: { storageClassName: 'fast', resources: { requests: { storage: '30Gi' } } } },
    ]);
  });

  test('each Ingress has its host, its class and a certificate of its own', () => {
    const seen = ofKind(fleet.ha.objects, 'Ingress').map(({ metadata, spec }) => [
      spec.rules.at(-1).host.replace('*.', ''),
      spec.tls[0].secretName,
      spec.ingressClassName,
      metadata.annotations['cert-manager.io/cluster-issuer'],
    ]);
    expect(seen.sort()).toEqual(
      ['gitlab', 'kas', 'pages', 'registry'].map((part) => [
        `${part}.ha.example.com`,
        `ha-${part}-tls`,
        'nginx',
        'letsencrypt',
      ]),
    );
  });

  test('a component without a domain has no pods and no Ingress', () => {
    const { objects } = fleet.small;
    expect(
      objects.map(({ metadata }) => metadata.name).filter((name) => /kas|registry|pages/.test(name)),
    ).toEqual([]);
    expect(ofKind(objects, 'Ingress').map(({ spec }) => spec.ingressClassName)).toEqual([undefined]);
  });

  test('SSH is served on the port that GitLab advertises', () => {
    expect(named(fleet.external.objects, 'Service', 'gitlab-shell').spec).toMatchObject({
      type: 'NodePort',
      ports: [{ port: 30022, nodePort: 30022 }],
    });
    expect(configOf(fleet.external, 'webservice', 'gitlab.yml.erb')).toContain('ssh_port: 30022');
  });

  if (satisfies(chart, '>=10.2')) {
    test('a feature of chart 10 that is turned on stores its files in a bucket of the instance', async () => {
      const values = { global: { appConfig: { agentPlanContent: { enabled: true } } } };
      const { small } = await verified([onChart(chart, 'small', { helm: { values } })]);
      expect(configOf(small, 'webservice', 'gitlab.yml.erb')).toMatch(
        /agent_plan_content:\s+bucket: small-agent-plan-content\n/,
      );
    });
  }

  if (hasGateway) {
    test('routes attach to the existing Gateway, and the chart makes none', () => {
      const { objects } = fleet.gateway;
      expect(ofKind(objects, 'Gateway', 'Ingress', 'TCPRoute')).toEqual([]);
      const parent = {
        group: 'gateway.networking.k8s.io',
        kind: 'Gateway',
        name: 'public',
        namespace: 'gateways',
      };
      // From chart 10.2, KAS has two routes.
      const routes = ofKind(objects, 'HTTPRoute').map(({ spec }) => spec);
      expect(new Set(routes.map(({ hostnames }) => hostnames.at(-1).replace('*.', '')))).toEqual(
        new Set(['gitlab', 'kas', 'pages', 'registry'].map((part) => `${part}.gateway.example.com`)),
      );
      for (const { parentRefs } of routes) expect(parentRefs).toEqual([parent]);
    });
  }
});
