import { isDeepStrictEqual } from 'node:util';
import {
  formatPath,
  getIn,
  isList,
  isMap,
  keysOf,
  listAt,
  type Path,
  textAt,
  toPath,
} from '../../../model/json';
import { amount } from '../../../model/quantity';
import type { Comparison } from './comparison';
import type { Effect, RenderRule } from './effect';
import { type ChartObject, isHook } from './objects';

const IMMUTABLE: RenderRule = {
  rule: 'render-immutable',
  when: 'The API server would refuse the update. Examples are a new selector, a new claim template, or a Job that keeps its name but gets other pods',
  severity: 'blocking',
  lead: 'Kubernetes refuses this update, so the release would fail part of the way through',
  fix: 'Undo the change, or delete each object as this is deployed: a StatefulSet with --cascade=orphan, and a claim only if its data may go. Claims that exist keep their settings.',
};

const GROWN: RenderRule = {
  rule: 'render-volume-grown',
  when: 'A claim template grows, which takes some steps by hand',
  severity: 'warning',
  lead: 'a volume grows, which a StatefulSet cannot do by itself',
  fix: 'Once this is merged, the release fails until you expand the claims and delete the StatefulSet with --cascade=orphan.',
  restates: /-grown$/,
};

/** The fields that the API server lets no update change, with the defaults that it gives them. */
const FIXED: Readonly<Record<string, Readonly<Record<string, unknown>>>> = {
  Deployment: { 'spec.selector': undefined },
  DaemonSet: { 'spec.selector': undefined },
  StatefulSet: {
    'spec.selector': undefined,
    'spec.serviceName': '',
    'spec.podManagementPolicy': 'OrderedReady',
  },
  Job: {
    'spec.selector': undefined,
    'spec.template': undefined,
    'spec.completions': 1,
    'spec.completionMode': 'NonIndexed',
    'spec.podFailurePolicy': undefined,
    'spec.successPolicy': undefined,
    'spec.backoffLimitPerIndex': undefined,
  },
  RoleBinding: { 'roleRef.kind': undefined, 'roleRef.name': undefined },
  ClusterRoleBinding: { 'roleRef.kind': undefined, 'roleRef.name': undefined },
  Secret: { type: 'Opaque' },
  IngressClass: { 'spec.controller': undefined },
  GatewayClass: { 'spec.controllerName': undefined },
  PriorityClass: { value: undefined, preemptionPolicy: 'PreemptLowerPriority' },
};

/** These may hold a credential, so a finding only names them. */
const UNSHOWN = /^(spec\.template|data|binaryData|stringData)$|\bannotations$/;

type Difference = Required<Pick<Effect, 'part'>> & Pick<Effect, 'ends'>;

