# yaml-language-server: $schema=../schemas/documents.json
# GitLab's Cloud Native First architecture (beta), size Medium: up to 200 requests a second.
# The figures are from https://docs.gitlab.com/administration/reference_architectures/cloud_native_first/
# It gives no volume sizes, so list this after a profile that does: [production, cloud-native-m].
apiVersion: k8s.bnerd.com/v1alpha1
kind: GitlabProfile
metadata:
  name: cloud-native-m
spec:
  defaults:
    components:
      # Two workers to a pod, which is the chart's default.
      webservice:
        min: 28
        max: 42
        resources:
          requests: { cpu: 2, memory: 3G }
          limits: { memory: 4G }
      sidekiq:
        min: 16
        max: 24
        resources:
          requests: { cpu: 900m, memory: 2G }
          limits: { memory: 4G }
    gitaly:
      shards: [default, storage1, storage2]
      resources:
        requests: { cpu: 15, memory: 62G }
        limits: { cpu: 15, memory: 62G }
    # The source sizes these as external services. They apply to managed ones, and are otherwise passed over.
    postgres:
      resources:
        requests: { cpu: 16, memory: 64G }
    redis:
      resources:
        requests: { cpu: 2, memory: 8G }
      cache:
        resources:
          requests: { cpu: 2, memory: 8G }
