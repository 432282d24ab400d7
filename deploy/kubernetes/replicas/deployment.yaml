apiVersion: apps/v1
kind: Deployment
metadata:
  name: engram
spec:
  replicas: 3
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  template:
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: engram
      containers:
        - name: engram
          env:
            # Named, so that a secret without it stops the pod. Otherwise each
            # replica would keep a file of its own.
            - name: ENGRAM_STORE
              valueFrom:
                secretKeyRef: { name: engram, key: ENGRAM_STORE }
