import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { readChartFile } from '../../src/repo/charts/files';
import { listImages } from '../../src/verify/image-list';
import { EVERYTHING, RUNNER, written } from '../../test/support/runner';
import { MIRROR, PROXY } from '../../test/support/closed';
import { AKS_IDENTITY, CLOUDS, GKE_IDENTITY } from '../../test/support/clouds';
import { output, run, tempFolder } from '../../test/support/folder';
import { synth } from '../../test/support/synth';
import { named, ofKind, onChart, verified } from './charts';
import { startApiServer } from './proof/api-server';

const charts = process.env.GITLAB_FLEET_CHARTS;

/** A chart from git lacks its remote sub-charts. */
const PACKAGED = readdirSync(charts)
  .filter((name) => existsSync(join(charts, name, 'charts/gitlab-runner')))
  .map((name) => [readChartFile(join(charts, name), 'Chart.yaml').version, name]);

/** Helm has the runner's own parser. */
function parseToml(text) {
  const chart = tempFolder({
    'Chart.yaml': 'apiVersion: v2\nname: toml\nversion: 1.0.0\n',
    'config.toml': text,
    'templates/parsed.yaml': '{{ .Files.Get "config.toml" | fromToml | toYaml }}',
  });
  return parse(output('helm', ['template', chart]));
}

const ROLE = { 'eks.amazonaws.com/role-arn': 'arn:aws:iam::123456789012:role/gitlab' };
const STORES = {
  ...CLOUDS,
  aws: { credentialsSecret: null, region: 'eu-west-1', identity: { annotations: ROLE } },
};

let server;
beforeAll(async () => {
  server = await startApiServer();
});
afterAll(() => server.stop());

const kubectl = (args, input) => run('kubectl', ['--kubeconfig', server.kubeconfig, ...args], { input });

