global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files: ["*alerts.yml"]

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

scrape_configs:
  # A service's name resolves to all of its running replicas. One with none has no `up` series.
  - job_name: corrag
    dns_sd_configs:
      - names: [gateway, memory, cache, coordinator, retrieve, generate, refine, ingest]
        type: A
        port: 9100
        refresh_interval: 10s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service
