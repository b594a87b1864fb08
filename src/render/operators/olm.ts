import { OperatorGroup, Subscription } from '../../../imports/operators.coreos.com';
import { type Cluster, isOpenShift } from '../../model/clusters';
import { textAt } from '../../model/json';
import { manifestOf, type Resource } from '../../model/resource';
import type { Installation } from './catalog';

/** OLM installs nothing in a namespace with no group or with two. Without targets, a group spans the cluster. */
export const operatorGroup = (namespace: string, targetNamespaces?: string[]): Resource => ({
  manifest: manifestOf(OperatorGroup, {
    metadata: { name: 'gitlab-fleet', namespace },
    spec: { targetNamespaces },
  }),
  placement: targetNamespaces ? 'operator' : 'namespace',
  retained: true,
});

/** The objects by which OLM installs an operator, if the cluster uses OLM and its package is new enough. */
export function subscribe(
  cluster: Cluster,
  { operator, namespace, version }: Installation,
): Resource[] | undefined {
  const { name, olm, perNamespace } = operator;
  if (cluster.spec.operators !== 'olm' || !olm) return undefined;
  const { approval = 'Manual', channels, catalog, catalogNamespace } = cluster.spec.olm ?? {};
  const certified = isOpenShift(cluster) ? olm.certified : undefined;
  const usual = isOpenShift(cluster)
    ? {
        catalog: certified ? 'certified-operators' : 'community-operators',
        namespace: 'openshift-marketplace',
      }
    : { catalog: 'operatorhubio-catalog', namespace: 'olm' };
  const packageName = certified ?? olm.package;
  const manifest = manifestOf(Subscription, {
    metadata: { name: olm.subscription ?? packageName, namespace },
    spec: {
      name: packageName,
      channel: textAt(channels, name) ?? olm.channel ?? 'stable',
      source: catalog ?? usual.catalog,
      sourceNamespace: catalogNamespace ?? usual.namespace,
      startingCsv: `${packageName}.v${version}`,
      installPlanApproval: approval,
    },
  });
  return [
    ...(perNamespace ? [operatorGroup(namespace, [namespace])] : []),
    // Not `state`, which says UpgradePending for as long as a newer version awaits approval.
    { manifest, placement: 'operator', retained: true, readiness: { current: 'has(status.installedCSV)' } },
  ];
}
