# The fields of PerconaPGUpgrade that a plan prints, as of operator 3.0.0. Installed only where the upstream CRD is not.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: perconapgupgrades.pgv2.percona.com
spec:
  group: pgv2.percona.com
  scope: Namespaced
  names: { kind: PerconaPGUpgrade, plural: perconapgupgrades }
  versions:
    - name: v2
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: &open { type: object, x-kubernetes-preserve-unknown-fields: true }
            spec:
              type: object
              required:
                - postgresClusterName
                - image
                - fromPostgresVersion
                - toPostgresVersion
                - toPostgresImage
                - toPgBouncerImage
                - toPgBackRestImage
              properties:
                postgresClusterName: { type: string }
                image: { type: string }
                fromPostgresVersion: { type: integer }
                toPostgresVersion: { type: integer }
                toPostgresImage: { type: string }
                toPgBouncerImage: { type: string }
                toPgBackRestImage: { type: string }
                imagePullSecrets: { type: array, items: *open }
                affinity: *open
                tolerations: { type: array, items: *open }
