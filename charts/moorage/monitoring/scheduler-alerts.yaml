# A Prometheus rule file. It expects the job `moorage`, for which the chart puts in its release's own.
groups:
  - name: moorage
    rules:
      - alert: MoorageNoLeader
        expr: max by (namespace, job) (moorage_leader{job="moorage"}) < 1 or absent(moorage_leader{job="moorage"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica decides, so nothing is placed or failed over.
      - alert: MoorageNotReady
        expr: moorage_ready{job="moorage"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A replica is not ready. The body of its /readyz says why.
      - alert: MoorageBacklog
        expr: moorage_queue_bindings{job="moorage",queue="active"} > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The bindings that await a turn are not draining.
      - alert: MoorageWritesRefused
        expr: rate(moorage_binding_writes_total{job="moorage",outcome=~"Forbidden|Invalid|TooLarge|ServerError"}[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: RBAC, a quota or a webhook refuses writes. See the bindings' Events.
      - alert: MooragePluginFaults
        expr: rate(moorage_plugin_faults_total{job="moorage"}[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A plugin or an extender keeps failing. See the log.
      - alert: MoorageBrakeOn
        expr: max by (namespace, job) (moorage_brake_on{job="moorage"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Most clusters are out, and failover is slowed. Check the collector and the hub's network first.
      - alert: MoorageInvalidCluster
        expr: max by (namespace, job) (moorage_invalid_clusters{job="moorage"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A Cluster cannot be read, and gets nothing new. See its Events.
      - alert: MoorageUnschedulable
        expr: max by (namespace, job) (moorage_queue_bindings{job="moorage",queue="unschedulable"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Some bindings cannot be placed. `moorage explain` says why.
      - alert: MoorageReportsStale
        expr: max by (namespace, job) (moorage_cluster_report_stale{job="moorage"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A collector has stopped. Its clusters get nothing new, and would not fail over.
      - alert: MoorageClusterNotReady
        expr: >-
          max by (namespace, job, cluster_name) (
          moorage_cluster_ready{job="moorage"} == 0 unless moorage_cluster_report_stale{job="moorage"} == 1)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Cluster {{ $labels.cluster_name }} is not Ready. Its condition says why.
      - alert: MoorageReplicasStuck
        expr: max by (namespace, job, cluster_name) (moorage_cluster_stuck_replicas{job="moorage"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: No node of {{ $labels.cluster_name }} takes some replicas, and they have not moved.
      - alert: MoorageMoveStalled
        expr: max by (namespace, job) (moorage_oldest_move_age_seconds{job="moorage"}) > 1800
        labels: {severity: warning}
        annotations:
          summary: A move has waited half an hour for its new replicas. The binding's Running condition says why.
      - alert: MoorageQueueWaiting
        expr: max by (namespace, job, queue) (moorage_quota_waiting_bindings{job="moorage"}) > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: Queue {{ $labels.queue }} has had waiting bindings for an hour.
