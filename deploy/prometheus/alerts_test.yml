# promtool test rules alerts_test.yml
# Each test has a series that must fire and one that must not.
rule_files:
  - alerts.yml

tests:
  - name: a target that stays down, but not one that restarts
    interval: 1m
    input_series:
      - { series: 'up{job="engram", instance="a"}', values: "1 0x5" }
      - { series: 'up{job="engram", instance="b"}', values: "1 1 1 0 0 1" }
    alert_rule_test:
      - alertname: EngramDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical, job: engram, instance: a }
            exp_annotations: { summary: Prometheus cannot scrape Engram. }

  - name: no target at all
    interval: 1m
    input_series:
      - { series: 'up{job="other", instance="a"}', values: "1x5" }
    alert_rule_test:
      - alertname: EngramDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, job: engram }
            exp_annotations: { summary: Prometheus cannot scrape Engram. }

  - name: a new store error, even before the first scrape, but not an old one
    interval: 1m
    input_series:
      - { series: 'engram_store_errors_total{instance="a", operation="write"}', values: "0x8 1 1" }
      - { series: 'engram_store_errors_total{instance="b", operation="write"}', values: "0 3x9" }
      - { series: 'engram_store_errors_total{instance="c", operation="write"}', values: "_x8 1 1 1" }
      - { series: 'engram_store_errors_total{instance="d", operation="write"}', values: "_x8 0 0 0" }
    alert_rule_test:
      - alertname: EngramStoreFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations: { summary: a cannot read or write its store. }
          - exp_labels: { severity: critical, instance: c }
            exp_annotations: { summary: c cannot read or write its store. }

  - name: failures and refusals of the API, but not callers' mistakes or probes
    interval: 1m
    input_series:
      - { series: 'engram_http_requests_total{instance="a", route="/v1/networks", code="200"}', values: "0+70x15" }
      - { series: 'engram_http_requests_total{instance="a", route="/v1/networks", code="500"}', values: "0+10x15" }
      - { series: 'engram_http_requests_total{instance="a", route="/v1/networks", code="429"}', values: "0+20x15" }
      - { series: 'engram_http_requests_total{instance="b", route="/v1/networks", code="400"}', values: "0+50x15" }
      - { series: 'engram_http_requests_total{instance="b", route="/readyz", code="503"}', values: "0+50x15" }
    alert_rule_test:
      - alertname: EngramServerErrors
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations: { summary: a fails 10% of its requests. }
      - alertname: EngramTurningAway
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: a turns away 20% of its requests. }

  - name: slow single recalls, but not slow batches
    interval: 1m
    input_series:
      - { series: 'engram_recall_duration_seconds_bucket{network="a", model="dense", operation="single", le="0.25"}', values: "0+90x20" }
      - { series: 'engram_recall_duration_seconds_bucket{network="a", model="dense", operation="single", le="1"}', values: "0+100x20" }
      - { series: 'engram_recall_duration_seconds_bucket{network="a", model="dense", operation="single", le="+Inf"}', values: "0+100x20" }
      - { series: 'engram_recall_duration_seconds_bucket{network="b", model="dense", operation="batch", le="0.25"}', values: "0x20" }
      - { series: 'engram_recall_duration_seconds_bucket{network="b", model="dense", operation="batch", le="1"}', values: "0+100x20" }
      - { series: 'engram_recall_duration_seconds_bucket{network="b", model="dense", operation="batch", le="+Inf"}', values: "0+100x20" }
    alert_rule_test:
      - alertname: EngramRecallSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, network: a, model: dense }
            exp_annotations: { summary: One recall in a hundred on a takes over 250 ms. }

  - name: an overloaded classic net, but not a blocklist that seldom matches
    interval: 1m
    input_series:
      - { series: 'engram_recalls_total{network="a", model="hopfield", outcome="matched"}', values: "0+75x40" }
      - { series: 'engram_recalls_total{network="a", model="hopfield", outcome="spurious"}', values: "0+25x40" }
      - { series: 'engram_recalls_total{network="b", model="three_layer", outcome="no_match"}', values: "0+100x40" }
    alert_rule_test:
      - alertname: EngramNotConverging
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning, network: a, model: hopfield }
            exp_annotations: { summary: hopfield misses the nearest code in 25% of recalls on a. }

  - name: a nearly full budget, but not a half-full one
    interval: 1m
    input_series:
      - { series: 'engram_memory_used_bytes{instance="a"}', values: "900x15" }
      - { series: 'engram_memory_budget_bytes{instance="a"}', values: "1000x15" }
      - { series: 'engram_memory_used_bytes{instance="b"}', values: "500x15" }
      - { series: 'engram_memory_budget_bytes{instance="b"}', values: "1000x15" }
    alert_rule_test:
      - alertname: EngramMemoryNearlyFull
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: a has used 90% of its memory budget. }

  - name: a replica that falls ever further behind, but not one that catches up
    interval: 1m
    input_series:
      - { series: 'engram_replica_lag_seconds{instance="a"}', values: "0+60x5" }
      - { series: 'engram_replica_lag_seconds{instance="b"}', values: "0 0 0 40 40 0" }
    alert_rule_test:
      - alertname: EngramReplicaBehind
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: a is 4m 0s behind the log. }
