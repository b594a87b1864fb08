import { COMPONENTS } from '../../chart/components';
import { SERVICE_ACCOUNT } from '../../chart/keys/gitlab';
import { Reader } from '../../chart/reader';
import type { FinalValues } from '../../model/chart-values';
import { isOpenShift, releaseKindOf } from '../../model/clusters';
import type { Draft } from '../../model/draft';
import type { Instance } from '../../model/instance';
import type { Resource } from '../../model/resource';
import { binding } from './rbac';

/** The GitLab Operator brings accounts and bindings of its own. */
const needsGrants = ({ cluster }: Instance) => isOpenShift(cluster) && releaseKindOf(cluster) === 'helm';

export function openShiftValues({ instance, values }: Draft): void {
  if (needsGrants(instance)) values.set(SERVICE_ACCOUNT, { enabled: true, create: true });
}

/** The chart's pods have fixed user ids, which `restricted-v2` refuses. The root binds them before any hook runs. */
export function openShiftGrants(draft: Draft, final: FinalValues): Resource[] {
  const { name, namespace } = draft.instance;
  if (!needsGrants(draft.instance)) return [];
  const release = Reader.of(draft, final);
  const accounts = new Set([
    // Those that are off are listed too, since `helm.valuesFrom` can turn them on.
    ...COMPONENTS.flatMap((component) => component.serviceAccounts(release)),
    ...(release.isOn(SERVICE_ACCOUNT.enabled) ? [] : ['default']),
  ]);
  const manifest = binding(
    draft.metadata(`${name}-nonroot`),
    { kind: 'ClusterRole', name: 'system:openshift:scc:nonroot-v2' },
    [...accounts].sort().map((account) => ({ kind: 'ServiceAccount', name: account, namespace })),
  );
  return [{ manifest, placement: 'grant' }];
}
