import { join } from 'node:path';
import { verdictsJson } from '../../src/verify/report';
import { verify } from '../../src/verify/verify';
import { asText, instance, profile } from '../../test/support/documents';
import { readTree, tempFleet, tempFolder, writeFiles } from '../../test/support/folder';
import { cliAsync, serve } from '../../test/support/server';
import { synth } from '../../test/support/synth';
import { SYNCS, TARGETS } from '../../test/support/targets';
import { packaged, serveRegistry, serveRepository, SOURCES } from './small-chart';

const FILE = 'instances/acme.yaml';
const requests = [];
let charts, repository;
beforeAll(async () => {
  charts = packaged();
  repository = await serveRepository(charts, requests);
});

const acme = (spec = {}, metadata = {}) =>
  instance({ version: '18.5', postgres: { version: 16 }, ...spec }, metadata);
const withValues = (values, spec = {}) => acme({ ...spec, helm: { ...spec.helm, values } });

/** Every fleet here names a repository on loopback, so that nothing is ever pulled from GitLab's. */
const fleetOf = (files, cluster = {}) =>
  tempFleet({ 'fleet.yaml': { clusters: { default: { chart: { repository }, ...cluster } } }, ...files });

/** In this process, on the packaged charts. */
async function verdictOn(document, options = {}) {
  const instances = synth({ [FILE]: document }).members.map((member) => member.instance);
  return verdictsJson(await verify(instances, { charts, ...options }))[0];
}

const lineOf = (document, text) =>
  asText(document)
    .split('\n')
    .findIndex((line) => line.includes(text)) + 1;

describe('charts', () => {
  test('each is pulled once, and then comes from the cache', async () => {
    const root = fleetOf({
      [FILE]: [acme(), acme({}, { name: 'other' }), acme({ version: '18.8' }, { name: 'newer' })],
    });
    const [before, env] = [readTree(root), { XDG_CACHE_HOME: tempFolder() }];
    requests.length = 0;
    const first = await cliAsync(root, ['verify'], env);
    expect(first).toEqual({
      status: 0,
      stdout: `passed      default/acme/acme on chart 9.5.7
passed      default/newer/newer on chart 9.8.11
passed      default/other/other on chart 9.5.7
3 passed.
`,
      stderr: 'Rendering 1 of 3\nRendering 2 of 3\nRendering 3 of 3\n',
    });
    expect(requests.filter((path) => path.endsWith('.tgz')).sort()).toEqual([
      '/gitlab-9.5.7.tgz',
      '/gitlab-9.8.11.tgz',
    ]);
    requests.length = 0;
    expect(await cliAsync(root, ['verify'], env)).toEqual(first);
    expect(requests).toEqual([]);
    expect(readTree(root)).toEqual(before);
  });

  test('an OCI mirror serves, under Argo CD too', async () => {
    const { url, certificate } = await serveRegistry(charts, '9.5.7');
    const root = fleetOf({ [FILE]: acme() }, { ...SYNCS.argocd, chart: { repository: url } });
    const { status, stdout } = await cliAsync(root, ['verify'], { SSL_CERT_FILE: certificate });
    expect([status, stdout]).toEqual([0, expect.stringContaining('1 passed.')]);
  });

  test('one that the repository lacks fails its own instances only', async () => {
    const root = fleetOf({ [FILE]: [acme(), acme({ version: '18.2' }, { name: 'older' })] });
    const { status, stdout } = await cliAsync(root, ['verify']);
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /acme.yaml:\d+:3: error: spec.version: cannot pull chart 9.2.8 .*1 passed, 1 failed/s,
    );
  });

  test('a page in place of a chart is refused, and not cached', async () => {
    const index = readTree(charts)['index.yaml'];
    const portal = await serve(({ url }, response) => response.end(url.endsWith('.yaml') ? index : '<html>'));
    const cache = tempFolder();
    const root = fleetOf({ [FILE]: acme() }, { chart: { repository: portal } });
    const { status, stdout } = await cliAsync(root, ['verify'], { XDG_CACHE_HOME: cache });
    expect([status, stdout]).toEqual([1, expect.stringContaining('is not a packaged chart')]);
    expect(readTree(cache)).toEqual({});
  });

  test('--charts takes packaged and unpacked ones, and leaves them as they are', async () => {
    const folder = tempFolder();
    writeFiles(join(folder, 'any-name'), SOURCES['9.5.7']);
    const before = readTree(folder);
    requests.length = 0;
    for (const from of [charts, folder, join(folder, 'any-name')])
      expect(await verdictOn(acme(), { charts: from })).toMatchObject({
        status: 'passed',
        notes: [],
      });
    expect([requests, readTree(folder)]).toEqual([[], before]);
  });

  test('another patch stands in and is named, but never another minor', async () => {
    expect(await verdictOn(acme({ version: '18.5.5' }))).toMatchObject({
      status: 'passed',
      renderedWith: '9.5.7',
      notes: ['chart 9.5.7 stood in for 9.5.5'],
    });
    expect(await verdictOn(acme({ version: '18.9' }))).toMatchObject({
      status: 'failed',
      renderedWith: null,
      findings: [{ check: 'chart', message: expect.stringContaining('has no chart 9.9.3') }],
    });
  });
});

