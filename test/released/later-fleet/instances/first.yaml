apiVersion: k8s.bnerd.com/v1alpha1
kind: GitlabInstance
metadata:
  name: first
spec:
  domains: { gitlab: git.first.example.com, registry: registry.first.example.com }
  objectStorage:
    credentialsSecret: first-s3
    bucketPrefix: first
    endpoint: https://s3.example.com
    region: eu-central-1
  version: "19.2"
  secrets: { provider: sops }
  images: { mirror: mirror.example.com/gitlab }
  postgres: { managed: true }
  redis: { managed: true }
  helm:
    values: { global: { appConfig: { agentPlanContent: { enabled: true } } } }
