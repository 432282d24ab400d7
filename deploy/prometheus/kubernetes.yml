# What a Prometheus in the cluster needs to scrape each pod of ../kubernetes.
rule_files:
  - alerts.yml

scrape_configs:
  - job_name: engram
    authorization:
      credentials_file: /run/secrets/engram_read_key
    kubernetes_sd_configs:
      - role: pod
        # Any pod that matches is sent the key, so look in Engram's namespace only.
        namespaces:
          names: [engram]
        selectors:
          - role: pod
            label: app.kubernetes.io/name=engram
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_name]
        target_label: instance
