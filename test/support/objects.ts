export const manifest = (apiVersion, kind, name, rest = {}) => ({
  apiVersion,
  kind,
  ...rest,
  metadata: { name, ...rest.metadata },
});

export const policy = (name = 'deny-all', rest = {}) =>
  manifest('networking.k8s.io/v1', 'NetworkPolicy', name, { spec: { podSelector: {} }, ...rest });

export const claim = (storage = '10Gi', rest = {}) =>
  manifest('v1', 'PersistentVolumeClaim', 'exports', {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } }, ...rest },
  });

export const bucket = (spec = {}) =>
  manifest('objectbucket.io/v1alpha1', 'ObjectBucketClaim', 'files', { spec });

export const externalSecret = (name) =>
  manifest('external-secrets.io/v1', 'ExternalSecret', 'mine', { spec: { target: { name } } });

/** The `spec` of an instance with one object, under the key `mine`. */
export const withObject = (object, entry = {}) => ({ objects: { mine: { manifest: object, ...entry } } });
