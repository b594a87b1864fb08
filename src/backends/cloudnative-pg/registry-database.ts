import { type ClusterSpec, Database } from '../../../imports/postgresql.cnpg.io';
import { REGISTRY_ROLE } from '../../chart/components/registry';
import type { Draft } from '../../model/draft';
import { manifestOf } from '../../model/resource';
import { connectRegistry, hostsRegistry, MANAGED_REGISTRY } from '../common/postgres-values';

/** Adds the registry's database, and gives what the Cluster must say of its role. Both work on a running one. */
export function registryDatabase(draft: Draft, cluster: string): Pick<ClusterSpec, 'managed'> {
  const { name, spec } = draft.instance;
  if (!hostsRegistry(spec)) return {};
  for (const field of ['database', 'username'] as const)
    if (spec.postgres[field] === REGISTRY_ROLE)
      draft.report('error', `postgres.${field}`, `is taken by ${MANAGED_REGISTRY}`, 'Choose another name.');
  const secret = `${name}-registry-database`;
  // The operator makes a password only for the role that it was first set up with.
  draft.secrets.push({
    madeBy: 'fleet',
    recipe: 'password',
    server: 'The registry',
    name: secret,
    keys: ['password', 'username'],
    username: REGISTRY_ROLE,
    usedBy: "the registry's database login",
    field: MANAGED_REGISTRY,
  });
  draft.resources.push({
    manifest: manifestOf(Database, {
      metadata: draft.metadata(`${cluster}-registry`),
      spec: {
        cluster: { name: cluster },
        name: REGISTRY_ROLE,
        owner: REGISTRY_ROLE,
        // So the object can be pruned, and the data stays.
        databaseReclaimPolicy: 'retain',
      },
    }),
    placement: 'backends',
    readiness: { current: 'has(status.applied) && status.applied' },
  });
  connectRegistry(draft, `${cluster}-rw`, secret);
  return { managed: { roles: [{ name: REGISTRY_ROLE, login: true, passwordSecret: { name: secret } }] } };
}
