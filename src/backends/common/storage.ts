// What every object store has in common: the chart's consolidated settings, and three documents.
import { REGISTRY } from '../../chart/components/registry';
import { TOOLBOX } from '../../chart/components/toolbox';
import { Key } from '../../chart/key';
import { SERVICE_ACCOUNT } from '../../chart/keys/gitlab';
import { OBJECT_STORE } from '../../chart/keys/object-storage';
import type { Draft } from '../../model/draft';
import { type Hidden, hiddenIn } from '../../model/hidden';
import { getIn, textAt } from '../../model/json';
import { IDENTITY_ANNOTATIONS, type StorageProvider } from '../../model/schema/object-storage';
import type { Settings } from '../../model/settings';
import type { Composition } from '../../model/storage-document';
import type { StorageLogin } from '../bucket-access';
import { type BucketRule, CREDENTIALS, setBuckets, useObjectStorage } from './buckets';
import { LOGIN } from './repository';

export const IDENTITY = 'objectStorage.identity';

/** Where the chart looks for a document. */
export interface Slot {
  /** Its field under `objectStorage.existing`. */
  readonly name: keyof NonNullable<NonNullable<Settings['objectStorage']>['existing']>;
  readonly value: Key & Record<'secret' | 'key', Key>;
  readonly suffix: string;
  readonly key: string;
  readonly usedBy: string;
}

/** Pages has no document: Rails hands it a signed URL. */
export const CONNECTION: Slot = {
  name: 'connection',
  value: OBJECT_STORE.connection,
  suffix: 'gitlab-object-storage',
  key: 'connection',
  usedBy: 'Rails and Workhorse object storage',
};

export const REGISTRY_STORAGE: Slot = {
  name: 'registry',
  value: REGISTRY.storage,
  suffix: 'gitlab-registry-storage',
  key: 'config',
  usedBy: 'registry storage',
};

export const BACKUPS: Slot = {
  name: 'backups',
  value: TOOLBOX.backups.objectStorage.config,
  suffix: 'gitlab-backup-storage',
  key: 'config',
  usedBy: 'backup and restore',
};

export const SUFFIXES = [CONNECTION, REGISTRY_STORAGE, BACKUPS, LOGIN].map(({ suffix }) => suffix);

export interface Wiring {
  /** The chart's toolbox knows it by the same name. */
  readonly provider: StorageProvider;
  readonly title: string;
  /** The toolbox's document, which it needs even with backups off. */
  readonly backups: Slot | undefined;
  /** Whether the toolbox finds all that it needs in Rails's document, which can then serve both. */
  readonly toolboxReadsConnection?: boolean;
  /** Whether the server is known to be one that the registry's clients can reach. */
  readonly isPublic: boolean;
  readonly bucketRule?: BucketRule;
  compose(slot: Slot): Composition;
}

/** Returns the slots whose documents are ours to compose. */
export function wireStorage(draft: Draft, wiring: Wiring): Slot[] {
  const { values, instance, report } = draft;
  const { domains, secrets, objectStorage: { credentialsSecret, identity, existing } = {} } = instance.spec;
  const slots = [CONNECTION, wiring.backups ?? [], domains?.registry ? REGISTRY_STORAGE : []].flat();
  const ours = slots.filter(({ name }) => !existing?.[name]);
  if (!(credentialsSecret ?? identity) && secrets.provider !== 'existing' && ours.length > 0) {
    const documents = ours.map(({ name }) => `existing.${name}`).join(' and ');
    report(
      'error',
      'objectStorage',
      'has no credentials, and no MinIO is bundled',
      `Name an objectStorage.credentialsSecret, set objectStorage.identity, give ${documents}, or set objectStorage.custom to wire it through helm.values.`,
    );
    return [];
  }

  useObjectStorage(draft, wiring.isPublic && !existing?.registry);
  values.set(TOOLBOX.backups.objectStorage.backend, wiring.provider, 'objectStorage.provider');
  if (identity) {
    values.set(SERVICE_ACCOUNT, { enabled: true, create: true }, IDENTITY);
    values.copy(SERVICE_ACCOUNT.annotations, `${IDENTITY}.annotations`);
    checkIdentity(draft, wiring, ours);
  }
  setBuckets(draft, wiring.title, wiring.bucketRule);
  draft.needUserSecret(CREDENTIALS, [], 'object storage');
  checkDistinct(draft, slots, wiring);
  for (const slot of slots) provideDocument(draft, slot, wiring);
  return ours;
}

