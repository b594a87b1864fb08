# yaml-language-server: $schema=../schemas/documents.json
# GitLab's Cloud Native First architecture (beta), size Large: up to 500 requests a second.
# The figures are from https://docs.gitlab.com/administration/reference_architectures/cloud_native_first/
# It gives no volume sizes, so list this after a profile that does: [production, cloud-native-l].
apiVersion: k8s.bnerd.com/v1alpha1
kind: GitlabProfile
metadata:
  name: cloud-native-l
spec:
  defaults:
    components:
      # Two workers to a pod, which is the chart's default.
      webservice:
        min: 56
        max: 84
        resources:
          requests: { cpu: 2, memory: 3G }
          limits: { memory: 4G }
      sidekiq:
        min: 32
        max: 48
        resources:
          requests: { cpu: 900m, memory: 2G }
          limits: { memory: 4G }
    gitaly:
      shards: [default, storage1, storage2]
      resources:
        requests: { cpu: 31, memory: 126G }
        limits: { cpu: 31, memory: 126G }
    # The source sizes these as external services. They apply to managed ones, and are otherwise passed over.
    postgres:
      resources:
        requests: { cpu: 32, memory: 128G }
    redis:
      resources:
        requests: { cpu: 2, memory: 16G }
      cache:
        resources:
          requests: { cpu: 2, memory: 16G }
