import { type CostlyDefault, STATED } from '../../chart/costly-default';
import {
  ahead,
  blocks,
  type Entry,
  harmless,
  isAdded,
  isAddedOrRemoved,
  isRemoved,
  scope,
  type Test,
  under,
  warns,
} from '../../chart/entries';
import { listAt, textAt } from '../../model/json';
import {
  ARCHIVE,
  changesMajor,
  changesProvider,
  followsEndpoint,
  MOVED,
  movesWithBucket,
  SHORTENED,
  UNARCHIVED,
} from '../common/postgres-archive';
import { REPOSITORY } from '../common/repository';
import { archiveOf, NO_TAKEOVER, safeguardsName } from './archive';
import { WAL_METRICS } from './wal-metrics';

const ENABLED = `${ARCHIVE}.enabled`;

const ADDED = {
  rule: 'postgres-archive-added',
  when: "Percona's archive comes unasked, as when its login is first sealed, which restarts PostgreSQL",
  harm: 'PostgreSQL restarts, and archives to the backups bucket as well as to its volume',
  fix: `Accept this, or keep things as they are with ${ENABLED}: false.`,
  fields: [ENABLED],
};

export const ARCHIVE_DEFAULT: CostlyDefault = {
  fields: [ENABLED],
  is: 'to the bucket',
  cost: (_, at) =>
    at(`PerconaPGCluster.spec.backups.pgbackrest.repos.${REPOSITORY}`).some(({ old }) => !archiveOf(old))
      ? { harm: ADDED.harm, keep: { [ENABLED]: false }, rules: [ADDED.rule] }
      : undefined,
};

/** The default can come later than the release that brought it, as when the login is first sealed. */
const isAddedUnasked: Test = (found) =>
  isAdded(found) && found.facts.every(({ defaults }) => defaults?.[ENABLED] !== STATED);

const SIGN_IN = {
  rule: 'postgres-archive-access',
  when: 'PostgreSQL would reach its archive in another way',
  harm: 'if PostgreSQL cannot reach the bucket this way, its WAL piles up and is then dropped',
  fix: 'Once it is deployed, see that `pgbackrest check --stanza=db` succeeds in the primary.',
  fields: [`${ARCHIVE}.ca`, 'objectStorage'],
};

const UNPROTECTED = {
  rule: 'postgres-archive-unprotected',
  when: 'A rebuilt, empty database would no longer be kept out of the archive',
  harm: "the archive loses its configuration, without which a rebuilt, empty database would take over the lost one's",
  fix: `Have the patch append to that list, or set ${ARCHIVE}.enabled to false.`,
};

const lacksSafeguards: Test = ({ next }) =>
  archiveOf(next) !== undefined &&
  !listAt(next, 'spec.backups.pgbackrest.configuration').some(
    (source) => textAt(source, 'configMap.name') === safeguardsName(textAt(next, 'metadata.name') ?? ''),
  );

const isSwitched: Test = ({ old, next }) => Boolean(archiveOf(old)) !== Boolean(archiveOf(next));
const staysOn: Test = ({ old, next }) => Boolean(archiveOf(old) && archiveOf(next));

const [REPO, OPTION] = [`repos.${REPOSITORY}`, `global.${REPOSITORY}`];

export const ARCHIVE_ENTRIES: readonly Entry[] = [
  harmless('ConfigMap.data.safeguards_conf', ({ after = NO_TAKEOVER }) =>
    String(after).includes(NO_TAKEOVER),
  ),
  ...under('PerconaPGCluster.spec', [
    ...under('backups.pgbackrest', [
      ...ahead(
        blocks(UNARCHIVED, REPO, isRemoved),
        blocks(UNPROTECTED, `{configuration,${REPO}}`, lacksSafeguards),
        blocks(ADDED, REPO, isAddedUnasked),
      ),
      harmless(`{configuration,${OPTION}-*}`, isSwitched),
      harmless('global.archive-push-queue-max', (found) => isSwitched(found) || !isRemoved(found)),
      blocks(SHORTENED, `${OPTION}-retention-full`, ({ before, after }) => Number(after) < Number(before)),
      harmless(`{${REPO}.*.{bucket,container},${OPTION}-*-{bucket,container}}`, movesWithBucket),
      harmless(`${REPO}.*.endpoint`, followsEndpoint),
      harmless(`{${REPO}.*.endpoint,${OPTION}-*-{key-type,key},configuration}`, changesProvider),
      // GitLab's own connection changes with these, and they name no other place.
      harmless(`{${REPO}.*.region,${OPTION}-*-uri-style}`),
      blocks(MOVED, `{${REPO}.*.{bucket,container},${OPTION}-{path,*-bucket,*-container}}`, staysOn),
      warns(SIGN_IN, `{${REPO}.*.endpoint,${OPTION}-*-{key-type,key,ca-file},configuration}`, staysOn),
    ]),
    warns(SIGN_IN, 'metadata.annotations', staysOn),
    harmless(`instances.*.sidecars.${WAL_METRICS.name}`, isAddedOrRemoved),
    // It follows PostgreSQL's own image.
    harmless(`instances.*.sidecars.${WAL_METRICS.name}.image`),
  ]),
];

/** Each major has a folder of its own in the archive. */
export const ARCHIVE_OF_MAJOR = under('backups.pgbackrest', [
  scope(`{${REPO}.*.{bucket,container},${OPTION}-path}`, changesMajor),
]);
