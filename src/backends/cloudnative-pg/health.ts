import { getIn, textAt } from '../../model/json';
import { conditionOf, isStale, NOT_SEEN } from '../../model/live';
import { IF_FOLDER_IS_TAKEN } from '../common/postgres-archive';

export const HEALTHY = 'Cluster in healthy state';

export const unreadiness = (live: unknown): string | undefined =>
  textAt(live, 'kind') === 'Database' ? ofDatabase(live) : ofCluster(live);

function ofDatabase(live: unknown): string | undefined {
  if (getIn(live, 'status.applied') !== true) return textAt(live, 'status.message') ?? NOT_SEEN;
  return isStale(live) ? NOT_SEEN : undefined;
}

function ofCluster(live: unknown): string | undefined {
  const phase = textAt(live, 'status.phase') ?? NOT_SEEN;
  if (phase !== HEALTHY) return [phase, textAt(live, 'status.phaseReason')].filter(Boolean).join(': ');
  // The phase stays healthy with no server running, and while unarchived WAL fills the volume.
  if (textAt(live, ['metadata', 'annotations', 'cnpg.io/hibernation']) === 'on') return 'it is hibernated';
  const archiving = conditionOf(live, 'ContinuousArchiving');
  return textAt(archiving, 'status') === 'False'
    ? `WAL is not archived: ${textAt(archiving, 'message') ?? 'no reason is given'}. ${IF_FOLDER_IS_TAKEN}`
    : undefined;
}
