import { inputOf } from '../../src/verify/input';
import { Renderer } from '../../src/verify/renderer';
import { parseObjects } from '../../src/verify/objects';
import { render } from '../../src/render/render';
import { failedWith, hostedFleet, PASSED } from '../../test/templates/hosted-fleet';
import { instance } from '../../test/support/documents';
import { tempFleet, tempFolder, writeFiles } from '../../test/support/folder';
import { cliAsync } from '../../test/support/server';
import { synth } from '../../test/support/synth';
import { SOURCES } from './small-chart';

const STORE = `apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Release.Name }}-store
spec:
  template:
    spec:
      containers:
        - name: store
          image: example.com/store:1.0.0
          volumeMounts: [{ name: data, mountPath: /data, subPath: {{ .Values.folder | quote }} }]
  volumeClaimTemplates:
    - metadata: { name: data }
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-hook
  annotations: { helm.sh/hook: pre-upgrade }
spec:
  template:
    spec:
      containers: [{ name: hook, image: "example.com/store:1.0.0" }]
`;

/** The small chart, with a sub-chart that holds data under a key which the guard has never heard of. */
const withStore = (files) => ({
  ...files,
  'charts/store/Chart.yaml': { apiVersion: 'v2', name: 'store', version: '1.0.0' },
  'charts/store/values.yaml': { folder: '' },
  'charts/store/templates/store.yaml': STORE,
});

const charts = tempFolder(
  Object.fromEntries(
    Object.entries(SOURCES).flatMap(([version, files]) =>
      Object.entries(withStore(files)).map(([path, content]) => [`${version}/${path}`, content]),
    ),
  ),
);

const FILE = 'instances/acme.yaml';
const acme = (spec = {}, metadata = {}) =>
  instance({ version: '18.5', postgres: { version: 16 }, ...spec }, metadata);
const MOVED = { helm: { values: { store: { folder: 'new' } } } };
const rendering = (kustomize, spec = {}) => acme({ ...spec, helm: { postRenderers: [{ kustomize }] } });
const patching = (kind, ...operations) => ({
  patches: [{ target: { kind }, patch: JSON.stringify(operations) }],
});

const call = (root, ...args) => cliAsync(root, args, { GITLAB_FLEET_CHARTS: charts });

async function changed(before, after) {
  const root = tempFleet({ [FILE]: before });
  expect(await call(root, 'synth')).toMatchObject({ status: 0 });
  writeFiles(root, { [FILE]: after });
  return root;
}

async function checked(root, ...args) {
  const { status, stdout, stderr } = await call(root, 'check', '--inputs-only', '--format', 'json', ...args);
  const report = JSON.parse(stdout);
  return {
    ...report,
    status,
    stderr,
    findings: report.findings.filter(({ rule }) => rule.startsWith('render-')),
  };
}

describe('check --render', () => {
  test('blocks at the line of the value, as diff shows, until the finding is accepted', async () => {
    const root = await changed(acme(), acme(MOVED));
    const id =
      'render-remounted:default/acme/acme:StatefulSet~store~/data=claim~template~data->claim~template~data/new';
    const blocked = await checked(root, '--render');
    expect(blocked).toMatchObject({
      status: 1,
      ok: false,
      findings: [{ id, field: 'spec.helm.values.store.folder' }],
    });
    expect(blocked.stderr).toContain(`  - id: ${id}\n`);
    const diff = await call(root, 'diff', '--render', '--format', 'json');
    expect([diff.status, JSON.parse(diff.stdout).findings]).toEqual([
      0,
      expect.arrayContaining(blocked.findings),
    ]);

    writeFiles(root, { 'fleet.yaml': { acceptedRisks: [{ id, reason: 'Moved by hand.' }] } });
    const quiet = { status: 0, staleAcceptances: [] };
    expect(await checked(root, '--render')).toMatchObject({
      ...quiet,
      findings: [{ accepted: 'Moved by hand.' }],
    });
    expect(await checked(root)).toMatchObject({ ...quiet, findings: [] });

    expect(await call(root, 'synth')).toMatchObject({ status: 0, stderr: expect.not.stringContaining(id) });
    expect((await checked(root, '--render')).staleAcceptances).toMatchObject([
      { message: expect.stringContaining(id) },
    ]);
  });

  test('passes a hop, and renders no other instance', async () => {
    const chartless = acme({ version: '18.2' }, { name: 'older' });
    const root = await changed([acme(), chartless], [acme({ version: '18.8' }), chartless]);
    expect(await checked(root, '--render')).toMatchObject({ status: 0, findings: [] });
  });

  test.each([
    ['change@9.5.7', acme(), acme({ helm: { values: { web: { mode: 'slow' } } } }), /fast or safe/],
    ['baseline@9.2.8', acme({ version: '18.2' }), acme(), /has no chart 9.2.8/],
  ])('fails closed without the %s', async (side, before, after, message) => {
    expect(await checked(await changed(before, after), '--render')).toMatchObject({
      status: 1,
      findings: [{ id: `render-failed:default/acme/acme:${side}`, message: expect.stringMatching(message) }],
    });
  });

  test("fails closed where the baseline's release is damaged", async () => {
    const root = await changed(acme(), acme(MOVED));
    const [file] = [...synth([acme()]).files.keys()].filter((path) => path.includes('/helmrelease-'));
    writeFiles(root, { [`dist/${file}`]: 'kind: [' });
    expect(await checked(root, '--render')).toMatchObject({
      status: 1,
      findings: [{ rule: 'render-failed' }],
    });
  });

  test('says when another patch of the chart stood in', async () => {
    const root = await changed(acme({ version: '18.5.5' }), acme());
    expect(await checked(root, '--render')).toMatchObject({
      status: 0,
      findings: [{ rule: 'render-partial' }],
    });
  });

  test.each([[['--charts', charts]], [['--render', '--charts', 'nowhere']]])(
    '%j is a wrong call',
    async (args) => {
      expect(await call(tempFleet({ [FILE]: acme() }), 'check', ...args)).toMatchObject({
        status: 2,
        stdout: '',
      });
    },
  );
});

