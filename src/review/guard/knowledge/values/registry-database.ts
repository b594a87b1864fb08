import { isDeepStrictEqual } from 'node:util';
import { REGISTRY, registryDatabaseIn } from '../../../../chart/components/registry';
import { TOOLBOX } from '../../../../chart/components/toolbox';
import { getIn } from '../../../../model/json';
import { type Entry, harmless, type Test, warns } from '../../accounting/entries';

const REGISTRY_DATABASE = REGISTRY.database.path;
const REGISTRY_LOGIN = TOOLBOX.backups.registry.database.path;

/** A value may be stated, left to the chart, or taken from GitLab's own database. */
const readsTheSame: Test = ({ releases, path }) => {
  const key = path.at(-1) === 'sslmode' ? 'sslMode' : String(path.at(-1));
  const [from, to] = releases.map(registryDatabaseIn);
  if (key === 'configure') return from?.isInUse === true && to?.isInUse === true;
  return getIn(from, key) !== undefined && getIn(from, key) === getIn(to, key);
};

/** Where TLS fails, it connects as it did before. */
const triesTls: Test = ({ releases: [old], after }) =>
  registryDatabaseIn(old)?.sslMode === 'disable' && after === 'prefer';

/** The toolbox signs in as the registry does, so whatever there is to say has been said of that. */
const followsTheRegistry: Test = ({ next, releases }) => {
  const { isInUse, user, secret, key } = registryDatabaseIn(releases[1]) ?? {};
  const password = { secret, backupPasswordKey: key, restorePasswordKey: key };
  const login = { backupUser: user, restoreUser: user, password };
  return !isInUse || isDeepStrictEqual(getIn(next, REGISTRY_LOGIN), login);
};

const isTakenAway: Test = ({ old, next }) =>
  ['backupUser', 'restoreUser'].some(
    (user) => getIn(old, `${REGISTRY_LOGIN}.${user}`) && !getIn(next, `${REGISTRY_LOGIN}.${user}`),
  );

const UNSAVED = {
  rule: 'registry-database-backup',
  harm: "backups and restores no longer cover the registry's database, without which its images have no tags",
  fix: 'Keep the login, or dump the database with each backup, as "gitlab-fleet plan backup INSTANCE" shows.',
  fields: [REGISTRY_DATABASE],
};

export const REGISTRY_DATABASE_VALUES: readonly Entry[] = [
  harmless(`${REGISTRY_DATABASE}.{configure,port,user,sslmode,password.{secret,key}}`, readsTheSame),
  harmless(`${REGISTRY_DATABASE}.sslmode`, triesTls),
  harmless(REGISTRY_LOGIN, followsTheRegistry),
  warns(UNSAVED, REGISTRY_LOGIN, isTakenAway),
];
