# yaml-language-server: $schema=../schemas/documents.json
apiVersion: k8s.bnerd.com/v1alpha1
kind: GitlabProfile
metadata:
  name: production
spec:
  defaults:
    # Sizes apply to managed backends, and are passed over for external ones.
    postgres:
      topology: ha
      nodes: 3
      pgbouncer: true
      storage: { size: 100Gi }
      resources:
        requests: { cpu: 2, memory: 8Gi }
    redis:
      topology: ha
      storage: { size: 10Gi }
      resources:
        requests: { cpu: 500m, memory: 2Gi }
    elasticsearch:
      nodes: 3
      storage: { size: 100Gi }
    gitaly:
      storage: { size: 200Gi }
    objectStorage:
      bucketPrefix: example-gitlab-{name}
    backup:
      schedule: "0 2 * * *"
      keep: 14
    ingress:
      className: nginx
      clusterIssuer: letsencrypt
    components:
      webservice:
        min: 3
        max: 12
        resources:
          requests: { cpu: 1, memory: 4Gi }
      sidekiq: { min: 2 }
    monitoring:
      enabled: true
      labels: { release: kube-prometheus-stack }
    placement:
      nodeSelector: { pool: gitlab }
      tolerations:
        - { key: pool, value: gitlab, effect: NoSchedule }
