apiVersion: apps/v1
kind: Deployment
metadata:
  name: engram
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # Service links would add ENGRAM_* variables that are not settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: engram
          image: engram
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: ENGRAM_API_KEY
              valueFrom:
                secretKeyRef: { name: engram, key: ENGRAM_API_KEY }
            - name: ENGRAM_READ_KEY
              valueFrom:
                secretKeyRef: { name: engram, key: ENGRAM_READ_KEY }
          # The server takes its memory budget and its thread count from the limits.
          resources:
            requests: { cpu: 500m, memory: 2Gi }
            limits: { cpu: "2", memory: 2Gi }
          # Allows ten minutes for reading the store into RAM. Building indexes may take longer.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          # Not /readyz: a restart does not bring a database back.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          # Lets the Service forget the pod before it stops listening.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: tmp
          emptyDir: {}