describe('findings', () => {
  test.each([
    [
      'render',
      { web: { replicas: 3, mode: 'slow' } },
      'mode:',
      /refuses these values: web: web.mode must be fast or safe/,
    ],
    ['render', { web: { mode: 'safe', replicas: 'many' } }, 'replicas:', /refuses web.replicas: /],
    [
      'render',
      { web: { mode: 'safe' }, global: { psql: { password: null } } },
      'password:',
      /cannot render .*nil pointer/,
    ],
    ['render', { web: { podLabels: { app: 'mine' } } }, 'app:', /Deployment acme-web the key app twice/],
    ['render', { web: { podLabels: { cost: 42 } } }, 'cost:', /a value of cost that is not text .* quotes/],
    [
      'render',
      { web: { resources: { limits: { cpu: 0.5, memory: '4GB' } } } },
      '4GB',
      /4GB, which is not a quantity/,
    ],
    ['render', { web: { resources: { request: { cpu: 1 } } } }, 'cpu:', /Did you mean "requests"/],
    [
      'secret',
      { web: { tokenSecret: 'ghost' } },
      'ghost',
      /Deployment acme-web needs the Secret ghost \(token\)/,
    ],
    ['secret', { web: { listed: 'ghost' } }, 'ghost', /Pod one needs the Secret ghost/],
    ['secret', { web: { tokenSecret: 'acme-keys' } }, 'acme-keys', /the key token of the Secret acme-keys/],
    [
      'unread',
      { web: { mode: 'safe', replcas: 3 } },
      'replcas',
      /never reads web.replcas Did you mean "web.replicas"/,
    ],
    [
      'unread',
      { web: { test: true }, replicas: 3 },
      'replicas',
      /never reads replicas Did you mean "web.replicas"/,
    ],
  ])('%s: %j is an error at its line', async (check, values, text, expected) => {
    const document = withValues(values);
    const { status, findings } = await verdictOn(document);
    expect({ status, findings }).toMatchObject({
      status: 'failed',
      findings: [{ check, severity: 'error', file: FILE, line: lineOf(document, text) }],
    });
    expect(`${findings[0].message} ${findings[0].fix}`).toMatch(expected);
  });

  test('a key that is rendered twice is only a warning under Argo CD, which keeps one', async () => {
    const root = fleetOf({ [FILE]: withValues({ web: { podLabels: { app: 'mine' } } }) }, SYNCS.argocd);
    const { status, stdout } = await cliAsync(root, ['verify']);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/warning: .* the key app twice/)]);
  });

  test('a pull Secret that nothing provides is a warning, since the node may have a login', async () => {
    const document = withValues({ web: { pullSecrets: [{ name: 'mirror' }] } });
    expect((await verdictOn(document)).findings).toMatchObject([
      {
        severity: 'warning',
        field: 'spec.helm.values.web.pullSecrets',
        message: 'Deployment acme-web needs the Secret mirror, which nothing provides',
      },
    ]);
    expect((await verdictOn(document, { existingSecrets: ['mirror'] })).findings).toEqual([]);
  });

  test('text stands in for a value from the cluster whose key only ends like port', async () => {
    const valuesFrom = [
      { kind: 'ConfigMap', name: 'team', valuesKey: 'a', targetPath: 'web.podLabels.support' },
    ];
    expect(await verdictOn(acme({ helm: { valuesFrom } }))).toMatchObject({ status: 'passed', findings: [] });
  });

  test('a bundled service that is on is named', async () => {
    expect((await verdictOn(withValues({ redis: { install: true } }))).findings).toMatchObject([
      {
        check: 'bundled',
        field: 'spec.helm.values.redis.install',
        message: "the chart's bundled Redis is on",
      },
    ]);
  });

  test('a key that only a render shows to be read is not reported, and an unknown one is a warning', async () => {
    expect(
      await verdictOn(withValues({ web: { hidden: 1, colour: 'blue' }, '.anchors': { a: 1 } })),
    ).toMatchObject({
      status: 'passed',
      findings: [{ severity: 'warning', message: 'chart 9.5.7 never reads web.colour' }],
    });
  });

  test("the user's own Secret is vouched for with --existing-secret, and expected under the provider existing", async () => {
    const values = { web: { tokenSecret: 'mine' } };
    expect((await verdictOn(withValues(values), { existingSecrets: ['mine'] })).findings).toEqual([]);
    const named = withValues(
      { global: { psql: { password: { secret: 'mine' } } } },
      { secrets: { provider: 'existing' } },
    );
    expect(await verdictOn(named)).toMatchObject({
      status: 'passed',
      findings: [{ check: 'secret', severity: 'warning' }],
    });
  });

  test('a fault is not certain where the cluster has further values', async () => {
    const helm = { valuesFrom: [{ kind: 'Secret', name: 'more' }] };
    expect(await verdictOn(withValues({ web: { mode: '' } }, { helm }))).toMatchObject({
      status: 'unverified',
      notes: [expect.stringContaining('without the values in Secret more')],
    });
  });

  test('a generated value that the chart passes over is noted', async () => {
    expect(await verdictOn(acme({ postgres: { sslMode: 'require' } }))).toMatchObject({
      findings: [],
      notes: ['chart 9.5.7 passes over the generated global.extraEnv'],
    });
  });

  test('the values are judged after patches', async () => {
    const patch = [{ op: 'add', path: '/spec/values/web', value: { mode: 'slow' } }];
    expect((await verdictOn(acme({ patches: [{ target: { kind: 'HelmRelease' }, patch }] }))).status).toBe(
      'failed',
    );
  });

  test("a profile's fault is given once, with the instances that have it", async () => {
    const root = fleetOf({
      'profiles/shared.yaml': profile('shared', { helm: { values: { web: { mdoe: 'safe' } } } }),
      [FILE]: ['a', 'b'].map((name) => acme({ profile: 'shared' }, { name })),
    });
    expect((await cliAsync(root, ['verify'])).stdout).toMatch(
      /^profiles\/shared.yaml:10:11: error: .*\n {2}Did you mean "web.mode"\?\n {2}In default\/a\/a, default\/b\/b.\n\nfailed/,
    );
  });
});

