// Changes of one value each, read off the chart's own values.yaml files.
import { createHash } from 'node:crypto';
import { parse } from 'yaml';
import { getIn, isMap, leaves, startsWith } from '../../../src/model/json';

/** Kubernetes' own words, each with another that is valid in its place. */
const OTHER_WORD = {
  Always: 'IfNotPresent',
  ClusterIP: 'NodePort',
  Cluster: 'Local',
  IfNotPresent: 'Always',
  LoadBalancer: 'NodePort',
  OnFailure: 'Never',
  Prefix: 'ImplementationSpecific',
  ReadWriteOnce: 'ReadWriteMany',
  Recreate: 'RollingUpdate',
  Replace: 'Forbid',
  Forbid: 'Replace',
  RuntimeDefault: 'Unconfined',
  AverageValue: 'Utilization',
  Utilization: 'AverageValue',
};

/** Nothing where the default does not tell what else the key could hold. */
function another(key, value) {
  if (key === 'tag' || key === 'gitlabVersion') return 'v17.0.0';
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'number') return value + 1;
  if (Array.isArray(value)) return value.length > 0 ? [] : undefined;
  if (isMap(value)) return /labels|annotations|nodeSelector|Env$/i.test(key) ? { other: 'value' } : undefined;
  if (value === null) return undefined;
  const [, amount, unit] = /^(\d+(?:\.\d+)?)([a-z]{0,2})$/i.exec(value) ?? [];
  if (amount !== undefined) return `${2 * Number(amount) || 1}${unit}`;
  return OTHER_WORD[value] ?? (value === '' ? 'other' : `${value}x`);
}

/** The keys that a values.yaml offers in a comment, as `# storageClass: fast`, with that example. */
function commented(text) {
  const parents = [];
  return text.split('\n').flatMap((line) => {
    const [, indent, hash, key, rest] = /^( *)(# ?)?([a-z][\w-]*):(?: +(.*))?$/.exec(line) ?? [];
    if (key === undefined) return [];
    const path = parents.filter(({ depth }) => depth < indent.length).map((parent) => parent.key);
    if (!hash) parents.splice(path.length, Infinity, { key, depth: indent.length });
    return hash && /^("[^"]*"|\w[\w./-]*)$/.test(rest ?? '') ? [[[...path, key], parse(rest)]] : [];
  });
}

/** Every change to a value of the given parts of a chart, for a release that has these values. */
function changesOf(parts, values) {
  const changes = new Map();
  for (const part of parts) {
    const defaults = leaves(part.defaults).map(([path, value]) => [path, value, false]);
    const examples = commented(part.defaultsText).map(([path, value]) => [path, value, true]);
    for (const [own, byDefault, isExample] of [...defaults, ...examples]) {
      const path = own[0] === 'global' ? own : [...part.path, ...own];
      const [name, key, stated] = [path.join('.'), path.at(-1), getIn(values, path)];
      const isUsable = isExample && stated === undefined && key !== 'tag' && byDefault !== '';
      const value = isUsable ? byDefault : another(key, stated ?? byDefault);
      if (value !== undefined && !changes.has(name)) changes.set(name, { name, path, value });
    }
  }
  return [...changes.values()];
}

export const LOTS = 8;

/** Each value falls into one of eight lots by a hash of its name, so that nobody picks them. */
const lotOf = ({ name }) => createHash('sha256').update(name).digest().readUInt32BE() % LOTS;

/** Harm is rare, so all of these are tried: the values of a part with volumes, each part's switch, and image tags. */
const isLikelyToHarm = ({ path }, parts, withVolumes) =>
  withVolumes.some((owner) => startsWith(path, owner)) ||
  path.at(-1) === 'tag' ||
  (path.at(-1) === 'enabled' &&
    (['ingress', 'service'].includes(path.at(-2)) || parts.some((part) => part.path.at(-1) === path.at(-2))));

/** A change to each value of those parts of the chart that gave the release its objects. */
export function singleChanges(chartParts, objects, values) {
  const parts = chartParts.filter(({ path }) => objects.some(({ owner }) => owner.join() === path.join()));
  const withVolumes = objects.filter(({ kind }) => kind === 'StatefulSet').map(({ owner }) => owner);
  return changesOf(parts, values).map((change) => ({
    ...change,
    lot: lotOf(change),
    isLikelyToHarm: isLikelyToHarm(change, parts, withVolumes),
  }));
}
