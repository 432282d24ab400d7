apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: engram
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: engram
