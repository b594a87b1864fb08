import { setAddress } from '../../backends/common/address';
import { MANAGED_REGISTRY, POSTGRES_PORT } from '../../backends/common/postgres-values';
import type { Draft } from '../../model/draft';
import { isHidden, withHidden } from '../../model/hidden';
import { getIn } from '../../model/json';
import {
  REGISTRY_DATABASE as DATABASE,
  REGISTRY_LOGIN,
  REGISTRY_ROLE,
  type RegistryDatabase,
  registryDatabaseIn,
} from '../../model/registry-database';
import { modeOf } from '../../model/settings';
import { canBackUp } from './side-databases';

const SECRET = `${DATABASE}.credentialsSecret`;
const USED_BY = "the registry's database login";

/** The backend has connected a managed one. What follows from the values holds however they were set. */
export function registryDatabase(draft: Draft): void {
  const { instance, values, secrets } = draft;
  const { registry, helm } = instance.spec;
  if (registry?.database) fromFields(draft);
  else if (!getIn(helm.values, DATABASE)) return;
  const sofar = values.finish();
  const final = withHidden(sofar);
  const database = registryDatabaseIn(final);
  if (database?.secret === undefined || [database.secret, database.key].some(isHidden)) return;
  const { secret: name, key, user } = database;
  if (!secrets.some((need) => need.name === name)) {
    const field = `helm.values.${DATABASE}.password.secret`;
    secrets.push({ madeBy: 'user', name, keys: [key], usedBy: USED_BY, field, delivered: false });
  }
  const isOurs = getIn(final, REGISTRY_LOGIN) === undefined && canBackUp('registry', instance.version.chart);
  // Ours would beat a login in a file of values.
  const mayBeInFile = !registry?.database && sofar.valuesFrom.some(({ targetPath }) => !targetPath);
  if (!isOurs || mayBeInFile) return;
  if (!database.isInUse || !toolboxCanConnect(database, final)) return;
  // The role that owns the tables can both dump and replace them.
  const password = { secret: name, backupPasswordKey: key, restorePasswordKey: key };
  values.set(REGISTRY_LOGIN, { backupUser: user, restoreUser: user, password }, DATABASE);
}

/**
 * A failed dump fails the whole backup. The toolbox is not given the registry's client certificate, and naming CAs
 * to it would make it verify GitLab's own server too.
 */
const toolboxCanConnect = ({ hasClientCertificate, sslMode }: RegistryDatabase, values: unknown): boolean =>
  !hasClientCertificate &&
  (!sslMode.startsWith('verify-') || getIn(values, 'global.extraEnv.PGSSLROOTCERT') !== undefined);

function fromFields(draft: Draft): void {
  const { instance, values, report } = draft;
  const { managed, enabled = true, ...fields } = instance.spec.registry?.database ?? {};
  const { credentialsSecret, passwordKey = 'password', database, username } = fields;
  values.set(DATABASE, { enabled, configure: true }, DATABASE);
  values.set(`${DATABASE}.name`, database ?? REGISTRY_ROLE, `${DATABASE}.database`);
  values.set(`${DATABASE}.user`, username ?? REGISTRY_ROLE, `${DATABASE}.username`);
  if (managed) {
    if (modeOf(instance.spec.postgres) === 'managed') return;
    const fix = `Create it on your server, set ${MANAGED_REGISTRY} to false, and name a ${SECRET}.`;
    report('error', MANAGED_REGISTRY, 'needs a managed PostgreSQL to live in', fix);
    return;
  }
  if (credentialsSecret === undefined) {
    const fix = `Set ${MANAGED_REGISTRY} to true, name a ${SECRET}, or set ${DATABASE} to null.`;
    report('error', DATABASE, 'is neither managed nor given a Secret', fix);
  }
  setAddress(draft, DATABASE, DATABASE, POSTGRES_PORT);
  values.copy(`${DATABASE}.password.secret`, SECRET);
  values.set(`${DATABASE}.password.key`, passwordKey, `${DATABASE}.passwordKey`);
  // The chart's own default turns TLS off, even where the server offers it.
  values.set(`${DATABASE}.sslmode`, fields.sslMode ?? 'prefer', `${DATABASE}.sslMode`);
  draft.needUserSecret(SECRET, [passwordKey], USED_BY);
}
