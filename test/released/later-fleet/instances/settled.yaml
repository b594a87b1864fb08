apiVersion: k8s.bnerd.com/v1alpha1
kind: GitlabInstance
metadata:
  name: settled
spec:
  domains: { gitlab: git.settled.example.com, registry: registry.settled.example.com }
  objectStorage:
    credentialsSecret: settled-s3
    bucketPrefix: settled
    endpoint: https://s3.example.com
    region: eu-central-1
  version: "19.2"
  profile: second
  secrets: { provider: sops }
  postgres: { managed: true, operator: cloudnative-pg }
  redis: { managed: true }
  backup: { schedule: "0 3 * * *" }
