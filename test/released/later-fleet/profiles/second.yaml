apiVersion: k8s.bnerd.com/v1alpha1
kind: GitlabProfile
metadata:
  name: second
spec:
  defaults:
    defaultsVersion: 2
