apiVersion: apps/v1
kind: Deployment
metadata:
  name: engram
spec:
  replicas: 1
  # Only one process may hold the file, so the old pod goes first.
  strategy:
    type: Recreate
  template:
    spec:
      containers:
        - name: engram
          volumeMounts:
            - { name: data, mountPath: /data }
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: engram
