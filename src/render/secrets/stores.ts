import { k8s } from '../../backends/common/k8s';
import { SecretStore } from '../../../imports/external-secrets.io';
import type { Draft } from '../../model/draft';
import { expandPlaceholders, type Instance } from '../../model/instance';
import { manifestOf, type Resource } from '../../model/resource';

/** An External Secrets store, and how a Secret's name becomes its key there. */
export interface Store {
  readonly kind: string;
  readonly name: string;
  readonly keyPrefix: string;
}

/** Holds for every kind of External Secrets. */
export const IS_READY = { current: "status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')" };

export function namedStore(instance: Instance): Store | undefined {
  const { name, kind = 'ClusterSecretStore', keyPrefix = '' } = instance.spec.secrets.store ?? {};
  return name === undefined ? undefined : { kind, name, keyPrefix: expandPlaceholders(keyPrefix, instance) };
}

/** Reads a Secret whole: stores differ in what a dot in a single key, as in `bucket.lfs`, means. */
export const readFrom = ({ kind, name, keyPrefix }: Store, secret: string) => ({
  refreshInterval: '1h',
  secretStoreRef: { kind, name },
  dataFrom: [{ extract: { key: `${keyPrefix}${secret}` } }],
});

/** A store that can read the named Secrets of the instance's namespace, and nothing else. */
export function sameNamespaceStore(draft: Draft, secrets: string[]): { store: Store; resources: Resource[] } {
  const metadata = draft.metadata(`${draft.instance.name}-secret-reader`);
  const { name, namespace } = metadata;
  const store = { kind: 'SecretStore', name, keyPrefix: '' };
  // A Role with no resourceNames would read every Secret.
  if (secrets.length === 0) return { store, resources: [] };

  const manifests = [
    manifestOf(k8s.KubeServiceAccount, { metadata, automountServiceAccountToken: false }),
    manifestOf(k8s.KubeRole, {
      metadata,
      rules: [{ apiGroups: [''], resources: ['secrets'], verbs: ['get'], resourceNames: secrets }],
    }),
    manifestOf(k8s.KubeRoleBinding, {
      metadata,
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name },
      subjects: [{ kind: 'ServiceAccount', name, namespace }],
    }),
    manifestOf(SecretStore, {
      metadata,
      spec: {
        provider: {
          kubernetes: {
            remoteNamespace: namespace,
            server: { caProvider: { type: 'ConfigMap', name: 'kube-root-ca.crt', key: 'ca.crt' } },
            auth: { serviceAccount: { name } },
          },
        },
      },
    }),
  ];
  return { store, resources: manifests.map((manifest) => ({ manifest, placement: 'secrets' })) };
}