describe('post-renderers', () => {
  const subPath = {
    op: 'add',
    path: '/spec/template/spec/containers/0/volumeMounts/0/subPath',
    value: 'new',
  };

  test.each([
    ['added', acme(), rendering(patching('StatefulSet', subPath)), 'spec.helm.postRenderers'],
    ['taken out', rendering(patching('StatefulSet', subPath)), acme(), 'metadata.name'],
  ])('one that is %s is judged by what it does', async (_, before, after, field) => {
    const { findings } = await checked(await changed(before, after), '--render');
    expect(findings).toMatchObject([{ rule: 'render-remounted', field }]);
  });

  test.each([
    [undefined, ['3.0.0', '3.0.0']],
    ['separate', ['3.0.0', '3.0.0']],
    ['nohooks', ['3.0.0', '1.0.0']],
  ])('apply in order, and under the strategy %s give a workload and a hook %j', async (value, tags) => {
    const tagging = (newTag) => ({ kustomize: { images: [{ name: 'example.com/store', newTag }] } });
    const patch = [{ op: 'add', path: '/spec/postRenderStrategy', value }];
    const document = acme({
      helm: { postRenderers: ['2.0.0', '3.0.0'].map(tagging) },
      patches: value ? [{ target: { kind: 'HelmRelease' }, patch }] : null,
    });
    const input = inputOf(render(synth([document]).members[0].instance));
    const { stream } = await new Renderer(tempFolder(), { charts }).render(input);
    const own = parseObjects(stream).filter(({ owner }) => owner[0] === 'store');
    const tagOf = (kind) =>
      own.find((each) => each.kind === kind).manifest.spec.template.spec.containers[0].image;
    expect(['StatefulSet', 'Job'].map(tagOf)).toEqual(tags.map((tag) => `example.com/store:${tag}`));
  });

  const verified = async (document) =>
    JSON.parse((await call(tempFleet({ [FILE]: document }), 'verify', '--format', 'json')).stdout)[0];

  test('verify sees a Secret that one brings in', async () => {
    const value = { name: 'more', secret: { secretName: 'unheard-of' } };
    const document = rendering(
      patching('Deployment', { op: 'add', path: '/spec/template/spec/volumes/-', value }),
    );
    expect(await verified(document)).toMatchObject({
      status: 'failed',
      findings: [{ check: 'secret', message: expect.stringContaining('unheard-of') }],
    });
  });

  test('verify names the one that does not fit the chart', async () => {
    const document = rendering(patching('Deployment', { op: 'remove', path: '/spec/nothing' }));
    expect((await verified(document)).findings).toMatchObject([
      { field: 'spec.helm.postRenderers', message: expect.stringMatching(/postRenderers\[0\]: .*nothing/) },
    ]);
  });
});

describe.each([
  ['github', 'author'],
  ['gitlab', 'ci'],
])('the CI of %s, with dist/ by %s', (forge, distBy) => {
  test('renders and verifies by default', async () => {
    const { api, git, change, push, pipeline, request } = await hostedFleet(forge, distBy);
    const env = { GITLAB_FLEET_CHARTS: charts };
    const set = (spec, options) => change({ acme: { version: '18.5', ...spec } }, options);
    set({}, { withDist: true });
    push();

    git('switch', '--quiet', '--create', 'topic');
    set({ helm: { values: { web: { replicas: 3 } } } });
    expect(await request({ env })).toMatchObject({ ...PASSED, log: expect.stringContaining('2 passed.') });
    set({ helm: { values: { web: { tokenSecret: 'unheard-of' } } } });
    expect(await request({ env })).toMatchObject(failedWith(/unheard-of[^]*1 failed/));
    set(MOVED);
    expect(await request({ env })).toMatchObject(failedWith(/render-remounted/));
    expect(api.bodies()).toEqual([expect.stringContaining('data is mounted from elsewhere')]);

    git('switch', '--quiet', 'main');
    set(MOVED);
    expect(await pipeline({ ...push(), env })).toMatchObject(failedWith(/render-remounted/));
  }, 300_000);
});
