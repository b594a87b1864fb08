import { MANAGED } from '../../../backends';
import { type Entry, under, VALUES } from '../accounting/entries';
import { MIRRORED_VALUES, NETWORK_POLICIES } from './network';
import { METADATA, PLAIN_OBJECTS } from './objects';
import { ownObjectEntries } from './own-objects';
import { SECRETS } from './secrets';
import { SYNC } from './sync';
import { APPLICATION } from './values/application';
import { BACKUP_SCRIPT, BACKUPS } from './values/backups';
import { DATABASES } from './values/databases';
import { GEO } from './values/geo';
import { GITALY } from './values/gitaly';
import { OBJECT_STORAGE } from './values/object-storage';
import { IDLE_PARTS, OTHER_DATA } from './values/parts';
import { REDIS_CACHE } from './values/redis-cache';
import { REGISTRY_DATABASE_VALUES } from './values/registry-database';
import { RUNNER_VALUES } from './values/runner';
import { SIDEKIQ } from './values/sidekiq';
import { VALUES_FILES } from './values/values-files';
import { WORKLOADS } from './values/workloads';
import { entriesOf } from './vendor';

/** The kinds whose deletion deletes data. */
export const STATEFUL_KINDS = ['Namespace', ...MANAGED.flatMap(({ kinds }) => kinds.holdData)];

/** All that the guard knows of single differences. The first entry that applies decides, so the order matters. */
export const KNOWLEDGE: readonly Entry[] = [
  ...MIRRORED_VALUES,
  ...under(VALUES, [
    ...IDLE_PARTS,
    ...VALUES_FILES,
    ...RUNNER_VALUES,
    ...SIDEKIQ,
    ...WORKLOADS,
    ...GITALY,
    ...REDIS_CACHE,
    ...REGISTRY_DATABASE_VALUES,
    ...DATABASES,
    ...BACKUPS,
    ...OBJECT_STORAGE,
    ...GEO,
    ...OTHER_DATA,
    ...APPLICATION,
  ]),
  ...ownObjectEntries(STATEFUL_KINDS),
  ...MANAGED.flatMap(entriesOf),
  ...METADATA,
  ...SYNC,
  ...SECRETS,
  ...NETWORK_POLICIES,
  ...BACKUP_SCRIPT,
  ...PLAIN_OBJECTS,
];
