# yaml-language-server: $schema=../schemas/documents.json
# GitLab's Cloud Native First architecture (beta), size Small: up to 100 requests a second.
# The figures are from https://docs.gitlab.com/administration/reference_architectures/cloud_native_first/
# It gives no volume sizes, so list this after a profile that does: [production, cloud-native-s].
apiVersion: k8s.bnerd.com/v1alpha1
kind: GitlabProfile
metadata:
  name: cloud-native-s
spec:
  defaults:
    components:
      # Two workers to a pod, which is the chart's default.
      webservice:
        min: 12
        max: 18
        resources:
          requests: { cpu: 2, memory: 3G }
          limits: { memory: 4G }
      sidekiq:
        min: 8
        max: 12
        resources:
          requests: { cpu: 900m, memory: 2G }
          limits: { memory: 4G }
    gitaly:
      shards: [default, storage1, storage2]
      resources:
        requests: { cpu: 7, memory: 30G }
        limits: { cpu: 7, memory: 30G }
    # The source sizes these as external services. They apply to managed ones, and are otherwise passed over.
    postgres:
      resources:
        requests: { cpu: 8, memory: 32G }
    redis:
      resources:
        requests: { cpu: 2, memory: 8G }
      cache:
        resources:
          requests: { cpu: 2, memory: 8G }