describe('the call', () => {
  let root;
  beforeAll(() => {
    const labels = { wave: '1' };
    root = fleetOf({
      [FILE]: [
        acme({}, { labels }),
        acme({ retired: true }, { name: 'gone', labels }),
        acme({ version: '18.2' }, { name: 'older' }),
      ],
    });
  });

  test.each([
    [['acme'], '1 passed.'],
    [['-l', 'wave=1'], '1 passed, 1 retired.'],
  ])('%j picks instances', async (args, summary) => {
    const { status, stdout } = await cliAsync(root, ['verify', ...args]);
    expect([status, stdout.trim().split('\n').at(-1)]).toEqual([0, summary]);
  });

  test('takes --charts and --existing-secret, and reports in JSON', async () => {
    const own = fleetOf({ [FILE]: withValues({ web: { tokenSecret: 'mine' } }) });
    const args = ['verify', '--charts', charts, '--existing-secret', 'mine', '--format', 'json'];
    expect(JSON.parse((await cliAsync(own, args)).stdout)).toEqual([
      {
        instance: 'default/acme/acme',
        status: 'passed',
        chart: '9.5.7',
        renderedWith: '9.5.7',
        findings: [],
        notes: [],
      },
    ]);
  });

  test.each([[['acne']], [['-l', 'wave=2']], [['--charts', 'nowhere']]])(
    '%j is a wrong one',
    async (args) => {
      expect(await cliAsync(root, ['verify', ...args])).toMatchObject({ status: 2, stdout: '' });
    },
  );

  test('without Helm says so', async () => {
    const { status, stderr } = await cliAsync(root, ['verify', 'acme'], { PATH: tempFolder() });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/Cannot run helm .* PATH.\n$/)]);
  });
});

