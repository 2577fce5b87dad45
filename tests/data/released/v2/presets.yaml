default:
  schedulerName: default-scheduler
  percentageToScore: 100
  registry: [APIEnablement, BoundedAssign, Brake, ClearedNodes, ClusterAffinity, ClusterEviction, ClusterLocality, ClusterProperty,
    ClusterReady, Cordon, DefaultBinder, DefaultPreemption, DefaultRules, Dependencies, Drain, FailBack, FreeRoom, Gang, KarmadaAssign,
    KarmadaRoom, KarmadaRules, KarmadaSelect, Moves, NetworkCost, NodeFit, NodeRoom, OvercommitProtection, PodState, PreferredClusters,
    PrioritySort, QueueQuota, QueueReclaim, Rebalance, RequiredBy, ResourceFit, RoomHold, SoftTaints, SpreadConstraint, SpreadSelect,
    StuckReplicas, Suspension, TaintToleration, WorkloadAffinity, WorkloadStatus]
  points:
    preEnqueue: [Suspension, Gang]
    queueSort: [PrioritySort]
    plan: [Moves, ClusterEviction, DefaultRules, FailBack, Drain, Rebalance, WorkloadStatus, StuckReplicas, ClearedNodes,
      RoomHold]
    preScore: [Moves, StuckReplicas, QueueQuota]
    reserve: [Moves, ClusterEviction, DefaultRules, FailBack, Brake, Gang, QueueQuota, QueueReclaim, DefaultPreemption, ClearedNodes]
    filter: [APIEnablement, TaintToleration, ClusterAffinity, SpreadConstraint, ClusterEviction, ClusterReady, Brake, WorkloadAffinity,
      Cordon, Drain, Dependencies, NetworkCost]
    room: [APIEnablement, TaintToleration, ClusterReady, Brake, ResourceFit, NodeRoom, NodeFit, Cordon, StuckReplicas, QueueReclaim,
      DefaultPreemption, ClearedNodes, RoomHold]
    score: [ClusterLocality, PreferredClusters, SoftTaints, FreeRoom, NetworkCost]
    bind: [DefaultBinder]
    preFilter: [Brake, Gang, Dependencies, RequiredBy, QueueQuota, RoomHold]
    assign: [Gang, BoundedAssign]
    postFilter: [Gang, QueueReclaim, DefaultPreemption, RoomHold]
    permit: [Gang]
    preBind: [Gang]
    postBind: [Gang]
    select: [SpreadSelect, RoomHold, QueueQuota]
  weights: {ClusterLocality: 100, PreferredClusters: 4, SoftTaints: 3, FreeRoom: 1, NetworkCost: 2}
  args:
    APIEnablement: {passUnreported: true, freeze: true}
    Brake: {readySeconds: 60, intervalSeconds: 10}
    ClusterEviction: {returnAsLastResort: true}
    ClusterLocality: {ignoreOnReschedule: true}
    DefaultPreemption: {nominationSeconds: 360}
    DefaultRules: {emptyWorkloadPropagation: false}
    FreeRoom:
      strategy: LeastAllocated
      resources: {}
    KarmadaRoom:
      resourceModels: true
      componentSets: false
      ignoredResources: []
    KarmadaRules: {emptyWorkloadPropagation: false, componentSets: false}
    KarmadaSelect: {componentSets: false}
    Moves: {maxInFlight: 20}
    NetworkCost:
      regionLinks: []
      zoneLinks: []
      sameRegionCost: 1
    NodeFit: {resourceModels: true}
    PrioritySort: {ignorePriority: false}
    QueueQuota: {confineNamespaces: false}
    QueueReclaim: {nominationSeconds: 360}
    ResourceFit:
      ignoredResources: []
    SpreadConstraint: {requireLabels: true, honourSoftSpread: true}
    SpreadSelect: {searchSeconds: 10.0}
    StuckReplicas: {afterSeconds: 60, growingAfterSeconds: 600, unreadyAfterSeconds: 300}
    TaintToleration: {freeze: true, evict: true}
    WorkloadAffinity: {affinity: true, antiAffinity: true, mend: true, groupsFromLabels: true}
karmada:
  schedulerName: default-scheduler
  percentageToScore: 100
  registry: [APIEnablement, BoundedAssign, Brake, ClearedNodes, ClusterAffinity, ClusterEviction, ClusterLocality, ClusterProperty,
    ClusterReady, Cordon, DefaultBinder, DefaultPreemption, DefaultRules, Dependencies, Drain, FailBack, FreeRoom, Gang, KarmadaAssign,
    KarmadaRoom, KarmadaRules, KarmadaSelect, Moves, NetworkCost, NodeFit, NodeRoom, OvercommitProtection, PodState, PreferredClusters,
    PrioritySort, QueueQuota, QueueReclaim, Rebalance, RequiredBy, ResourceFit, RoomHold, SoftTaints, SpreadConstraint, SpreadSelect,
    StuckReplicas, Suspension, TaintToleration, WorkloadAffinity, WorkloadStatus]
  points:
    preEnqueue: [Suspension]
    queueSort: [PrioritySort]
    filter: [APIEnablement, TaintToleration, ClusterAffinity, SpreadConstraint, ClusterEviction]
    room: [APIEnablement, TaintToleration, KarmadaRoom]
    plan: [ClusterEviction, KarmadaRules]
    reserve: [ClusterEviction, KarmadaRules]
    score: [ClusterLocality]
    bind: [DefaultBinder]
    select: [KarmadaSelect]
    assign: [KarmadaAssign]
    preFilter: [RequiredBy]
  weights: {ClusterLocality: 1}
  args:
    APIEnablement: {passUnreported: false, freeze: false}
    Brake: {readySeconds: 60, intervalSeconds: 10}
    ClusterEviction: {returnAsLastResort: false}
    ClusterLocality: {ignoreOnReschedule: false}
    DefaultPreemption: {nominationSeconds: 360}
    DefaultRules: {emptyWorkloadPropagation: false}
    FreeRoom:
      strategy: LeastAllocated
      resources: {}
    KarmadaRoom:
      resourceModels: true
      componentSets: false
      ignoredResources: []
    KarmadaRules: {emptyWorkloadPropagation: false, componentSets: false}
    KarmadaSelect: {componentSets: false}
    Moves: {maxInFlight: 20}
    NetworkCost:
      regionLinks: []
      zoneLinks: []
      sameRegionCost: 1
    NodeFit: {resourceModels: true}
    PrioritySort: {ignorePriority: true}
    QueueQuota: {confineNamespaces: false}
    QueueReclaim: {nominationSeconds: 360}
    ResourceFit:
      ignoredResources: []
    SpreadConstraint: {requireLabels: false, honourSoftSpread: false}
    SpreadSelect: {searchSeconds: 10.0}
    StuckReplicas: {afterSeconds: 60, growingAfterSeconds: 600, unreadyAfterSeconds: 300}
    TaintToleration: {freeze: false, evict: false}
    WorkloadAffinity: {affinity: true, antiAffinity: true, mend: false, groupsFromLabels: false}
