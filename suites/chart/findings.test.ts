import { Reader } from '../../src/chart/reader';
import { chartSecrets } from '../../src/chart/secrets';
import { madeByChart } from '../../src/verify/secret-uses';
import { CHARTS, onChart, verified } from './charts';

const VALUES = {
  config: { global: { smtp: { enabled: true, authentication: 'none', openssl_verify_mode: 'bogus' } } },
  login: { global: { smtp: { enabled: true, address: 'smtp.example.com' } } },
  removal: { registry: { minReplicas: 3 } },
  crash: { gitlab: { toolbox: { backups: { objectStorage: { config: null } } } } },
  secret: {
    gitlab: { webservice: { extraEnvFrom: { TOKEN: { secretKeyRef: { name: 'ghost', key: 'token' } } } } },
  },
  key: { global: { psql: { password: { key: 'pasword' } } } },
  twice: { global: { common: { labels: { team: 'a' } }, pod: { labels: { team: 'a' } } } },
  variable: { global: { extraEnv: { ENABLE_BOOTSNAP: '1' } } },
  mount: { gitlab: { toolbox: { extraVolumeMounts: '- { name: toolbox-tmp, mountPath: /etc/gitlab }' } } },
  pull: { global: { image: { pullSecrets: [{ name: 'harbor' }, { name: 'harbor' }] } } },
  count: { gitlab: { kas: { maxReplicas: 3 }, 'gitlab-shell': { maxReplicas: 2.5 } } },
  size: { gitlab: { gitaly: { persistence: { size: '50GB' } } } },
  unhooked: { 'shared-secrets': { enabled: false } },
  bundled: { 'nginx-ingress': { enabled: true }, prometheus: { install: true } },
  slips: {
    global: { time_zon: 'UTC', psql: { user: 'git' }, appConfig: { lfs: { enbled: true } } },
    gitlab: { webservice: { workerProceses: 4 }, sidekick: { concurrency: 5 }, kas: { colour: 'blue' } },
    webservice: { minReplicas: 3 },
  },
  sound: {
    global: {
      time_zone: 'Europe/Berlin',
      extraEnv: { ANY_NAME: 'x' },
      common: { labels: { team: 'platform' } },
      pages: { accessControl: true },
      praefect: {
        enabled: true,
        dbSecret: { secret: 'sound-praefect-dbsecret' },
        psql: { host: 'praefect.example.com' },
      },
      appConfig: { cron_jobs: { stuck_ci_jobs_worker: { cron: '0 * * * *' } } },
    },
    gitlab: {
      webservice: {
        psql: { port: 5432 },
        workerProcesses: 4,
        deployments: { default: { ingress: { path: '/' } } },
      },
      sidekiq: { pods: [{ name: 'all', concurrency: 10 }] },
      gitaly: { git: { config: [{ key: 'pack.threads', value: '2' }] } },
    },
  },
};

describe.each(CHARTS)('verify on chart %s', (chart) => {
  let fleet;
  beforeAll(async () => {
    const documents = Object.entries(VALUES).map(([name, values]) =>
      onChart(chart, name === 'sound' ? 'ha' : 'small', { helm: { values } }, name),
    );
    fleet = await verified(documents, { existingSecrets: ['sound-praefect-dbsecret'] });
  });
  const found = (name) =>
    fleet[name].findings.map(
      ({ severity, field, message, fix }) =>
        `${severity} ${field.replace('spec.helm.values.', '')}: ${message} | ${fix}`,
    );

  test.each([
    ['config', /^error global.smtp.openssl_verify_mode: chart .* refuses .*"bogus" is not a valid value/],
    ['login', /^error global.smtp: chart .* refuses .*SMTP password/],
    ['removal', /^error registry.minReplicas: chart .* refuses .*hpa.minReplicas/],
    ['crash', /^error gitlab.toolbox.backups.objectStorage.config: chart .* cannot render .*nil pointer/],
    [
      'secret',
      /^error gitlab.webservice.extraEnvFrom.TOKEN.secretKeyRef.name: .* the Secret ghost \(token\)/,
    ],
    ['twice', /^error global.pod.labels.team: .* the key team twice/],
    ['variable', /^error global.extraEnv.ENABLE_BOOTSNAP: .* ENABLE_BOOTSNAP twice in env \| Server-side/],
    ['mount', /^error gitlab.toolbox.extraVolumeMounts: .* \/etc\/gitlab twice in volumeMounts/],
    ['pull', /^error global.image.pullSecrets: .* harbor twice in imagePullSecrets/],
    ['count', /^error gitlab.gitlab-shell.maxReplicas: .* not a whole number/],
    ['size', /^error gitlab.gitaly.persistence.size: .* storage: 50GB, which is not a quantity/],
    ['key', /^error global.psql.password.key: .* key pasword of .*Did you mean "password"/],
  ])('finds the fault in %s, at its value', (name, expected) => {
    expect(found(name)).toContainEqual(expect.stringMatching(expected));
    expect(fleet[name].status).toBe('failed');
  });

  test("without the chart's hook, nothing provides its Secrets", () => {
    expect(found('unhooked')).toContainEqual(
      expect.stringMatching(/^error shared-secrets.enabled: .* unhooked-rails-secret \(secrets.yml\)/),
    );
  });

  test('names a bundled service that is on', () => {
    expect(found('bundled')).toEqual([
      expect.stringMatching(/^warning nginx-ingress.enabled: the chart's bundled nginx is on/),
      expect.stringMatching(/^warning prometheus.install: the chart's bundled Prometheus is on/),
    ]);
  });

  test('names each key that is never read, and the one that was meant', () => {
    expect(
      found('slips')
        .map((text) => text.replace(/:.*\|/, ''))
        .sort(),
    ).toEqual([
      'error gitlab.sidekick Did you mean "gitlab.sidekiq"?',
      'error gitlab.webservice.workerProceses Did you mean "gitlab.webservice.workerProcesses"?',
      'error global.appConfig.lfs.enbled Did you mean "global.appConfig.lfs.enabled"?',
      'error global.time_zon Did you mean "global.time_zone"?',
      'error webservice Did you mean "gitlab.webservice"?',
      "warning gitlab.kas.colour Remove it, or look up its place in the chart's values.yaml.",
      'warning global.psql.user Did you mean "global.psql.username"?',
    ]);
  });

  test('finds nothing in sound values whose keys are free, or absent from values.yaml', () => {
    expect(fleet.sound).toMatchObject({ status: 'passed', findings: [] });
  });

  test.each(['sound', 'slips'])('"secrets list" shows for %s what the hook really makes', (name) => {
    const { parsed, values } = fleet[name];
    // The pods start without the Secret of Zoekt, and the self-signed certificate has a Job of its own.
    const made = [...madeByChart(parsed)].filter(([secret]) => !/zoekt|wildcard-tls/.test(secret));
    const listed = new Map(
      chartSecrets(new Reader({ name, chart, values })).map((need) => [need.name, need.keys]),
    );
    expect([...listed.keys()].sort()).toEqual(made.map(([secret]) => secret).sort());
    for (const [secret, keys] of made.filter(([, keys]) => keys))
      expect(new Set(listed.get(secret))).toEqual(keys);
  });
});
