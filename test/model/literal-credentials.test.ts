import { withValue } from '../../src/model/json';
import { fieldChanges } from '../../src/review/report/fields';
import { instance, profile, versionMap } from '../support/documents';
import { attempt, errorsOf } from '../support/synth';

const valuesWith = (path, value) => ({ helm: { values: withValue({}, path.split('.'), value) } });

test.each([
  ['global.psql.password', 'CANARY'],
  ['global.smtp.password', 'CANARY'],
  ['global.initialRootPassword', 'CANARY'],
  ['gitlab-runner.runnerToken', 'CANARY'],
  ['global.extraEnv.AWS_SECRET_ACCESS_KEY', 'CANARY'],
  ['global.extraEnv.SMTP_PASS', 'CANARY'],
  ['global.extraEnv.GITLAB_ACTIVATION_CODE', 'CANARY'],
  ['global.extraEnv.DATABASE_URL', 'postgres://gitlab:CANARY@db/gitlab'],
  ['global.extraEnv.HTTPS_PROXY', 'user:CANARY@proxy:3128'],
  ['global.extraEnv.https_proxy', 'CORP\\me:CANARY@proxy'],
  ['global.extraEnv.UPSTREAM', 'me@corp.example:CAN/ARY-CANARY@10.0.0.1:3128'],
  ['global.extraEnv.OPTS', '-v --proxy http://user:CANARY@proxy --fast'],
  ['global.extraEnv.OPTS', '--proxy=user:CANARY@proxy:3128'],
  ['global.extraEnv.OPTS', '{{ .Values.a }} redis://:CANARY@redis {{ .Values.b }}'],
  ['global.extraEnv.JDBC', 'jdbc:postgresql://db/gitlab?user=gitlab&password=CANARY'],
  ['global.extraEnv.MIRROR', 'git+https://me:pa$$CANARY@git.example.com/a.git'],
  ['global.extraEnv.MIRROR', 'https://me:12CANARY/+=@git.example.com'],
  ['global.extraEnv.CONNINFO', 'host=db password=CANARY user=gitlab'],
  ['global.extraEnv.JAVA_OPTS', '-Dhttp.proxyPassword="CANARY"'],
  ['global.extraEnv.CI', 'glpat-CANARY01234567890123'],
  ['global.extraEnv.PEM', '-----BEGIN RSA PRIVATE KEY-----\nCANARYCANARY\n'],
  ['gitlab-runner.envVars', [{ name: 'HTTP_PROXY', value: 'user:CANARY@proxy' }]],
  ['gitlab-runner.runners.config', '[[runners]]\n  environment = ["http_proxy=http://u:CANARY@proxy"]\n'],
  ['gitlab.webservice.annotations', { 'example.com/hook': 'https://me:CANARY@hooks.example.com' }],
  ['global.appConfig.lfs.connection.aws_secret_access_key', 'CANARY'],
  ['registry.storage.s3.secretkey', 'CANARY'],
  ['global.appConfig.ldap.servers.main.password', 'CANARY'],
  ['global.appConfig.omniauth.providers', [{ args: { client_options: { secret: 'CANARY' } } }]],
  ['global.appConfig.omniauth.providers', [{ app_secret: 'CANARY' }]],
  ['gitlab-runner.envVars', [{ name: 'API_TOKEN', value: 'CANARY' }]],
  ['registry.notifications.endpoints', [{ headers: { Authorization: ['Bearer CANARY'] } }]],
  ['gitlab-runner.runners.config', '[runners.cache.s3]\n  AccessKey = "id"\n  SecretKey = "CANARY"\n'],
])('a literal under %s is refused, and not echoed', (path, value) => {
  const { errors, warnings } = attempt([instance(valuesWith(path, value))]);
  expect(errors).toContainEqual(
    expect.stringMatching(/^instances\/fleet.yaml:\d+:\d+: .*is a literal credential/),
  );
  expect([...errors, ...warnings].join()).not.toContain('CANARY');
});

