apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: engram
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
