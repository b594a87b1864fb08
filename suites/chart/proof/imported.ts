// Renders a release and the instance that is imported from it, and lists where their objects differ.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { formatPath } from '../../../src/model/json';
import { ChartStore } from '../../../src/repo/charts/store';
import { helm } from '../../../src/repo/charts/tools';
import { parseObjects } from '../../../src/verify/objects';
import { pairObjects } from '../../../src/verify/workloads';
import { tempFolder } from '../../../test/support/folder';
import { imported } from '../../../test/support/imports';

export const store = new ChartStore(tempFolder(), process.env.GITLAB_FLEET_CHARTS);

/** What the chart asks a cluster about, and any cluster of today has. */
const SERVED = [
  'autoscaling/v2/HorizontalPodAutoscaler',
  'batch/v1/CronJob',
  'networking.k8s.io/v1/Ingress',
  'policy/v1/PodDisruptionBudget',
].map((api) => `--api-versions=${api}`);

/** The text of each object. */
async function rendered({ name, namespace, chart, values }) {
  const home = tempFolder({ 'values.json': JSON.stringify(values) });
  const { folder } = await (await store.get(chart, '')).open();
  const args = ['template', name, folder, '-n', namespace, '-f', join(home, 'values.json'), ...SERVED];
  const { ok, stdout, stderr } = await helm(args, home);
  if (!ok) throw new Error(stderr);
  return stdout.split(/^(?=---\n# Source: )/m);
}

const without = (these, others) => these.filter((each) => !others.includes(each));

function differences(before, after, path) {
  if (isDeepStrictEqual(before ?? null, after ?? null)) return [];
  const sides = [before, after];
  if (sides.every((side) => typeof side === 'string' && side.includes('\n'))) {
    const [old, now] = sides.map((text) => text.split('\n').map((line) => line.trim()));
    const lines = [
      ...without(old, now).map((line) => `-${line}`),
      ...without(now, old).map((line) => `+${line}`),
    ];
    return (lines.length > 0 ? lines : ['rearranged']).map((line) => `${formatPath(path)}: ${line}`);
  }
  if (!sides.every((side) => side && typeof side === 'object'))
    return [`${formatPath(path)}: ${after === undefined ? 'removed' : JSON.stringify(after)}`];
  return Object.keys({ ...before, ...after }).flatMap((key) =>
    differences(before[key], after[key], [...path, key]),
  );
}

/** Each difference that an import may make, by its reason. docs/migrating.md lists the same. */
export const REASONS = {
  'only "helm test" runs it': /^(ConfigMap \S+-webservice-tests|Pod \S+-test-runner) : removed$/,
  'the name ends in a hash of all values, or is random': /^Job \S+ metadata\.name: /,
  'it follows a ConfigMap, which is compared itself': /\.annotations\["checksum\/config(map)?"\]: /,
  'Pages is off, so its bucket is not named': /\["gitlab\.yml\.erb"\]: -(pages:|bucket: gitlab-pages)$/,
  "it restates the mailer's default": /\["smtp_settings\.rb"\]: \+tls: false,$/,
  "it restates the registry's default":
    /-registry data\["config\.yml\.tpl"\]: \+(redirect:|exceptions:|disable: false)$/,
  'Helm 4.2 had lost the annotation':
    /^Ingress \S+ metadata\.annotations\["(acme\.)?cert-manager\.io\/[-\w]+"\]: "/,
};

export async function unexplained(release, ours) {
  const [before, after] = await Promise.all([release, ours].map(rendered));
  const [old, now] = [without(before, after), without(after, before)].map((texts) =>
    parseObjects(texts.join('')),
  );
  return pairObjects(old, now)
    .flatMap(({ kind, name, ...pair }) =>
      differences(pair.before?.manifest, pair.after?.manifest, []).map((line) => `${kind} ${name} ${line}`),
    )
    .filter((line) => !Object.values(REASONS).some((reason) => reason.test(line)));
}

/** All that speaks against the import of a release. */
export async function faultsOf(document) {
  const { live, adopted, concerns } = imported(document);
  const { release, report } = adopted();
  return [
    ...concerns.map(({ text }) => text),
    ...report.risks.filter(({ severity }) => severity === 'blocking').map(({ id }) => id),
    ...(await unexplained(live, release)),
  ];
}
