// What a change does to a running release. This must stay a second opinion: it imports nothing of the product.
import { parse } from 'yaml';

const parsed = new Map();

/** The objects that `helm template` printed, each with its source. */
export const objectsOf = (stream) =>
  stream.split(/^---\n/m).flatMap((text) => {
    if (!parsed.has(text)) parsed.set(text, parse(text, { version: '1.1', uniqueKeys: false }));
    const object = parsed.get(text);
    return object?.kind ? { ...object, source: text } : [];
  });

export const isHook = ({ metadata }) => Boolean(metadata.annotations?.['helm.sh/hook']);

const idOf = ({ kind, metadata }) => `${kind} ${metadata.name}`;
const podOf = ({ spec }) => (spec?.jobTemplate?.spec ?? spec)?.template?.spec;
const missingFrom = (now, earlier) => [...new Set(earlier)].filter((each) => !now.includes(each));

const WATCHED = ['StatefulSet', 'Deployment', 'CronJob', 'Service', 'Ingress', 'PersistentVolumeClaim'];

const running = (objects) =>
  objects.filter(({ kind, spec }) => WATCHED.includes(kind) && spec.replicas !== 0).map(idOf);

const claimMounts = (objects) =>
  objects.flatMap((object) => {
    const claims = (object.spec?.volumeClaimTemplates ?? []).map(({ metadata }) => metadata.name);
    return (podOf(object)?.containers ?? [])
      .flatMap(({ volumeMounts }) => volumeMounts ?? [])
      .filter(({ name }) => claims.includes(name))
      .map(({ name, mountPath, subPath }) => `${idOf(object)} ${name}/${subPath ?? ''} at ${mountPath}`);
  });

/** The tags of the containers that ran the release's own GitLab version at first. */
function strayImages(before, after) {
  const images = (objects) =>
    objects
      .filter((object) => !isHook(object))
      .flatMap((object) =>
        (podOf(object)?.containers ?? []).map(({ name, image }) => [
          `${object.kind} ${object.metadata.labels?.app}/${name}`,
          image.split(':').at(-1),
        ]),
      );
  const old = new Map(images(before));
  const version = old.get('Deployment webservice/webservice');
  return images(after)
    .filter(([name, tag]) => old.get(name) === version && !tag.startsWith(version))
    .map(([name, tag]) => `${name} runs ${tag}`);
}

/** The lines of the configuration that tell Rails where its databases, repositories and files are. */
const dataAddresses = (objects) =>
  objects
    .filter(({ kind }) => kind === 'ConfigMap')
    .flatMap(({ metadata, data }) =>
      Object.entries(data ?? {}).flatMap(([file, text]) => {
        const keys =
          { 'database.yml.erb': 'host|port|database', 'resque.yml.erb': 'url' }[file] ??
          'bucket|remote_directory|gitaly_address';
        const lines = String(text).match(new RegExp(`^ *(${keys}): .*`, 'gm')) ?? [];
        // With TLS, the same Gitaly answers on another port.
        const place = (line) => line.trim().replace(/(?:tcp|tls):\/\/(.*):\d+$/, '$1');
        return lines.map((line) => `${metadata.name} ${file} ${place(line)}`);
      }),
    );

/** The variables that tell a backup its buckets. */
const backupBuckets = (objects) =>
  objects
    .flatMap((object) => podOf(object)?.containers ?? [])
    .flatMap(({ env }) => env ?? [])
    .filter(({ name }) => name.endsWith('_BUCKET_NAME'))
    .map(({ name, value }) => `${name} ${value}`);

const places = (objects) => [...dataAddresses(objects), ...backupBuckets(objects)];

/** Each Secret, and each key of one, that a pod cannot start without. */
const secretsOf = (objects) =>
  objects.flatMap((object) =>
    (podOf(object)?.volumes ?? [])
      .flatMap((volume) => volume.projected?.sources ?? volume)
      .flatMap(({ secret }) => (secret && !secret.optional ? secret : []))
      .flatMap(({ name, secretName, items }) =>
        (items ?? [{}]).map(({ key }) => `${name ?? secretName} ${key}`),
      ),
  );

/** Sets a render against the one that `server` holds in `namespace`. Only the objects that differ are sent. */
export async function harmOf(server, namespace, before, after) {
  const unchanged = new Set(before.map(({ source }) => source));
  const changed = after.filter(({ source }) => !unchanged.has(source));
  const refusals = await Promise.all(changed.map((object) => server.apply(object, namespace)));
  const harms = {
    refused: refusals.filter(Boolean),
    deleted: missingFrom(running(after), running(before)),
    remounted: missingFrom(claimMounts(after), claimMounts(before)),
    'other version': strayImages(before, after),
    'other data': missingFrom(places(after), places(before)),
  };
  const [harm, details] = Object.entries(harms).find(([, found]) => found.length > 0) ?? [];
  if (harm) return { outcome: 'harmful', harm, detail: details[0] };
  // Whether this harms depends on what that Secret holds.
  const [secret] = missingFrom(secretsOf(before), secretsOf(after));
  return secret ? { outcome: 'needs another Secret', detail: secret } : { outcome: 'harmless' };
}
