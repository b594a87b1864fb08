import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { compare } from 'semver';
import { readChartFile } from '../../src/repo/charts/files';
import { podTemplateOf } from '../../src/verify/objects';
import { withRenderedChanges } from '../../src/verify/rendered-changes';
import { verdictsJson } from '../../src/verify/report';
import { verify } from '../../src/verify/verify';
import { against } from '../../test/review/compare';
import { shaped } from '../../test/support/shapes';
import { synth } from '../../test/support/synth';

const charts = process.env.GITLAB_FLEET_CHARTS;
if (!charts) throw new Error('GITLAB_FLEET_CHARTS must name a folder of unpacked GitLab charts.');

export const CHARTS = readdirSync(charts)
  .flatMap((name) => readChartFile(join(charts, name), 'Chart.yaml')?.version ?? [])
  .sort(compare);
if (CHARTS.length === 0) throw new Error(`${charts} holds no unpacked chart.`);

/** An instance of a shape, on exactly this chart. */
export const onChart = (chart, shape, spec = {}, name = shape) =>
  shaped(shape, name, { ...spec, version: null, helm: { ...spec.helm, version: chart } });

/** Verifies a fleet. Gives for each instance, by name, its verdict, the chart's objects and our own. */
export async function verified(files, options = {}) {
  const seen = {};
  const inspect = ({ instance, resources, release, facts }, objects) => {
    seen[instance.name] = {
      objects: objects.map(({ manifest }) => manifest),
      pods: objects.flatMap((object) => {
        const template = podTemplateOf(object);
        return template ? { kind: object.kind, name: object.name, ...template } : [];
      }),
      parsed: objects,
      facts,
      values: release.values,
      ours: resources.map(({ manifest }) => manifest),
    };
  };
  const instances = synth(files).members.map(({ instance }) => instance);
  const verdicts = verdictsJson(await verify(instances, { charts, inspect, ...options }));
  return Object.fromEntries(
    instances.map(({ name }, index) => [name, { ...verdicts[index], ...seen[name] }]),
  );
}

/** Sets one built fleet against another. Gives the guard's report, and the findings with those of `--render`. */
export async function judged(before, after) {
  const { report, baseline, pairs } = against(before.files, after);
  const plain = report();
  const { risks } = await withRenderedChanges(after, { baseline, pairs }, plain, { charts });
  return { plain, risks };
}

export const ofKind = (objects, ...kinds) => objects.filter(({ kind }) => kinds.includes(kind));

/** The one object of a kind whose name is the release's and this suffix. */
export function named(objects, kind, suffix) {
  const found = ofKind(objects, kind).filter(
    ({ metadata }) => metadata.name.replace(/^[^-]+-/, '') === suffix,
  );
  if (found.length !== 1) throw new Error(`expected one ${kind} ${suffix}, found ${found.length}`);
  return found[0];
}

/** The text of a file in one of the chart's ConfigMaps. */
export const configOf = ({ objects }, suffix, file) => named(objects, 'ConfigMap', suffix).data[file];

export const selects = ({ matchLabels = {}, matchExpressions = [] }, labels = {}) =>
  Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
  matchExpressions.every(({ key, values }) => values.includes(labels[key]));
