// Runs a pod of the rendered chart on this machine: its commands, variables and files, in a root of its own.
import { mkdirSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { quote } from 'shlex';
import { amount } from '../../../src/model/quantity';
import { RAILS } from '../../conformance/gitlab-data';
import { programs } from '../../conformance/postgres-server';
import { run, tempFolder, writeFiles } from '../../../test/support/folder';

if (!process.env.GITLAB_FLEET_TOOLBOX)
  throw new Error("GITLAB_FLEET_TOOLBOX must name the folder gitlab-toolbox of GitLab's images.");
const TOOLBOX = resolve(process.env.GITLAB_FLEET_TOOLBOX, 'scripts');

/** What the toolbox's image has beside its scripts. */
const imageOf = (version) => ({
  'srv/gitlab/VERSION': version,
  'srv/gitlab/bin/bundle': RAILS,
  'scripts/set-config': '#!/bin/sh\nerb -r json -r yaml "$1/database.yml.erb" > "$2/database.yml"\n',
});

/** The folders at the top that a pod has to itself. The others are this machine's. */
const OWN = ['etc', 'srv', 'var', 'scripts', 'config', 'init-config', 'init-secrets'];

/** The files of one source of a volume. `cluster.data(kind, name)` gives an object's data. */
function filesOf(cluster, { configMap, secret }) {
  const { name, secretName, items, optional } = configMap ?? secret;
  const data = cluster.data(configMap ? 'ConfigMap' : 'Secret', name ?? secretName);
  if (!data && !optional) throw new Error(`The pod cannot start without ${name}.`);
  if (!data) return {};
  return items ? Object.fromEntries(items.map(({ key, path }) => [path, data[key]])) : data;
}

function valueOf(cluster, { name, value, valueFrom }) {
  if (!valueFrom) return String(value ?? '');
  const reference = valueFrom.configMapKeyRef ?? valueFrom.secretKeyRef;
  const found = cluster.data(valueFrom.secretKeyRef ? 'Secret' : 'ConfigMap', reference.name)?.[
    reference.key
  ];
  if (found === undefined && !reference.optional) throw new Error(`The pod cannot start without ${name}.`);
  return found;
}

function runContainer(cluster, pod, volumes, { command, args = [], env = [], volumeMounts }) {
  const root = tempFolder(imageOf(cluster.version));
  const shared = readdirSync('/', { withFileTypes: true }).filter(({ name }) => !OWN.includes(name));
  const mounts = volumeMounts
    .toSorted((a, b) => a.mountPath.length - b.mountPath.length)
    .map(({ name, mountPath, subPath }) => {
      const [source, target] = [join(volumes, name, subPath ?? ''), `.${mountPath}`].map(quote);
      const claim = pod.volumes.find((volume) => volume.name === name).ephemeral?.volumeClaimTemplate;
      if (claim)
        return `mkdir -p ${target}; mount -t tmpfs -o size=${amount(claim.spec.resources.requests.storage)} none ${target}`;
      if (!subPath) return `mkdir -p ${target}; mount --bind ${source} ${target}`;
      return `[ ! -f ${source} ] || install -D ${source} ${target}`;
    });
  const start = [
    'set -e',
    'mount -t tmpfs none "$1"; cp -r "$0"/. "$1"; cd "$1"',
    'chmod +x srv/gitlab/bin/* scripts/*; mkdir -p etc srv/home srv/gitlab/config',
    'cp -a /etc/alternatives /etc/passwd /etc/ld.so.cache etc',
    ...shared.flatMap((entry) => {
      const name = quote(entry.name);
      if (entry.isSymbolicLink()) return `cp -P /${name} .`;
      return entry.isDirectory() ? `mkdir ${name}; mount --rbind /${name} ${name}` : [];
    }),
    ...mounts,
    'shift; exec chroot . "$@"',
  ].join('\n');
  const variables = {
    PATH: `${TOOLBOX}/bin:${programs}:${process.env.PATH}:/usr/sbin`,
    RUBYLIB: `${TOOLBOX}/lib`,
    HOME: '/srv/home',
    ...cluster.env,
    ...Object.fromEntries(env.map((each) => [each.name, valueOf(cluster, each)])),
  };
  const nothingOfOurs = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  return run(
    'unshare',
    [
      '--map-root-user',
      '--mount',
      'sh',
      '-c',
      start,
      root,
      tempFolder(),
      ...(command ?? ['entrypoint.sh']),
      ...args,
    ],
    { env: { ...nothingOfOurs, ...variables } },
  );
}

/** Gives how the pod's container ended. `args` replaces its arguments. */
export function runPod(cluster, pod, args) {
  const volumes = tempFolder();
  // The other init container builds the bundle of certificates, from an image of its own.
  const configure = pod.initContainers.find(({ name }) => name === 'configure');
  const [container] = pod.containers;
  const mounted = [configure, container].flatMap(({ volumeMounts }) => volumeMounts.map(({ name }) => name));
  for (const volume of pod.volumes.filter(({ name }) => mounted.includes(name))) {
    mkdirSync(join(volumes, volume.name));
    const sources = volume.projected?.sources ?? (volume.configMap || volume.secret ? [volume] : []);
    for (const source of sources) writeFiles(join(volumes, volume.name), filesOf(cluster, source));
  }
  const configured = runContainer(cluster, pod, volumes, configure);
  if (configured.status !== 0) throw new Error(`The init container failed:\n${configured.stderr}`);
  return runContainer(cluster, pod, volumes, { ...container, args: args ?? container.args });
}
