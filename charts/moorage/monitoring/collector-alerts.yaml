# A Prometheus rule file. It expects the job `moorage-collector`, for which the chart puts in its release's own.
groups:
  - name: moorage-collector
    rules:
      - alert: MoorageNoCollector
        expr: >-
          max by (namespace, job) (moorage_collector_leader{job="moorage-collector"}) < 1
          or absent(moorage_collector_leader{job="moorage-collector"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No collector writes, so a member that fails would go unnoticed.
      - alert: MoorageReportOld
        expr: max by (namespace, job, cluster_name) (moorage_collector_report_age_seconds{job="moorage-collector"}) > 300
        labels: {severity: warning}
        annotations:
          summary: The figures of {{ $labels.cluster_name }} have not been confirmed for five minutes. See the collector's log.
