# yaml-language-server: $schema=../schemas/documents.json
apiVersion: k8s.bnerd.com/v1alpha1
kind: GitlabProfile
metadata:
  name: development
spec:
  defaults:
    postgres:
      storage: { size: 10Gi }
    redis:
      storage: { size: 2Gi }
    gitaly:
      storage: { size: 20Gi }
    objectStorage:
      bucketPrefix: example-gitlab-{name}
    ingress:
      className: nginx
      clusterIssuer: letsencrypt
