import { getIn, listAt, textAt } from '../../model/json';
import { isStale, NOT_SEEN } from '../../model/live';
import { IF_FOLDER_IS_TAKEN } from '../common/postgres-archive';
import { REPOSITORY } from '../common/repository';
import { archiveOf } from './archive';

export function unreadiness(live: unknown): string | undefined {
  const state = textAt(live, 'status.state');
  if (state === undefined || isStale(live)) return NOT_SEEN;
  const count = (field: string) => textAt(live, `status.postgres.${field}`) ?? '0';
  return state === 'ready'
    ? whyUnarchived(live)
    : `it is ${state}, with ${count('ready')} of ${count('size')} servers ready`;
}

/** The state is `ready` whatever becomes of the archive. */
function whyUnarchived(live: unknown): string | undefined {
  const isPrepared = listAt(live, 'status.pgbackrest.repos').some(
    (repo) => textAt(repo, 'name') === REPOSITORY && getIn(repo, 'stanzaCreated') === true,
  );
  return !archiveOf(live) || isPrepared
    ? undefined
    : `WAL is not archived to the bucket, and the event UnableToCreateStanzas says why. ${IF_FOLDER_IS_TAKEN}`;
}
