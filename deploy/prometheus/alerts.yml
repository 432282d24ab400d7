# docs/operations.md says what to do about each alert.
groups:
  - name: engram
    rules:
      - alert: EngramDown
        expr: up{job="engram"} == 0 or absent(up{job="engram"})
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Prometheus cannot scrape Engram.

      - alert: EngramStoreFailing
        # The second half finds a failure that came before the first scrape.
        expr: |
          sum by (instance) (increase(engram_store_errors_total[5m])) > 0
            or sum by (instance) (engram_store_errors_total unless last_over_time(engram_store_errors_total[1h] offset 5m)) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot read or write its store."

      - alert: EngramServerErrors
        expr: |
          sum by (instance) (rate(engram_http_requests_total{route=~"/v1/.*", code="500"}[5m]))
            / sum by (instance) (rate(engram_http_requests_total{route=~"/v1/.*"}[5m])) > 0.01
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} fails {{ $value | humanizePercentage }} of its requests."

      - alert: EngramTurningAway
        expr: |
          sum by (instance) (rate(engram_http_requests_total{route=~"/v1/.*", code=~"429|503"}[5m]))
            / sum by (instance) (rate(engram_http_requests_total{route=~"/v1/.*"}[5m])) > 0.05
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} turns away {{ $value | humanizePercentage }} of its requests."

      - alert: EngramRecallSlow
        expr: |
          histogram_quantile(0.99,
            sum by (network, model, le) (rate(engram_recall_duration_seconds_bucket{operation="single"}[5m]))
          ) > 0.25
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "One recall in a hundred on {{ $labels.network }} takes over 250 ms."

      - alert: EngramNotConverging
        expr: |
          sum by (network, model) (rate(engram_recalls_total{outcome=~"other_code|inverted|spurious|oscillating|max_iterations"}[15m]))
            / sum by (network, model) (rate(engram_recalls_total[15m])) > 0.1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.model }} misses the nearest code in {{ $value | humanizePercentage }} of recalls on {{ $labels.network }}."

      - alert: EngramMemoryNearlyFull
        expr: engram_memory_used_bytes / (engram_memory_budget_bytes > 0) > 0.85
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has used {{ $value | humanizePercentage }} of its memory budget."

      - alert: EngramReplicaBehind
        expr: engram_replica_lag_seconds > 30
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is {{ $value | humanizeDuration }} behind the log."
