# For each alert: the values of its series, one a minute in promtool's notation, and the labels that it fires with.
# `fires` must be silent a minute before `at`, and firing then. Each of `quiet` must never fire.
MoorageNoLeader:
  at: 2
  fires: {'moorage_leader{pod="a"}': "0x90", 'moorage_leader{pod="b"}': "0x90"}
  quiet:
    a leader and a standby: {'moorage_leader{pod="a"}': 1x90, 'moorage_leader{pod="b"}': "0x90"}
    a takeover: {'moorage_leader{pod="a"}': 1x5 stale, 'moorage_leader{pod="b"}': 0x6 1x90}
MoorageNotReady:
  at: 5
  labels: {pod: b}
  fires: {'moorage_ready{pod="a"}': 1x90, 'moorage_ready{pod="b"}': "0x90"}
  quiet:
    a start: {'moorage_ready{pod="a"}': 0x2 1x90}
MoorageBacklog:
  at: 10
  labels: {queue: active}
  fires: {'moorage_queue_bindings{queue="active"}': 7x90}
  quiet:
    it drains: {'moorage_queue_bindings{queue="active"}': 900-100x9 0x90}
    settled bindings: {'moorage_queue_bindings{queue="settled"}': 7x90}
MoorageWritesRefused:
  at: 11
  labels: {outcome: Forbidden}
  fires: {'moorage_binding_writes_total{outcome="Forbidden"}': 0+6x90}
  quiet:
    conflicts: {'moorage_binding_writes_total{outcome="Conflict"}': 0+6x90}
    one refusal: {'moorage_binding_writes_total{outcome="Forbidden"}': 0 1x90}
MooragePluginFaults:
  at: 11
  fires: {'moorage_plugin_faults_total{}': 0+6x90}
  quiet:
    one fault: {'moorage_plugin_faults_total{}': 0 1x90}
MoorageBrakeOn:
  at: 2
  fires: {'moorage_brake_on{pod="a"}': 1x90, 'moorage_brake_on{pod="b"}': 1x90}
  quiet:
    a moment: {'moorage_brake_on{}': 0 1 0x90}
MoorageInvalidCluster:
  at: 10
  fires: {'moorage_invalid_clusters{pod="a"}': 1x90, 'moorage_invalid_clusters{pod="b"}': 1x90}
  quiet:
    it is mended: {'moorage_invalid_clusters{}': 1x5 0x90}
MoorageUnschedulable:
  at: 30
  fires: {'moorage_queue_bindings{queue="unschedulable"}': 2x90}
  quiet:
    room is found: {'moorage_queue_bindings{queue="unschedulable"}': 2x20 0x90}
MoorageReportsStale:
  at: 2
  fires:
    moorage_cluster_report_stale{cluster_name="alder"}: 1x90
    moorage_cluster_report_stale{cluster_name="birch"}: 1x90
  quiet:
    the collector restarts: {'moorage_cluster_report_stale{cluster_name="alder"}': 0 1 0x90}
MoorageClusterNotReady:
  at: 5
  labels: {cluster_name: alder}
  fires:
    moorage_cluster_ready{cluster_name="alder"}: "0x90"
    moorage_cluster_report_stale{cluster_name="alder"}: "0x90"
    moorage_cluster_ready{cluster_name="birch"}: 1x90
  quiet:
    only its collector is down:
      moorage_cluster_ready{cluster_name="alder"}: "0x90"
      moorage_cluster_report_stale{cluster_name="alder"}: 1x90
    it is deleted: {'moorage_cluster_ready{cluster_name="alder"}': 0x2 stale}
MoorageReplicasStuck:
  at: 15
  labels: {cluster_name: alder}
  fires: # Across a change of leader.
    moorage_cluster_stuck_replicas{cluster_name="alder",pod="a"}: 3x7 stale
    moorage_cluster_stuck_replicas{cluster_name="alder",pod="b"}: _x8 3x90
  quiet:
    a pool grows: {'moorage_cluster_stuck_replicas{cluster_name="alder"}': 3x11 0x90}
MoorageMoveStalled:
  at: 31
  fires: {'moorage_oldest_move_age_seconds{}': 0+60x90}
  quiet:
    one move after another: {'moorage_oldest_move_age_seconds{}': 0+60x25 0+60x25 0+60x25}
MoorageQueueWaiting:
  at: 60
  labels: {queue: research}
  fires: {'moorage_quota_waiting_bindings{queue="research"}': 4x90, 'moorage_quota_waiting_bindings{queue="shop"}': "0x90"}
  quiet:
    they are placed: {'moorage_quota_waiting_bindings{queue="research"}': 4x40 0x90}
MoorageNoCollector:
  at: 8
  fires: {'moorage_collector_leader{}': 1x5 stale}
  quiet:
    a leader and a standby: {'moorage_collector_leader{pod="a"}': 1x90, 'moorage_collector_leader{pod="b"}': "0x90"}
MoorageReportOld:
  at: 6
  labels: {cluster_name: alder}
  fires: {'moorage_collector_report_age_seconds{cluster_name="alder"}': 0+60x90}
  quiet:
    a large member is listed: {'moorage_collector_report_age_seconds{cluster_name="alder"}': 0 60 120 5x90}
