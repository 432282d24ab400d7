apiVersion: v1
kind: Namespace
metadata:
  name: engram
  labels:
    pod-security.kubernetes.io/enforce: restricted