/** Each reader has a format of its own, and would fail on another's only once it runs. */
function checkDistinct({ instance, report }: Draft, slots: readonly Slot[], wiring: Wiring): void {
  const given = slots.flatMap((slot) => {
    const document = instance.spec.objectStorage?.existing?.[slot.name];
    return document
      ? { slot, place: `the key ${document.key ?? slot.key} of the Secret ${document.name}` }
      : [];
  });
  for (const [index, { slot, place }] of given.entries()) {
    const first = given.slice(0, index).find((other) => other.place === place)?.slot;
    if (!first || (wiring.toolboxReadsConnection && first === CONNECTION && slot === wiring.backups))
      continue;
    report(
      'error',
      `objectStorage.existing.${slot.name}`,
      `names ${place}, as ${first.name} does, but the two documents have different formats`,
      'Give each document a key of its own, or remove it and let objectStorage.credentialsSecret compose it.',
    );
  }
}

function checkIdentity(
  { instance, report }: Draft,
  { provider, title }: Wiring,
  ours: readonly Slot[],
): void {
  const { objectStorage, helm, patches } = instance.spec;
  // A document that values have replaced or turned off may lead to any cloud.
  const isInUse = (slot: Slot) => ours.includes(slot) && !getIn(helm.values, slot.value.secret);
  const servesRails = isInUse(CONNECTION) && getIn(helm.values, OBJECT_STORE.enabled) !== false;
  if (!servesRails && !isInUse(REGISTRY_STORAGE)) return;
  const annotations = objectStorage?.identity?.annotations ?? {};
  const own = IDENTITY_ANNOTATIONS[provider];
  if (own.key in annotations) return;
  const [other, foreign] =
    Object.entries(IDENTITY_ANNOTATIONS).find(([, { key }]) => key in annotations) ?? [];
  if (foreign) {
    const fix = `Set objectStorage.provider to ${other ?? ''}, or annotate with ${own.key}.`;
    const field = ['objectStorage', 'identity', 'annotations', foreign.key];
    // GitLab may well be running where only its registry is astray, or where a patch rewrites the documents.
    const mayWork = !servesRails || patches?.some(({ target }) => target.kind === 'Secret');
    const message = `names an identity of another cloud, while the provider is ${provider}`;
    report(mayWork ? 'warning' : 'error', field, message, fix);
  } else if (own.isNeeded) {
    const fix = `Add ${own.key} to its annotations, unless helm.values gives one to each service account.`;
    report('warning', IDENTITY, `names no identity for ${title}`, fix);
  }
}

function provideDocument(draft: Draft, slot: Slot, wiring: Wiring): void {
  const { instance, values, secrets } = draft;
  const { value, suffix, key, usedBy } = slot;
  const { identity, existing } = instance.spec.objectStorage ?? {};
  const given = existing?.[slot.name];
  if (given) {
    const field = `objectStorage.existing.${slot.name}`;
    const keys = [given.key ?? key];
    values.set(value, { secret: given.name, key: keys[0] }, field);
    secrets.push({ madeBy: 'user', name: given.name, keys, usedBy, field, delivered: false });
    return;
  }

  const name = `${instance.name}-${suffix}`;
  const field = identity ? IDENTITY : CREDENTIALS;
  values.set(value, { secret: name, key }, field);
  needDocument(draft, { name, key, usedBy, field }, wiring.compose(slot));
}

/** Notes that a Secret must hold a document, which the secrets provider composes from the credentials Secret. */
export function needDocument(
  { instance, secrets }: Draft,
  { name, key, usedBy, field }: Readonly<Record<'name' | 'key' | 'usedBy' | 'field', string>>,
  { document, ...read }: Composition,
): void {
  const from = instance.spec.objectStorage?.credentialsSecret;
  secrets.push({ madeBy: 'fleet', recipe: 'document', name, keys: [key], usedBy, field, from, document });
  // With the provider `existing` the documents arrive whole, so nothing reads the keys.
  if (from === undefined || instance.spec.secrets.provider === 'existing') return;
  secrets.push({ madeBy: 'user', name: from, ...read, usedBy: 'object storage', field, delivered: true });
}

/** `keys` are those of the credentials Secret, and `podLabels` what a pod needs to take on an identity. */
export function loginOf(
  { objectStorage: { identity, credentialsSecret } = {} }: Settings,
  keys: readonly string[],
  podLabels: Readonly<Record<string, string>> = {},
): StorageLogin | undefined {
  if (identity) return { by: 'identity', annotations: identity.annotations ?? {}, podLabels };
  return credentialsSecret === undefined ? undefined : { by: 'keys', secret: credentialsSecret, keys };
}

/** The documents that some chart values name, as `objectStorage.existing`. */
export const existingIn = (values: unknown, backups: Slot) =>
  Object.fromEntries(
    [CONNECTION, REGISTRY_STORAGE, backups].flatMap(({ name: slot, value, key: usual }) => {
      const [name, key] = [textAt(values, value.secret), textAt(values, value.key)];
      return name === undefined ? [] : [[slot, { name, key: key === usual ? undefined : key }] as const];
    }),
  );

/** With a connection of the user's own, only that knows the server. */
export function ownConnection({ objectStorage }: Settings): Hidden | undefined {
  const given = objectStorage?.existing?.connection;
  return given && hiddenIn('Secret', given.name, given.key ?? CONNECTION.key);
}
