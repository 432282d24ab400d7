# One node, with its SQLite store on a volume.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: engram
resources:
  - ../base
  - volume.yaml
patches:
  - path: deployment.yaml
secretGenerator:
  - name: engram
    envs: [secret.env] # ENGRAM_API_KEY and ENGRAM_READ_KEY
