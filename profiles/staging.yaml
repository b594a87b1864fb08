# yaml-language-server: $schema=../schemas/documents.json
apiVersion: k8s.bnerd.com/v1alpha1
kind: GitlabProfile
metadata:
  name: staging
spec:
  defaults:
    postgres:
      topology: standalone
    redis:
      topology: standalone
    objectStorage:
      bucketPrefix: example-gitlab-{name}
    backup:
      schedule: "0 2 * * 0"
      keep: 4
    ingress:
      className: nginx
      clusterIssuer: letsencrypt
