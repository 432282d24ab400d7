# Three replicas that share a PostgreSQL of yours.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: engram
resources:
  - ../base
  - disruption-budget.yaml
patches:
  - path: deployment.yaml
secretGenerator:
  - name: engram
    envs: [secret.env] # ENGRAM_API_KEY, ENGRAM_READ_KEY and ENGRAM_STORE