test.each([
  ['global.initialRootPassword', { secret: 'root', key: 'password' }],
  ['global.appConfig.duoAuth.secretKey', { secret: 'duo', key: 'secretKey' }],
  ['global.oauth.gitlab-pages.appSecretKey', 'appsecret'],
  ['global.serviceAccount.automountServiceAccountToken', false],
  ['gitlab-runner.runnerToken', ''],
  ['global.extraEnv.SHOW_TOKEN', 0],
  ...['yes', 'No', 'ON', 'off', 'True', 'y', 'disabled'].map((word) => [
    'global.extraEnv.DISABLE_PERSONAL_ACCESS_TOKEN',
    word,
  ]),
  ...['$(PASSWORD)', '${PASSWORD}', '$PASSWORD', '{{ .Values.password }}', '<%= password %>'].flatMap(
    (gap) => [
      ['global.extraEnv.HTTPS_PROXY', `user:${gap}@proxy:3128`],
      ['global.extraEnv.OPTS', `--to https://user:${gap}@example.com?password=${gap}`],
    ],
  ),
  ...['false', '$PASSWORD', '"$(cat /a)"', '/run/password', '{{ .Values.a }}', ''].map((rest) => [
    'global.extraEnv.OPTS',
    `--ask-password=${rest} -v`,
  ]),
  ['global.extraEnv.IMAGE_URL', 'gitlab:v18.2.8@sha256:0123abcd'],
  ['global.extraEnv.IMAGE_URL', 'docker://registry.example.com:5000/gitlab:v18@sha256:0123abcd'],
  ['global.extraEnv.SUPPORT_URL', 'mailto:help@example.com'],
  ['global.extraEnv.REPO_URL', 'ssh://git@git.example.com:2222/a/b.git@v1'],
  ['global.extraEnv.REPO_URL', 'git@git.example.com:a/b.git'],
  ['global.extraEnv.MEMBER', 'serviceAccount:gitlab@corp.iam.gserviceaccount.com'],
  ['global.extraEnv.LINKS', '{"url":"https://example.com","mail":"help@example.com"}'],
  ['global.extraEnv.NO_PROXY', 'localhost:8080,[::1]:80,.svc'],
  ['global.appConfig.sentry.dsn', 'https://public@sentry.example.com:9000/1'],
  ['global.extraEnv.API_TOKEN', '$(FROM_ELSEWHERE)'],
  ['global.extraEnv.PROXY', 'http://proxy.example.com:3128/a@b'],
  ['gitlab.webservice.annotations', { 'vault.hashicorp.com/agent-inject-token': 'yes please' }],
  ['gitlab-runner.runners.config', '[[runners]]\n  token = "{{ .Values.token }}"\n'],
])('%s: %j is no credential', (path, value) => {
  expect(errorsOf(valuesWith(path, value))).toEqual([]);
});

test('a literal is refused wherever it is written, even where no instance gets it', () => {
  const literal = valuesWith('gitlab-runner.runnerToken', 'CANARY');
  const { errors } = attempt({
    'fleet.yaml': { clusters: { default: { sync: 'flux', defaults: literal } } },
    'instances/acme.yaml': instance(valuesWith('gitlab-runner.runnerToken', '')),
    'profiles/unused.yaml': profile('unused', literal),
    'profiles/versions.yaml': versionMap({ versions: { '17.2.9': literal.helm } }),
  });
  expect(errors.map((error) => /^(\S+?):.*is a literal credential/.exec(error)[1])).toEqual([
    'fleet.yaml',
    'profiles/unused.yaml',
    'profiles/versions.yaml',
  ]);
});

test.each([
  ['/spec/values/global/psql/password', 'CANARY'],
  ['/spec/values/global/extraEnv', { API_TOKEN: 'CANARY' }],
])('a literal that a patch puts at %s is refused', (path, value) => {
  const errors = errorsOf({
    patches: [{ target: { kind: 'HelmRelease' }, patch: [{ op: 'add', path, value }] }],
  });
  expect(errors).toEqual([expect.stringMatching(/patches\[0\].patch\[0\].value.*: is a literal credential/)]);
  expect(errors.join()).not.toContain('CANARY');
});

const ADDRESS = 'see https://me:CANARY@example.com';

test.each([
  { helm: { postRenderers: [{ kustomize: { patches: [{ patch: `value: ${ADDRESS}` }] } }] } },
  {
    patches: [
      { target: { kind: 'Namespace' }, patch: [{ op: 'add', path: '/metadata/labels/a', value: ADDRESS }] },
    ],
  },
])('a password in an address is refused outside the values too: %#', (spec) => {
  expect(errorsOf(spec)).toEqual([expect.stringContaining('is a literal credential')]);
});

test.each([
  { spec: { values: { global: { extraEnv: { HTTPS_PROXY: 'user:CANARY@proxy:3128' } } } } },
  { spec: { values: { upstream: 'user:CANARY@proxy' } } },
  { spec: { values: { args: ['-x', 'user:CANARY@proxy'] } } },
  { metadata: { annotations: { note: ADDRESS } } },
])('a review hides one that the baseline still has: %j', (before) => {
  const changes = JSON.stringify(fieldChanges(before, {}));
  expect(changes).toContain('(hidden)');
  expect(changes).not.toContain('CANARY');
});
