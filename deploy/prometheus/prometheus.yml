# The Prometheus of compose.yaml.
global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: engram
    authorization:
      credentials_file: /run/secrets/engram_read_key
    static_configs:
      - targets: ["engram:8080"]
