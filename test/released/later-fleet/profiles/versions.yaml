apiVersion: k8s.bnerd.com/v1alpha1
kind: GitlabVersionMap
metadata:
  name: default
spec:
  versions:
    "18.2.8": { chartVersion: "9.2.8" }
    "19.2.4": { chartVersion: "10.2.4" }
