import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { output, tempFolder } from '../../test/support/folder';
import { serve } from '../../test/support/server';

/** Our values that this chart only prints. */
const PRINTED = [
  ...[
    'appConfig',
    'batch',
    'hosts',
    'hpa',
    'ingress',
    'kas',
    'minio',
    'pages',
    'pdb',
    'psql',
    'redis',
    'registry',
    'shell',
  ].map((key) => `global.${key}`),
  ...['gitlab', 'registry', 'installCertmanager', 'postgresql', 'prometheus', 'upgradeCheck'],
];

const CONFIG = `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-config
data:
  runner: {{ index .Values "gitlab-runner" "install" | quote }}
  nginx: {{ index .Values "nginx-ingress" "enabled" | quote }}
  computed: {{ get .Values.web (print "hid" "den") | quote }}
${PRINTED.map((path) => `  ${path}: {{ toJson .Values.${path} | quote }}`).join('\n')}
`;

const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-web
  labels: { chart: {{ .Chart.Version }} }
spec:
  replicas: {{ .Values.web.replicas }}
  template:
    metadata:
      labels:
        app: web
        {{- with .Values.web.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      imagePullSecrets: {{ toJson .Values.web.pullSecrets }}
      containers:
        - name: web
          {{- with .Values.web.resources }}
          resources: {{ toJson . }}
          {{- end }}
          image: example.com/web-{{ .Values.global.edition }}:{{ .Chart.AppVersion }}
          env:
            - { name: DB_HOST, value: {{ .Values.global.psql.host | quote }} }
            - name: DB_PASSWORD
              valueFrom:
                secretKeyRef: { name: {{ .Values.global.psql.password.secret }}, key: {{ .Values.global.psql.password.key }} }
            {{- with .Values.web.tokenSecret }}
            - { name: TOKEN, valueFrom: { secretKeyRef: { name: {{ . }}, key: token } } }
            {{- end }}
      volumes:
        - { name: keys, secret: { secretName: {{ .Release.Name }}-keys, items: [{ key: keys.yml, path: keys }] } }
        - { name: extra, secret: { secretName: nowhere, optional: true } }
`;

const HOOK = `apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-setup-{{ toYaml .Values | sha256sum | trunc 7 }}
spec:
  template:
    spec:
      containers:
        - name: setup
          image: example.com/kubectl:1
          command: [sh, -c, "kubectl create secret generic {{ .Release.Name }}-keys --from-file=keys.yml"]
`;

/** Made in the ways that GitLab's is: checks in its notes, a Job that makes a Secret, and a bundled service. */
function sourceOf(version, appVersion) {
  return {
    'Chart.yaml': {
      apiVersion: 'v2',
      name: 'gitlab',
      version,
      appVersion,
      dependencies: [{ name: 'redis', version: '1.0.0', condition: 'redis.install' }],
    },
    'values.yaml': { web: { replicas: 2, mode: 'fast', tokenSecret: '' }, redis: { install: true } },
    'values.schema.json': JSON.stringify({
      properties: { web: { properties: { replicas: { type: 'integer' } } } },
    }),
    'templates/NOTES.txt': `{{ if not (has .Values.web.mode (list "fast" "safe")) }}
{{ fail "\\nCONFIGURATION CHECKS:\\nweb:\\n    web.mode must be fast or safe." }}
{{ end }}`,
    'templates/deployment.yaml': DEPLOYMENT,
    'templates/job.yaml': HOOK,
    'templates/list.yaml': `{{ with .Values.web.listed }}
apiVersion: v1
kind: List
items:
  - { apiVersion: v1, kind: Pod, metadata: { name: one }, spec: { containers: [{ envFrom: [{ secretRef: { name: {{ . }} } }] }] } }
{{ end }}`,
    'templates/config.yaml': CONFIG,
    'templates/test.yaml': `{{ if .Values.web.test }}
apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-test-{{ randAlpha 5 | lower }}
{{ end }}`,
    ...(version !== '9.5.7' && {
      'templates/service.yaml': 'apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Release.Name }}-new\n',
    }),
    'charts/redis/Chart.yaml': { apiVersion: 'v2', name: 'redis', version: '1.0.0' },
    'charts/redis/templates/service.yaml': 'apiVersion: v1\nkind: Service\nmetadata:\n  name: redis\n',
  };
}

export const SOURCES = { '9.5.7': sourceOf('9.5.7', 'v18.5.7'), '9.8.11': sourceOf('9.8.11', 'v18.8.10') };

/** A folder with each version as a .tgz, and their index. */
export function packaged() {
  const folder = tempFolder();
  output('helm', [
    'package',
    '--destination',
    folder,
    ...Object.values(SOURCES).map((files) => tempFolder(files)),
  ]);
  output('helm', ['repo', 'index', folder]);
  return folder;
}

/** Serves that folder as a Helm repository. `requests` collects the paths asked for. */
export const serveRepository = (folder, requests) =>
  serve(({ url }, response) => {
    requests.push(url);
    const file = join(folder, basename(url));
    if (existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });

/** Serves one version as an OCI registry does. Gives its URL, and the file of the certificate to trust. */
export async function serveRegistry(folder, version) {
  const [key, certificate] = ['key.pem', 'certificate.pem'].map((name) => join(tempFolder(), name));
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  output('openssl', [...request.split(' '), '-keyout', key, '-out', certificate]);

  const contents = new Map();
  const stored = (mediaType, body) => {
    const digest = `sha256:${createHash('sha256').update(body).digest('hex')}`;
    contents.set(digest, { mediaType, digest, body });
    return { mediaType, digest, size: body.length };
  };
  const manifest = JSON.stringify({
    schemaVersion: 2,
    config: stored(
      'application/vnd.cncf.helm.config.v1+json',
      JSON.stringify(SOURCES[version]['Chart.yaml']),
    ),
    layers: [
      stored(
        'application/vnd.cncf.helm.chart.content.v1.tar+gzip',
        readFileSync(join(folder, `gitlab-${version}.tgz`)),
      ),
    ],
  });
  contents.set(version, contents.get(stored('application/vnd.oci.image.manifest.v1+json', manifest).digest));

  const answer = ({ url }, response) => {
    const found = url.startsWith('/v2/mirror/gitlab/') && contents.get(basename(url));
    if (!found) return response.writeHead(404).end();
    const { mediaType, digest, body } = found;
    return response
      .writeHead(200, {
        'content-type': mediaType,
        'content-length': body.length,
        'docker-content-digest': digest,
      })
      .end(body);
  };
  const url = await serve(answer, { key: readFileSync(key), cert: readFileSync(certificate) });
  return { url: `${url.replace('https', 'oci')}/mirror`, certificate };
}