describe.each(PACKAGED)('chart %s', (chart, folder) => {
  const { appVersion } = parse(readFileSync(join(charts, folder, 'charts/gitlab-runner/Chart.yaml'), 'utf8'));
  const acme = onChart(chart, 'small', EVERYTHING, 'acme');
  let results;
  beforeAll(async () => {
    results = await verified([
      acme,
      onChart(chart, 'small', written({ runners: { secret: 'runner-token' } }), 'raw'),
      ...Object.entries(STORES).map(([name, objectStorage]) =>
        onChart(chart, 'small', { ...RUNNER, objectStorage }, name),
      ),
    ]);
  }, 600_000);

  const podOf = (name) => named(results[name].objects, 'Deployment', 'gitlab-runner').spec.template;
  const filesOf = (name) => named(results[name].objects, 'ConfigMap', 'gitlab-runner').data;
  const configOf = (name) => parseToml(filesOf(name)['config.template.toml']).runners[0];
  const sourcesOf = (name, volume) =>
    podOf(name).spec.volumes.find((each) => each.name === volume).projected.sources;
  const mounted = (name) =>
    sourcesOf(name, 'projected-secrets').flatMap(({ secret }) =>
      secret.items.map(({ key, path }) => [path, `${secret.name}/${key}`]),
    );

  test.each(['acme', ...Object.keys(STORES)])(
    '%s renders with no finding, and its entrypoint reads each file',
    (name) => {
      expect(results[name].findings).toEqual([]);
      expect(mounted(name)).toContainEqual(['runner-token', 'runner-token/runner-token']);
      for (const [file] of mounted(name)) expect(filesOf(name).entrypoint).toContain(`-f /secrets/${file} `);
    },
  );

  test('the chart does ignore runners.secret', () => {
    expect(mounted('raw')).toContainEqual(['runner-token', 'raw-gitlab-runner-secret/runner-token']);
  });

  test.each(
    [
      [
        'acme',
        's3',
        {
          BucketName: 'acme-runner-cache',
          ServerAddress: 's3.corp.example:9000',
          Insecure: true,
          AuthenticationType: 'access-key',
        },
        ['accesskey', 'secretkey'],
      ],
      ['aws', 's3', { BucketLocation: 'eu-west-1', PathStyle: false, AuthenticationType: 'iam' }, [], ROLE],
      ['gcskeys', 'gcs', { BucketName: 'gcskeys-runner-cache' }, ['gcs-application-credentials-file']],
      ['gcsidentity', 'gcs', { BucketName: 'gcsidentity-runner-cache' }, [], GKE_IDENTITY],
      [
        'azurekeys',
        'azure',
        { ContainerName: 'azurekeys-runner-cache' },
        ['azure-account-name', 'azure-account-key'],
      ],
      ['azureidentity', 'azure', { AccountName: 'corpgitlab' }, [], AKS_IDENTITY],
    ].map(([name, type, settings, files, annotations]) => ({ name, type, settings, files, annotations })),
  )('$name has its cache in $type', ({ name, type, settings, files, annotations }) => {
    expect(configOf(name).cache).toMatchObject({ Type: type, [type]: settings });
    expect(mounted(name).map(([file]) => file)).toEqual(['runner-token', ...files]);
    expect(named(results[name].objects, 'ServiceAccount', 'gitlab-runner').metadata.annotations).toEqual(
      annotations,
    );
    expect(podOf(name).metadata.labels['azure.workload.identity/use']).toBe(
      name === 'azureidentity' ? 'true' : undefined,
    );
  });

  test('the runner and its jobs have the proxy, the pull secret and the CA', () => {
    const {
      containers: [{ env }],
      imagePullSecrets,
    } = podOf('acme').spec;
    expect(env).toEqual(
      expect.arrayContaining([
        { name: 'https_proxy', value: PROXY },
        { name: 'SSL_CERT_DIR', value: '/custom-cas' },
      ]),
    );
    expect(imagePullSecrets).toEqual([{ name: 'harbor' }]);
    expect(sourcesOf('acme', 'pull-secret')).toMatchObject([{ secret: { name: 'harbor' } }]);
    expect(sourcesOf('acme', 'custom-cas')).toMatchObject([{ secret: { name: 'corp-ca' } }]);
    expect(configOf('acme')).toMatchObject({
      environment: expect.arrayContaining([
        `https_proxy=${PROXY}`,
        expect.stringMatching(/^no_proxy=[^$]*git\.acme/),
      ]),
      kubernetes: { namespace: 'acme-jobs', volumes: { secret: [{ name: 'acme-custom-cas' }] } },
    });
    const { podSelector } = results.acme.ours.find(
      ({ kind, metadata }) => kind === 'NetworkPolicy' && metadata.name === 'acme.runner',
    ).spec;
    expect(podOf('acme').metadata.labels).toMatchObject(podSelector.matchLabels);
  });

  test("images lists the runner, its helper and the jobs' default, each in the mirror", async () => {
    const { images } = await listImages([synth([acme]).members[0].instance], { charts });
    const runner = `${MIRROR}/registry.gitlab.com/gitlab-org/gitlab-runner`;
    expect(
      images
        .map(({ destination }) => destination)
        .filter((image) => /runner|ubuntu/.test(image))
        .sort(),
    ).toEqual([
      `${MIRROR}/docker.io/library/ubuntu:22.04`,
      `${runner}/gitlab-runner-helper:x86_64-v${appVersion}`,
      `${runner}:alpine-v${appVersion}`,
    ]);
  });

  describe('the API server', () => {
    const as = (namespace, account) => ['--as', `system:serviceaccount:${namespace}:${account}`];
    const runnerOf = (name) => as(name, podOf(name).spec.serviceAccountName);
    const canI = (who, request) => kubectl(['auth', 'can-i', ...request.split(' '), ...who]).stdout.trim();

    beforeAll(async () => {
      for (const name of ['acme', 'raw']) {
        const { ours, objects } = results[name];
        const all = [
          'Namespace',
          'ServiceAccount',
          'Role',
          'RoleBinding',
          'ClusterRole',
          'ClusterRoleBinding',
        ].flatMap((kind) => ofKind([...ours, ...objects], kind));
        await server.install(
          all.map((object) => ({ ...object, source: JSON.stringify(object) })),
          name,
        );
      }
    });

    test("lets the chart's own runner read GitLab's Secrets", () => {
      expect(canI(runnerOf('raw'), 'get secrets -n raw')).toBe('yes');
    });

    test('lets neither our runner nor a job read them, or start a pod beside them', () => {
      const job = as('acme-jobs', configOf('acme').kubernetes.service_account);
      const requests = [
        'get secrets',
        'list secrets',
        'watch secrets',
        'create pods',
        'create pods --subresource exec',
        'create serviceaccounts --subresource token',
      ];
      for (const who of [runnerOf('acme'), job])
        expect(requests.map((request) => canI(who, `${request} -n acme`))).toEqual(requests.map(() => 'no'));
      expect(['get secrets', 'create pods'].map((request) => canI(job, `${request} -n acme-jobs`))).toEqual([
        'no',
        'no',
      ]);
    });

    test("lets the runner do in the jobs' namespace what its executor needs", () => {
      const requests = [
        'watch pods',
        'delete pods',
        'create pods --subresource attach',
        'create pods --subresource exec',
        'get pods --subresource log',
        'create secrets',
        'update secrets',
        'delete secrets',
        'get serviceaccounts',
        'create services',
        'list events',
      ];
      expect(
        requests.filter((request) => canI(runnerOf('acme'), `${request} -n acme-jobs`) !== 'yes'),
      ).toEqual([]);
    });

    test("takes a job's pod, but not one with the node's files", () => {
      const create = (volumes) => {
        const spec = { containers: [{ name: 'build', image: 'ubuntu' }], volumes };
        const pod = JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'job' }, spec });
        return kubectl(
          [
            'create',
            '-n',
            'acme-jobs',
            '--dry-run=server',
            '--validate=false',
            '-f',
            '-',
            ...runnerOf('acme'),
          ],
          pod,
        );
      };
      expect(create([])).toMatchObject({ status: 0 });
      expect(create([{ name: 'node', hostPath: { path: '/' } }]).stderr).toContain('violates PodSecurity');
    });

    test("takes the certificates, and nothing else, from the runner's script", () => {
      const { cluster } = parse(readFileSync(server.kubeconfig, 'utf8')).clusters[0];
      const account = tempFolder({
        token: kubectl(['create', 'token', 'acme-gitlab-runner', '-n', 'acme']).stdout,
        'ca.crt': readFileSync(cluster['certificate-authority'], 'utf8'),
      });
      const inPod = filesOf('acme')['pre-entrypoint-script'];
      const script = inPod
        .replace('/var/run/secrets/kubernetes.io/serviceaccount', account)
        .replace('https://kubernetes.default.svc', cluster.server);
      expect(script).toContain('https://127.0.0.1:');
      for (const first of ['old', 'renewed']) {
        const mount = tempFolder({ 'a.crt': first, 'b.crt': 'second\n', 'tls.key': 'private' });
        output('env', ['no_proxy=127.0.0.1', 'bash', '-c', script.replace(' /custom-cas/', ` ${mount}/`)]);
        const { data } = JSON.parse(
          kubectl(['get', 'secret', 'acme-custom-cas', '-n', 'acme-jobs', '-o', 'json']).stdout,
        );
        expect(data).toEqual({ 'ca.crt': btoa(`${first}\nsecond\n`) });
      }
    });
  });
});
