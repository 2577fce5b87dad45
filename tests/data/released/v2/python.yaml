modules:
  moorage:
    main: {call: '(*, plugins=, argv=)'}
  moorage.controller.cli:
    main: {call: (argv=)}
  moorage.controller.crds: {}
  moorage.controller.local:
    ControlPlane: {call: '(programs=, api_server_flags=)'}
  moorage.plugins.presets:
    PRESETS: {}
  moorage.framework:
    Binding:
      members: {key: attribute, kind: attribute, namespace: attribute, name: attribute, uid: attribute, generation: attribute,
        created: attribute, deleting: attribute, labels: attribute, annotations: attribute, spec: attribute, scheduling: attribute,
        scheduler_name: attribute, priority: attribute, replicas: attribute, requests: attribute, placement: attribute, previous: attribute,
        strategy: attribute, is_workload: attribute, is_set: attribute, has_replicas: attribute, is_scaled_to_zero: attribute,
        units: (replicas), unplaced: (targets), record: attribute, reports: attribute, running: attribute, finished: attribute,
        is_over: attribute, problem: attribute, asks_the_same: (other)}
    Record:
      bases: [tuple]
      members: {reason: attribute, message: attribute, scheduled: attribute, transition_at: attribute, term: attribute, generation: attribute,
        observed_generation: attribute, scheduled_at: attribute, applied_placement: attribute, requests: attribute, notes: attribute,
        nomination: attribute, move: attribute, runs: attribute, _replace: (**kwds)}
    Move:
      bases: [tuple]
      members: {reason: attribute, leaving: attribute, replicas: attribute, not_before: attribute}
    Leaving:
      bases: [tuple]
      members: {replicas: attribute, since: attribute}
    MemberReport:
      bases: [tuple]
      members: {healthy: attribute, ready_replicas: attribute, pods: attribute, nodes: attribute, finished: attribute, failed: attribute,
        applied: attribute, unschedulable: attribute, cause: attribute, updating: attribute, is_failing: attribute, _replace: (**kwds)}
    Running:
      bases: [tuple]
      members: {holds: attribute, reason: attribute, message: attribute, since: attribute}
    End:
      bases: [tuple]
      members: {replicas: attribute, failed: attribute}
    Cluster:
      members: {name: attribute, uid: attribute, labels: attribute, annotations: attribute, deleting: attribute, spec: attribute,
        provider: attribute, region: attribute, zones: attribute, taints: attribute, ready: attribute, ready_since: attribute,
        stale: attribute, reports_workloads: attribute, reports_lost_at: attribute, apis: attribute, usage: attribute, allocatable: attribute,
        max_allocatable: attribute, max_placed: attribute, used: attribute, unused: attribute, out_of_service: attribute,
        tainted: attribute, pods: attribute, grades: attribute, node_count: attribute, node_source: attribute, node_digest: attribute,
        taints_first_seen: attribute}
    NodeGrade:
      members: {count: attribute, free: attribute, below: attribute}
    Strategy:
      members: {DUPLICATED: Duplicated, STATIC_WEIGHT: StaticWeight, DYNAMIC_WEIGHT: DynamicWeight, AGGREGATED: Aggregated}
    Usage:
      bases: [str]
      members: {DECLARED: Declared, REPORTED: Reported}
    Resources: {}
    Targets: {}
    Nomination:
      call: (clusters, expires, victims=)
      members: {clusters: attribute, expires: attribute, victims: attribute}
    Victim:
      call: (key, uid, keep)
      members: {key: attribute, uid: attribute, keep: attribute}
    QueuedBinding:
      call: (binding, arrival)
      members: {binding: attribute, arrival: attribute}
    ClusterEvent:
      members: {NONE: 0, ADDED: 1, REMOVED: 2, LABELS_CHANGED: 4, SPEC_CHANGED: 8, APIS_CHANGED: 16, READY_CHANGED: 32, CAPACITY_CHANGED: 64,
        ROOM_FREED: 128, BINDING_CHANGED: 256, BINDING_REMOVED: 512, QUEUES_CHANGED: 1024, ALL: 2047}
    Event:
      call: (kind, cluster=, binding=, old_binding=)
      members: {kind: attribute, cluster: attribute, binding: attribute, old_binding: attribute}
    parse_placement: {call: (text)}
    api: {}
    Code:
      members: {SUCCESS: Success, UNSCHEDULABLE: Unschedulable, UNRESOLVABLE: Unresolvable, ERROR: Error, WAIT: Wait, SKIP: Skip}
    Result:
      call: (code=, reasons=, error=, timeout=)
      members: {code: attribute, reasons: attribute, error: attribute, timeout: attribute, message: attribute, is_success: attribute,
        success: (), unschedulable: (*reasons), unresolvable: (*reasons), wait: '(*reasons, timeout=)', skip: (), from_exception: (error),
        as_exception: ()}
    PluginToResult:
      bases: [dict]
      members: {merge: ()}
    Verdicts:
      call: (codes, results)
      members: {codes: attribute, results: attribute, refusing: (*refusals), passes: ()}
    Reason:
      bases: [str]
      members: {SUCCESS: Success, NO_CLUSTER_FIT: NoClusterFit, UNSCHEDULABLE: Unschedulable, SCHEDULER_ERROR: SchedulerError,
        INVALID_SPEC: InvalidSpec, WAITING: Waiting, PARTIALLY_SCHEDULED: PartiallyScheduled, PREEMPTED: Preempted, QUOTA_EXCEEDED: QuotaExceeded}
    PlacementError:
      call: (message, reason)
      bases: [Exception]
      members: {reason: attribute, plugin: attribute}
    UnschedulableError:
      call: (message)
      bases: [PlacementError, Exception]
    FitError:
      call: (num_all_clusters, diagnosis)
      bases: [PlacementError, Exception]
      members: {num_all_clusters: attribute, diagnosis: attribute}
    Diagnosis:
      call: (cluster_to_result_map=)
      members: {cluster_to_result_map: attribute, count_reasons: ()}
    ClusterToResultMap:
      call: (results=)
      bases: [Mapping]
      members: {count_reasons: ()}
    WriteRefused:
      call: (message, reason=, *, for_good=)
      bases: [Exception]
      members: {reason: attribute, for_good: attribute}
    WriteConflict:
      bases: [Exception]
    ConfigError:
      bases: [ValueError, Exception]
    CycleState:
      call: ()
      bases: [dict]
      members: {plan: attribute, affinity: attribute, overflow: attribute, feasible: attribute, notes: attribute, wants_more: attribute,
        failure: attribute, clone: (), retry_on: (events), retry_at: (time), retry_on_room: '(rows, missing)', wakeup: attribute,
        narrowed: attribute, room_sources: attribute}
    Wakeup:
      members: {events: attribute, at: attribute, room_rows: attribute, room_missing: attribute}
    Plan:
      members: {due: attribute, fresh: attribute, redistribute: attribute, terms: attribute, allow_partial: attribute, ceiling: attribute,
        list_empty_clusters: attribute, withdraw_on_no_fit: attribute, zero_always_fits: attribute, forget_deleted_clusters: attribute,
        forget_term: attribute, keep_ledger: attribute, keep_message: attribute, spare_finished: attribute, targets: attribute,
        decide_as: attribute, replicas_for: (binding)}
    Fleet:
      call: (clusters=)
      members: {clusters: attribute, names: attribute, rows: attribute, get: (name), column: '(key, value_of, dtype=)', where: '(key,
          test)', categories: '(key, value_of)', label: (key), field: (key), named: (names), spread_out: (amounts), free: (resource),
        free_on: '(cluster, resource)', spare: (resource), spare_on: '(cluster, resource)', left_of_cap: '(cluster, resource)'}
    Categories:
      members: {array: attribute, values: attribute, where: (test), among: (values), containing: (items), map: (number_for)}
    Ints: {}
    Mask: {}
    UNLIMITED: {value: 2147483647}
    matching: {call: '(fleet, affinity)'}
    mismatches: {call: '(affinity, cluster)'}
    affinity_problems: {call: (affinity)}
    Candidates:
      members: {fleet: attribute, rows: attribute, names: attribute, placed: attribute, previous: attribute, room: attribute,
        capacity: attribute, tiers: attribute, scores: attribute, least: attribute, most: attribute, take: (which), bounded: '(least,
          most)', targets: (replicas)}
    MIN_CLUSTER_SCORE: {value: 0}
    MAX_CLUSTER_SCORE: {value: 100}
    ClusterScore:
      call: (name, score)
      members: {name: attribute, score: attribute}
    ClusterScoreList:
      members: {values: attribute, candidates: attribute, rescale: ()}
    PluginToClusterScores:
      bases: [dict]
    ScoreExtensions:
      members: {normalize_score: '(state, binding, scores)'}
    Handle:
      members: {fleet: attribute, ledger: attribute, bindings: attribute, queues: attribute, waiting: attribute, budget: attribute,
        dry_run: attribute, now: (), cluster_info: (name), index: (values_of), tally: (group_of), plugins_for: (binding),
        earmark: '(binding, room)', wake: '(keys, *, unhurried=)', trial: '(state, binding)', shrink: '(victim, reason, message)',
        store_decision: async (binding), report_status: '(kind, name, status)'}
    LedgerView:
      members: {placed: (key), bindings_on: (cluster), held: (cluster), awaited: (key), being_emptied: (), nominees: (), nomination: (key),
        noted: (note), moving: (reason), unshrunk: '(nominee, nomination)', shrunk_for: (victim), in_trial: attribute, nodes: attribute}
    NodeView:
      members: {room: '(binding, among, ignored=, *, emptied=, check=)', describe: '(binding, cluster, ignored=)', selects_none: '(binding,
          cluster)', may_share: '(binding, other, cluster)', compete: '(binding, other, cluster)'}
    Budget:
      members: {on_snapshot: attribute, seconds_left: attribute, spent: attribute, check: (), run: 'async (work, allowance=)'}
    ClusterInfo:
      call: (cluster, bindings, free)
      bases: [tuple]
      members: {cluster: attribute, bindings: attribute, free: attribute}
    WaitingBinding:
      members: {binding: attribute, targets: attribute, allow: (plugin), reject: '(plugin, message)'}
    BindingIndex:
      members: {counts: (first)}
    Tally:
      members: {placed: (group), claimed: (group), claimed_by: (key), on_release: (listener)}
    Trial:
      members: {place: '(other, targets)', release: (other), retry: 'async (*, terms=)', decide: 'async (other, state=, *,
          preempt=)'}
    TrialResult:
      call: (targets, error, state, nomination=, resolvable=)
      bases: [tuple]
      members: {targets: attribute, error: attribute, state: attribute, nomination: attribute, resolvable: attribute}
    PluginArgs:
      bases: [BaseModel]
    Profile:
      call: (*, scheduler_name=, registry=, points=, weights=, args=, percentage_to_score=)
      members: {scheduler_name: attribute, registry: attribute, points: attribute, weights: attribute, args: attribute, percentage_to_score: attribute,
        with_plugin: '(plugin, *, weight=, args=)', without_plugin: (name), with_args: '(name, args)'}
    Framework:
      call: (profile, handle)
      members: {profile: attribute, plugins: attribute, run_filter_plugins: 'async (state, binding, fleet, *, exhaustive=)',
        run_score_plugins: 'async (state, binding, candidates)'}
  moorage.framework.testing:
    cluster_object: {call: '(name=, *, labels=, annotations=, status=, **spec)'}
    binding_object: {call: '(name=, *, namespace=, labels=, annotations=, requests=, previous=, status=, **spec)'}
    a_cluster: {call: '(name=, **fields)'}
    a_binding: {call: '(name=, **fields)'}
    placement_of: {call: (obj)}
    Bench:
      call: (plugin, *objects, args=, now=)
      members: {plugin: attribute, state: attribute, filter: (binding), room: (binding), score: (binding)}
    Simulation:
      call: (profiles, now=, **options)
      members: {apply: (*objects), edit: '(kind, key, patch)', delete: '(kind, key)', settle: 'async (*, skip_waits=, on_step=,
          on_write=)', advance: async (seconds), restart: (), bindings: attribute, placement: (key=), condition: (key=), plugin: '(name,
          scheduler_name=)', faults: attribute}
  moorage.framework.api:
    parse: {call: '(model, data, path=)'}
    dump: {call: (obj)}
    InvalidObject:
      call: (location, problem)
      bases: [ValueError, Exception]
      members: {location: attribute, field: attribute, problem: attribute}
    format_location: {call: (location)}
    format_time: {call: (epoch)}
    Quantity: {}
    ResourceList: {}
    parse_quantity: {call: (value)}
    count: {call: '(resource, nanos)'}
    format_count: {call: '(resource, counted)'}
    MAX_COUNT: {value: 4611686018427387904}
    KINDS: {}
    Kind: {}
    APIEnablement:
      fields: [group_version, resources]
    APIResource:
      fields: [name, kind]
    AffinityTerm:
      bases: [ClusterAffinity]
      fields: [label_selector, field_selector, cluster_names, exclude, affinity_name, overflow_affinities]
    AggregatedStatusItem:
      fields: [cluster_name, applied, applied_message, health, status]
    AllocatableModeling:
      fields: [grade, count]
    ApplicationFailover:
      fields: [decision_conditions, purge_mode, grace_period_seconds, state_preservation]
    AppliedPlacement:
      fields: [placement, requests, promises, notes, move]
    BindingSnapshot:
      fields: [name, namespace, clusters]
    BindingSpec:
      fields: [resource, replicas, initial_replicas, replica_requirements, components, placement, scheduling, scheduler_name,
        schedule_priority, reschedule_triggered_at, suspension, clusters, graceful_eviction_tasks, workload_affinity_groups,
        failover, required_by, propagate_deps, conflict_resolution, preserve_resources_on_deletion]
    BindingStatus:
      fields: [clusters, leaving, conditions, ready, observed_generation, replicas, selector, scheduler_observed_generation,
        scheduler_observing_affinity_name, last_scheduled_time, aggregated_status, applied_placement, nominated, decision]
    Cluster:
      bases: [KubernetesObject]
      fields: [api_version, kind, metadata, spec, status]
    ClusterAffinity:
      fields: [label_selector, field_selector, cluster_names, exclude]
    ClusterFailover:
      fields: [purge_mode, state_preservation]
    ClusterResourceBinding:
      bases: [ResourceBinding, KubernetesObject]
      fields: [api_version, kind, metadata, spec, status]
    ClusterSpec:
      fields: [provider, region, zone, zones, taints, capacity, node_pools, resource_models, sync_mode, id, api_endpoint,
        secret_ref, impersonator_secret_ref, insecure_skip_tls_verification, proxy_url, proxy_header]
    ClusterStatus:
      fields: [conditions, kubernetes_version, api_enablements, node_summary, node_room, pod_summary, resource_summary, remedy_actions,
        taints_first_seen]
    Component:
      fields: [name, replicas, replica_requirements]
    ComponentRequirements:
      fields: [resource_request, node_claim, priority_class_name]
    Condition:
      fields: [type, status, reason, message, observed_generation, last_transition_time]
    Decision:
      fields: [summary, unplaced_replicas, scores, rejections, notes, move]
    DecisionConditions:
      fields: [toleration_seconds]
    DecisionScore:
      fields: [cluster, total, room, plugins]
    Dependency:
      fields: [name, same_cluster, max_network_cost]
    Failover:
      fields: [application, cluster]
    FieldSelector:
      fields: [match_expressions]
    Gang:
      fields: [name, min_members, timeout_seconds]
    GracefulEvictionTask:
      fields: [from_cluster, producer, reason, message, replicas, purge_mode, grace_period_seconds, suppress_deletion, creation_timestamp,
        clusters_before_failover, preserved_label_state]
    KubernetesObject:
      fields: [api_version, kind, metadata]
    LabelSelector:
      fields: [match_labels, match_expressions]
    NodeClaim:
      fields: [hard_node_affinity, node_selector, tolerations]
    NodeGroup:
      fields: [labels, listed_labels, unknown_labels, taints, allocatable, nodes]
    NodePool:
      fields: [name, count, max_count, allocatable, labels, taints]
    NodeRoom:
      fields: [resources, allocatable, used, labels, unknown_labels, label_list, groups]
    NodeSelector:
      fields: [node_selector_terms]
    NodeSelectorTerm:
      fields: [match_expressions, match_fields]
    NodeSummary:
      fields: [total_num, ready_num]
    NodeTaint:
      fields: [key, value, effect]
    Nomination:
      fields: [clusters, expires, victims]
    Leaving:
      fields: [name, replicas, since]
    Move:
      fields: [reason, replicas, not_before]
    ObjectMeta:
      fields: [name, namespace, uid, generation, resource_version, labels, annotations, creation_timestamp, deletion_timestamp]
    ObjectReference:
      fields: [api_version, kind, name, namespace, uid, resource_version]
    OverflowAffinity:
      bases: [ClusterAffinity]
      fields: [label_selector, field_selector, cluster_names, exclude, affinity_name]
    Placement:
      fields: [cluster_affinity, cluster_affinities, cluster_tolerations, spread_constraints, replica_scheduling, workload_affinity]
    PodSummary:
      fields: [terminating, nominated]
    PolicySelector:
      bases: [LabelSelector]
      fields: [match_labels, match_expressions, label_selector, kind, name]
    PreferredCluster:
      fields: [weight, affinity]
    Promise:
      fields: [cluster, replicas, since, used]
    Queue:
      bases: [KubernetesObject]
      fields: [api_version, kind, metadata, spec, status]
    QueueSpec:
      fields: [guaranteed, max, namespaces, max_priority]
    QueueStatus:
      fields: [used, pending, scheduled]
    Rejection:
      fields: [plugin, reason, count, clusters, detail]
    ReplicaRequirements:
      bases: [ComponentRequirements]
      fields: [resource_request, node_claim, priority_class_name, namespace]
    ReplicaScheduling:
      fields: [replica_scheduling_type, replica_division_preference, weight_preference]
    ReportedNode:
      fields: [name, count, labels, free, steps, more]
    Requirement:
      fields: [key, operator, values]
    ResourceBinding:
      bases: [KubernetesObject]
      fields: [api_version, kind, metadata, spec, status]
    ResourceModel:
      fields: [grade, ranges]
    ResourceModelRange:
      fields: [name, min, max]
    ResourceSummary:
      fields: [allocatable, allocated, allocating, allocatable_modelings]
    SchedulePriority:
      fields: [priority]
    Scheduling:
      fields: [preferred_clusters, min_replicas_per_cluster, max_replicas_per_cluster, allow_partial, soft_spread, fail_back_after_seconds,
        move, overlap_seconds, preemption_policy, hold_room_after_seconds, min_available, queue, gang, depends_on]
    SchedulingPolicy:
      bases: [KubernetesObject]
      fields: [api_version, kind, metadata, spec]
    SchedulingPolicySpec:
      fields: [selector, scheduling]
    SecretReference:
      fields: [namespace, name]
    SpreadConstraint:
      fields: [spread_by_field, spread_by_label, min_groups, max_groups]
    StatePreservation:
      fields: [rules]
    StatePreservationRule:
      fields: [alias_label_name, json_path]
    StaticWeight:
      fields: [target_cluster, weight]
    SuspendClusters:
      fields: [cluster_names]
    Suspension:
      fields: [scheduling, dispatching, dispatching_on_clusters]
    Taint:
      fields: [key, value, effect, time_added]
    TargetCluster:
      fields: [name, replicas]
    Toleration:
      fields: [key, operator, value, effect, toleration_seconds]
    Victim:
      fields: [namespace, name, uid, keep]
    WeightPreference:
      fields: [static_weight_list, dynamic_weight]
    WorkloadAffinity:
      fields: [affinity, anti_affinity]
    WorkloadAffinityGroups:
      fields: [affinity_group, anti_affinity_group]
    WorkloadAffinityTerm:
      fields: [group_by_label_key]
ledger: {placed: (key), bindings_on: (cluster), held: (cluster), awaited: (key), being_emptied: (), nominees: (), nomination: (key),
  noted: (note), moving: (reason), unshrunk: '(nominee, nomination)', shrunk_for: (victim), in_trial: attribute, nodes: attribute}
kinds: [Cluster, ResourceBinding, ClusterResourceBinding, SchedulingPolicy, Queue]
