apiVersion: k8s.bnerd.com/v1alpha1
kind: GitlabInstance
metadata:
  name: second
spec:
  domains: { gitlab: git.second.example.com, registry: registry.second.example.com }
  objectStorage:
    credentialsSecret: second-s3
    bucketPrefix: second
    endpoint: https://s3.example.com
    region: eu-central-1
  version: "19.2"
  profile: second
  secrets: { store: { name: vault } }
  postgres: { managed: true }
  redis: { managed: true }
  backup: { schedule: "0 3 * * *", keep: 7 }