describe('diff --render', () => {
  /** Synthesizes `before`, then compares `after` with it. */
  async function diff(before, after, args = [], cluster = {}) {
    const root = fleetOf({ [FILE]: before }, cluster);
    expect(await cliAsync(root, ['synth'])).toMatchObject({ status: 0 });
    writeFiles(root, { [FILE]: after });
    return cliAsync(root, ['diff', '--render', ...args]);
  }
  const bumped = () => withValues({ web: { replicas: 3 } }, { version: '18.8' });

  test.each(TARGETS)(
    'shows the images, replicas and new objects of a chart bump on %s',
    async (_, cluster) => {
      const operator = cluster.release === 'gitlab-operator' && { chart: undefined };
      const { status, stdout } = await diff(acme(), bumped(), ['--charts', charts], {
        ...cluster,
        ...operator,
      });
      expect(status).toBe(0);
      expect(stdout).toContain(`
    Deployment acme-web
  -   image.web: "example.com/web-ce:v18.5.7"
  +   image.web: "example.com/web-ce:v18.8.10"
  -   replicas: 2
  +   replicas: 3
  + Service acme-new (added)`);
      expect(stdout).toContain('restarts the pods of web\n  runs the Job setup');
    },
  );

  test('shows a change that a fleet shares once, in Markdown', async () => {
    const both = (version) => ['a', 'b'].map((name) => acme({ version }, { name }));
    const { stdout } = await diff(both('18.5'), both('18.8'), ['--format', 'markdown']);
    expect(stdout.match(/web-ce:v18.8.10/g)).toHaveLength(1);
    expect(stdout).toContain('+ Service <name>-new');
  });

  test('shows what retiring removes, and renders no release that stays as it is', async () => {
    const untouched = (size) => acme({ version: '18.2', postgres: { storage: { size } } }, { name: 'older' });
    const { status, stdout } = await diff(
      [acme(), untouched('10Gi')],
      [acme({ retired: true }), untouched('20Gi')],
      ['--format', 'json'],
    );
    expect(status).toBe(0);
    expect(JSON.parse(stdout).changes[0].objects).toContainEqual({
      object: 'Deployment acme-web',
      change: 'removed',
      fields: [],
    });
  });

  test('fails, and says why, when the chart refuses the change', async () => {
    const { status, stdout } = await diff(acme(), withValues({ web: { mode: 'slow' } }));
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/this change was not rendered: .*fast or safe/),
    ]);
  });
});