/** As the API server reads it: `null`, `{}` and `[]` are all unset. */
function stated(value: unknown): unknown {
  if (isList(value)) return value.length > 0 ? value.map(stated) : undefined;
  if (!isMap(value)) return value ?? undefined;
  const entries = Object.entries(value)
    .map(([key, child]) => [key, stated(child)] as const)
    .filter(([, child]) => child !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const asText = (value: unknown): string | undefined =>
  typeof value === 'string' || value === undefined ? value : JSON.stringify(value);

function differences(from: unknown, to: unknown, path: Path): Difference[] {
  const [before, after, part] = [stated(from), stated(to), formatPath(path)];
  if (isDeepStrictEqual(before, after)) return [];
  if (UNSHOWN.test(part)) return [{ part }];
  const keys = [...new Set([before, after].flatMap(keysOf))].sort();
  if (keys.length === 0) return [{ part, ends: [asText(before), asText(after)] }];
  return keys.flatMap((key) => differences(getIn(before, [key]), getIn(after, [key]), [...path, key]));
}

const inField = (old: unknown, next: unknown, path: string, byDefault?: unknown): Difference[] =>
  differences(getIn(old, path) ?? byDefault, getIn(next, path) ?? byDefault, toPath(path));

const SIZE = 'spec.resources.requests.storage';

/** All of a claim's spec is fixed, except that it may grow. */
function inClaim(old: unknown, next: unknown): { refused: Difference[]; grown: Difference[] } {
  const all = differences(
    ...([old, next].map((claim) => ({
      ...(stated(getIn(claim, 'spec')) as object),
      volumeMode: getIn(claim, 'spec.volumeMode') ?? 'Filesystem',
    })) as [unknown, unknown]),
    ['spec'],
  );
  const growth = amount(textAt(next, SIZE) ?? '') - amount(textAt(old, SIZE) ?? '');
  return {
    refused: all.filter(({ part }) => part !== SIZE || !(growth >= 0)),
    grown: all.filter(({ part }) => part === SIZE && growth > 0),
  };
}

function inClaimTemplates(old: ChartObject, object: ChartObject): Effect[] {
  const templatesOf = ({ manifest }: ChartObject) => listAt(manifest, 'spec.volumeClaimTemplates');
  const namesOf = (side: ChartObject) => templatesOf(side).map((claim) => textAt(claim, 'metadata.name'));
  const [from, to] = [namesOf(old).join(' '), namesOf(object).join(' ')];
  if (from !== to) return [{ harm: IMMUTABLE, object, part: 'volumeClaimTemplates', ends: [from, to] }];

  return templatesOf(object).flatMap((claim, index) => {
    const former = templatesOf(old)[index];
    const { refused, grown } = inClaim(former, claim);
    const metadata = ['metadata.labels', 'metadata.annotations'].flatMap((path) =>
      inField(former, claim, path),
    );
    const as = (harm: RenderRule) => (difference: Difference) => ({
      ...difference,
      harm,
      object,
      part: `claim ${textAt(claim, 'metadata.name') ?? ''} ${difference.part}`,
    });
    return [...[...refused, ...metadata].map(as(IMMUTABLE)), ...grown.map(as(GROWN))];
  });
}

/** An address that is left out stays as it is, and a headless Service cannot get one. */
function inService(old: unknown, next: unknown): Difference[] {
  const typeOf = (service: unknown) => textAt(service, 'spec.type') ?? 'ClusterIP';
  const types = [typeOf(old), typeOf(next)];
  if (types.includes('ExternalName')) return [];
  const losesHeadless = textAt(old, 'spec.clusterIP') === 'None' && typeOf(next) !== 'ClusterIP';
  return [
    ...(textAt(next, 'spec.clusterIP') !== undefined || losesHeadless
      ? inField(old, next, 'spec.clusterIP')
      : []),
    ...(types.every((type) => type === 'LoadBalancer') ? inField(old, next, 'spec.loadBalancerClass') : []),
  ];
}

/** The server filled in a rolling update, which an apply does not remove and which `Recreate` forbids. */
function inStrategy(old: unknown, next: unknown): Difference[] {
  const owned = ['maxSurge', 'maxUnavailable'].every(
    (key) => textAt(old, `spec.strategy.rollingUpdate.${key}`) !== undefined,
  );
  const recreates = textAt(next, 'spec.strategy.type') === 'Recreate';
  return recreates && !owned ? inField(old, next, 'spec.strategy.type', 'RollingUpdate') : [];
}

const inFrozen = (old: unknown, next: unknown): Difference[] =>
  getIn(old, 'immutable') === true
    ? ['immutable', 'data', 'binaryData', 'stringData'].flatMap((path) => inField(old, next, path))
    : [];

/** The kinds whose rules depend on the values. */
const CONDITIONAL: Readonly<Record<string, (old: unknown, next: unknown) => Difference[]>> = {
  Service: inService,
  Deployment: inStrategy,
  ConfigMap: inFrozen,
  Secret: inFrozen,
  PersistentVolumeClaim: (old, next) =>
    inClaim(old, next).refused.filter(({ part }) => part !== 'spec.volumeAttributesClassName'),
};

/** The updates that the API server refuses because of what the object was before. */
export const immutableEffects = ({ kept }: Comparison): Effect[] =>
  kept
    .filter(([old, object]) => old.name === object.name && !isHook(object))
    .flatMap(([old, object]) => [
      ...[
        ...Object.entries(FIXED[object.kind] ?? {}).flatMap(([path, byDefault]) =>
          inField(old.manifest, object.manifest, path, byDefault),
        ),
        ...(CONDITIONAL[object.kind]?.(old.manifest, object.manifest) ?? []),
      ].map((difference) => ({ ...difference, harm: IMMUTABLE, object })),
      ...inClaimTemplates(old, object),
    ]);

export const IMMUTABLE_RULES = [IMMUTABLE, GROWN];
