import { k8s } from '../../backends/common/k8s';
import type { Instance } from '../../model/instance';
import { type Manifest, manifestOf, type Resource } from '../../model/resource';
import { binding, serviceAccount } from '../platform/rbac';
import { authoritiesSecret } from './trust';

/** What the Kubernetes executor's documentation lists for its default settings. */
const EXECUTOR = {
  events: ['list', 'watch'],
  pods: ['create', 'delete', 'get', 'list', 'watch'],
  'pods/attach': ['create', 'delete', 'get', 'patch'],
  'pods/exec': ['create', 'delete', 'get', 'patch'],
  'pods/log': ['get', 'list'],
  secrets: ['create', 'delete', 'get', 'update'],
  serviceaccounts: ['get'],
  services: ['create', 'get'],
};

/** A privileged pod, or one with the node's files, could read the Secrets of GitLab's pods on its node. */
const POD_SECURITY = { 'pod-security.kubernetes.io/enforce': 'baseline' };

export const runnerAccount = ({ spec }: Instance): string => `${spec.helm.releaseName}-gitlab-runner`;

export const jobAccount = ({ name }: Instance): string => `${name}-job`;

/** The cluster's root applies it, so an instance's layers need no right outside their namespace. */
export const ofJobs = (manifest: Manifest): Resource => ({
  manifest,
  placement: 'grant',
});

/** The jobs' namespace, an account with no rights for them, and the runner's rights there. */
export function jobsResources(instance: Instance, namespace: string): Resource[] {
  const { name, spec } = instance;
  const metadata = { name: `${name}-runner`, namespace };
  const rules = [
    ...Object.entries(EXECUTOR).map(([resource, verbs]) => ({ resources: [resource], verbs })),
    ...(spec.customCAs?.length
      ? [{ resources: ['secrets'], resourceNames: [authoritiesSecret(name)], verbs: ['patch'] }]
      : []),
  ].map((rule) => ({ apiGroups: [''], ...rule }));
  const home = manifestOf(k8s.KubeNamespace, { metadata: { name: namespace, labels: POD_SECURITY } });
  return [
    ...(spec.createNamespace ? [{ ...ofJobs(home), retained: true }] : []),
    ...[
      serviceAccount({ name: jobAccount(instance), namespace }),
      manifestOf(k8s.KubeRole, { metadata, rules }),
      binding(metadata, { kind: 'Role', name: metadata.name }, [
        { kind: 'ServiceAccount', name: runnerAccount(instance), namespace: instance.namespace },
      ]),
    ].map(ofJobs),
  ];
}
