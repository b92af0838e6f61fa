apiVersion: v1
kind: Namespace
metadata:
  name: corrag
  labels:
    pod-security.kubernetes.io/enforce: restricted
