apiVersion: k8s.bnerd.com/v1alpha1
kind: GitlabInstance
metadata:
  name: native
spec:
  domains: { gitlab: git.native.example.com, registry: registry.native.example.com }
  objectStorage:
    credentialsSecret: native-s3
    bucketPrefix: native
    endpoint: https://s3.example.com
    region: eu-central-1
  version: "18.2"
  secrets: { store: { name: vault } }
  postgres: { managed: true, operator: cloudnative-pg }
  redis: { managed: true }
  backup: { enabled: true }
