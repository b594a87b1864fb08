// What a managed PostgreSQL's archive is under either operator.
import type { Draft } from '../../model/draft';
import type { Test } from '../../chart/entries';
import { hasHiddenPart } from '../../model/hidden';
import { DEFAULT_PROVIDER } from '../../model/schema/object-storage';
import type { Settings } from '../../model/settings';
import type { BucketAccess, Buckets, Obstacle, StorageLogin } from '../bucket-access';
import { CREDENTIALS, statedBucket } from './buckets';

export const ARCHIVE = 'postgres.archive';

export const isArchived = ({ postgres }: Settings): boolean => postgres.archive?.enabled ?? true;

/** The toolbox counts what is at the top of the bucket, so there is always a folder. */
export const archiveSettings = ({ postgres: { archive } }: Settings) => ({
  folder: archive?.folder ?? 'postgres',
  keepDays: archive?.keepDays ?? 14,
});

/** pg_upgrade begins a new history, whose files would overwrite the old one's. So each major has a folder. */
export const serverName = (cluster: string, major: number): string => `${cluster}-${major}`;

/** For the messages of `status` and the plans. */
export const IF_FOLDER_IS_TAKEN = `A new database refuses a folder that holds the archive of a lost one. In that case, set ${ARCHIVE}.folder to another.`;

export function backupsBucket(
  { instance }: Draft,
  buckets: Buckets,
): (BucketAccess & { readonly bucket: string; readonly login: StorageLogin }) | Obstacle {
  const bucket = statedBucket(instance, 'backups')?.name;
  const { login, ...access } = buckets.access(instance.spec, bucket ?? '');
  if (!login)
    return {
      obstacle: "cannot read the chart's own storage settings",
      fix: `Use ${CREDENTIALS} or objectStorage.identity`,
    };
  if (bucket === undefined)
    return {
      obstacle: 'cannot read its name from a Secret',
      fix: 'Set objectStorage.bucketPrefix or objectStorage.buckets.backups',
    };
  return { ...access, bucket, login };
}

/** It replaces the public authorities, so `customCAs`, which may be for another server, cannot stand in. */
export function authority({ instance, secrets, report }: Draft, endpoint: string | undefined) {
  const { postgres, customCAs = [] } = instance.spec;
  const ca = postgres.archive?.ca;
  if (ca === undefined && customCAs.length > 0 && endpoint?.startsWith('https:')) {
    const fix = `If a private CA signed that server's certificate, name its Secret in ${ARCHIVE}.ca. Otherwise set that to false.`;
    report('warning', 'customCAs', `does not reach PostgreSQL, which archives to ${endpoint}`, fix);
  }
  if (!ca) return undefined;
  const { name, key = 'ca.crt' } = ca;
  const usedBy = "the CA of PostgreSQL's archive";
  secrets.push({ madeBy: 'user', name, keys: [key], usedBy, field: `${ARCHIVE}.ca`, delivered: true });
  return { name, key };
}

/** What the pods and their service accounts need to take on the instance's identity, if it has one. */
export function identityOf(login: StorageLogin) {
  const unlessEmpty = (map: Readonly<Record<string, string>>) =>
    Object.keys(map).length > 0 ? map : undefined;
  return login.by === 'identity'
    ? { annotations: unlessEmpty(login.annotations), labels: unlessEmpty(login.podLabels) }
    : {};
}

export const UNARCHIVED = {
  rule: 'postgres-archive',
  when: "PostgreSQL's archive is turned off",
  harm: 'PostgreSQL is no longer copied to the bucket, so it cannot be recovered from there to a point in time',
  fix: "Keep the archive, unless GitLab's own backups are enough.",
  fields: [`${ARCHIVE}.enabled`],
};

export const MOVED = {
  rule: 'postgres-archive-moved',
  when: "PostgreSQL's archive moves",
  harm: 'the archive begins anew, and nothing can be recovered from the new place until a base backup is there',
  fix: 'Keep it, or take a base backup as soon as this is deployed. Nothing deletes the old archive.',
  fields: [`${ARCHIVE}.folder`, 'objectStorage'],
};

export const SHORTENED = {
  rule: 'postgres-archive-retention',
  when: "PostgreSQL's archive is kept for a shorter time",
  harm: 'the older base backups and their WAL are deleted',
  fix: 'Keep it, unless nothing older will have to be recovered.',
  fields: [`${ARCHIVE}.keepDays`],
};

export const changesMajor: Test = ({ facts: [before, after] }) =>
  before.stores?.postgres?.version !== after.stores?.postgres?.version;

const knowsBothServers: Test = ({ facts }) => !facts.some(({ endpoint = '' }) => hasHiddenPart(endpoint));

const hostOf = (endpoint = ''): string => (URL.canParse(endpoint) ? new URL(endpoint).hostname : endpoint);

export const changesProvider: Test = ({ facts: [before, after] }) =>
  (before.storageProvider ?? DEFAULT_PROVIDER) !== (after.storageProvider ?? DEFAULT_PROVIDER);

/** The backups bucket is another, or is elsewhere. The rule on files blocks that, and the archive goes with it. */
export const movesWithBucket: Test = (found) => {
  const [before, after] = found.facts;
  return (
    before.buckets?.backups !== after.buckets?.backups ||
    changesProvider(found) ||
    (knowsBothServers(found) && hostOf(before.endpoint) !== hostOf(after.endpoint))
  );
};

/** The archive's endpoint changes with the instance's, which the rule on files judges. A patch may set another. */
export const followsEndpoint: Test = ({ after, facts: [{ endpoint: from }, { endpoint: to = '' }] }) =>
  (from ?? '') !== to && (!to.startsWith('http') || [to, to.replace(/\/$/, '')].some((url) => url === after));
