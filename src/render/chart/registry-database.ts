import { setAddress } from '../../backends/common/address';
import { MANAGED_REGISTRY, POSTGRES_PORT } from '../../backends/common/postgres-values';
import {
  REGISTRY,
  REGISTRY_ROLE,
  type RegistryDatabase,
  registryDatabaseIn,
} from '../../chart/components/registry';
import { TOOLBOX } from '../../chart/components/toolbox';
import { EXTRA_ENV } from '../../chart/keys/gitlab';
import { Reader } from '../../chart/reader';
import type { Draft } from '../../model/draft';
import { isHidden } from '../../model/hidden';
import { getIn } from '../../model/json';
import { modeOf } from '../../model/settings';

const FIELD = 'registry.database';
const DATABASE = REGISTRY.database;
const LOGIN = TOOLBOX.backups.registry.database;
const SECRET = `${FIELD}.credentialsSecret`;
const USED_BY = "the registry's database login";

/** The backend has connected a managed database. What follows from the values holds however they were set. */
export function registryDatabase(draft: Draft): void {
  const { instance, values, secrets } = draft;
  const { registry, helm } = instance.spec;
  if (registry?.database) fromFields(draft);
  else if (!getIn(helm.values, DATABASE)) return;
  const release = Reader.of(draft);
  const database = registryDatabaseIn(release);
  if (database?.secret === undefined || [database.secret, database.key].some(isHidden)) return;
  const { secret: name, key, user } = database;
  if (!secrets.some((need) => need.name === name)) {
    const field = DATABASE.password.secret.field;
    secrets.push({ madeBy: 'user', name, keys: [key], usedBy: USED_BY, field, delivered: false });
  }
  const isOurs = release.has(LOGIN) && release.stated(LOGIN) === undefined && !release.isFilledIn(LOGIN);
  // Our login would beat a login in a file of values.
  const mayBeInFile = !registry?.database && release.hasValuesFiles;
  if (!isOurs || mayBeInFile) return;
  if (!database.isInUse || !toolboxCanConnect(database, release)) return;
  // The role that owns the tables can both dump and replace them.
  const password = { secret: name, backupPasswordKey: key, restorePasswordKey: key };
  values.set(LOGIN, { backupUser: user, restoreUser: user, password }, FIELD);
}

/**
 * A failed dump fails the whole backup. The toolbox is not given the registry's client certificate, and naming CAs
 * to it would make it verify GitLab's own server too.
 */
const toolboxCanConnect = ({ hasClientCertificate, sslMode }: RegistryDatabase, release: Reader): boolean =>
  !hasClientCertificate &&
  (!sslMode.startsWith('verify-') || release.stated(EXTRA_ENV.PGSSLROOTCERT) !== undefined);

function fromFields(draft: Draft): void {
  const { instance, values, report } = draft;
  const { managed, enabled = true, ...fields } = instance.spec.registry?.database ?? {};
  const { credentialsSecret, passwordKey = 'password', database, username } = fields;
  values.set(DATABASE, { enabled, configure: true }, FIELD);
  values.set(DATABASE.name, database ?? REGISTRY_ROLE, `${FIELD}.database`);
  values.set(DATABASE.user, username ?? REGISTRY_ROLE, `${FIELD}.username`);
  if (managed) {
    if (modeOf(instance.spec.postgres) === 'managed') return;
    const fix = `Create it on your server, set ${MANAGED_REGISTRY} to false, and name a ${SECRET}.`;
    report('error', MANAGED_REGISTRY, 'needs a managed PostgreSQL to live in', fix);
    return;
  }
  if (credentialsSecret === undefined) {
    const fix = `Set ${MANAGED_REGISTRY} to true, name a ${SECRET}, or set ${FIELD} to null.`;
    report('error', FIELD, 'is neither managed nor given a Secret', fix);
  }
  setAddress(draft, FIELD, DATABASE, POSTGRES_PORT);
  values.copy(DATABASE.password.secret, SECRET);
  values.set(DATABASE.password.key, passwordKey, `${FIELD}.passwordKey`);
  // The chart's own default turns TLS off, even where the server offers it.
  values.set(DATABASE.sslmode, fields.sslMode ?? 'prefer', `${FIELD}.sslMode`);
  draft.needUserSecret(SECRET, [passwordKey], USED_BY);
}
