import type { Cluster } from '../../../model/clusters';
import { getIn, listAt, textAt } from '../../../model/json';
import { schedule, timeZone } from '../../../model/schema/workloads';
import { suggest } from '../../../model/suggest';
import { deployerOf } from '../../../render/sync';
import { conflictsIn } from './conflicts';
import { repeatedEntries } from './keyed-lists';
import { QUANTITY } from '../../../model/quantity';
import { type ChartObject, containersOf, entriesAt, type Flaw, podTemplateOf, STAND_IN } from './objects';

const RESOURCE_KEYS = ['requests', 'limits', 'claims'];
const COUNTS = ['replicas', 'minReplicas', 'maxReplicas'];

/** Helm's own parser keeps the later value. */
const repeats = ({ repeatedKeys }: ChartObject, isStrict: boolean): Flaw[] =>
  repeatedKeys.map((key) => ({
    key,
    what: `the key ${key} twice in one map`,
    fix: `${isStrict ? 'Flux refuses the whole release for this' : 'One replaces the other'}. Leave that key to the chart, or set it in one place only.`,
    isTolerated: !isStrict,
  }));

/** Flux and Argo CD apply on the server. A client-side apply lets some of these pass, and keeps one of the two. */
const duplicates = (object: ChartObject, isServerSide: boolean): Flaw[] =>
  repeatedEntries(object).map(({ list, key }) => ({
    entry: String(key[0]),
    what: `${key.map(String).join('/')} twice in ${list}`,
    fix: `${isServerSide ? 'Server-side apply refuses the object for this' : 'The cluster refuses that, or uses only one'}. Where the chart has a value of its own for it, set that instead.`,
    isTolerated: !isServerSide,
  }));

function unquoted(object: ChartObject): Flaw[] {
  const maps = ['metadata.labels', 'metadata.annotations', 'spec.nodeSelector'];
  const variables = containersOf(object).flatMap((container) => listAt(container, 'env'));
  return [
    ...maps.flatMap((path) => entriesAt(podTemplateOf(object), path)),
    ...variables.map((variable) => [textAt(variable, 'name') ?? '', getIn(variable, 'value')] as const),
  ]
    .filter(([, value]) => value != null && typeof value !== 'string')
    .map(([key, value]) => ({
      key,
      what: `a value of ${key} that is not text`,
      fix: `Kubernetes refuses that. ${typeof value === 'object' ? 'Give one line of text' : 'Put it in quotes'}.`,
    }));
}

/** The containers and the volume claims, which state `resources` alike. */
const consumersOf = (object: ChartObject): unknown[] => [
  ...containersOf(object),
  ...(object.kind === 'PersistentVolumeClaim'
    ? [object.manifest]
    : listAt(object.manifest, 'spec.volumeClaimTemplates')
  ).map((claim) => getIn(claim, 'spec')),
];

const badResources = (consumer: unknown): Flaw[] => [
  ...entriesAt(consumer, 'resources')
    .filter(([key]) => !RESOURCE_KEYS.includes(key))
    .map(([key]) => ({
      key,
      what: `resources.${key}, which Kubernetes does not know`,
      fix: suggest(key, RESOURCE_KEYS),
    })),
  ...['resources.requests', 'resources.limits']
    .flatMap((path) => entriesAt(consumer, path))
    .filter(([, value]) => typeof value === 'string' && value !== STAND_IN && !QUANTITY.test(value.trim()))
    .map(([key, value]) => ({
      value,
      what: `${key}: ${String(value)}, which is not a quantity`,
      fix: 'Give a quantity such as 500m, 2 or 4Gi.',
    })),
];

const badCounts = ({ manifest }: ChartObject): Flaw[] =>
  entriesAt(manifest, 'spec')
    .filter(([key, value]) => COUNTS.includes(key) && value != null && value !== STAND_IN)
    .filter(([, value]) => !Number.isInteger(value))
    .map(([key, value]) => ({ key, value, what: `${key} that is not a whole number`, fix: 'Give one.' }));

type Form = readonly [accepts: (text: string) => boolean, fix: string];

const oneOf = (...words: string[]): Form => [
  (text) => words.includes(text),
  `Give one of ${words.join(', ')}.`,
];

/** The texts in the `spec` of a kind that must have a certain form. */
const FORMS: Readonly<Record<string, Readonly<Record<string, Form>>>> = {
  Service: {
    type: oneOf('ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName'),
    sessionAffinity: oneOf('None', 'ClientIP'),
    externalTrafficPolicy: oneOf('Cluster', 'Local'),
  },
  CronJob: {
    concurrencyPolicy: oneOf('Allow', 'Forbid', 'Replace'),
    // Kubernetes has more macros than the field `backup.schedule`.
    schedule: [
      (text) => text.startsWith('@') || schedule.safeParse(text.trim()).success,
      'Give five cron fields.',
    ],
    timeZone: [(text) => timeZone.safeParse(text).success, 'Give an IANA time zone such as Europe/Berlin.'],
  },
};

const badForms = ({ kind, manifest }: ChartObject): Flaw[] =>
  Object.entries(FORMS[kind] ?? {}).flatMap(([key, [accepts, fix]]) => {
    const value = textAt(manifest, ['spec', key]);
    const isGood = value === undefined || value === STAND_IN || accepts(value);
    return isGood ? [] : { value, what: `a value of ${key} that Kubernetes does not take`, fix };
  });

/** The chart copies much of its values into its objects unseen. */
export function flawsOf(object: ChartObject, cluster: Cluster): Flaw[] {
  const { refusesRepeatedKeys, appliesOnServer } = deployerOf(cluster);
  return [
    ...repeats(object, refusesRepeatedKeys),
    ...duplicates(object, appliesOnServer),
    ...unquoted(object),
    ...consumersOf(object).flatMap(badResources),
    ...badCounts(object),
    ...badForms(object),
    ...conflictsIn(object),
  ];
}
