default:
  schedulerName: default-scheduler
  percentageToScore: 100
  registry: [APIEnablement, BoundedAssign, ClusterAffinity, ClusterEviction, ClusterLocality, ClusterProperty, ClusterReady,
    Cordon, DefaultBinder, DefaultPreemption, DefaultRules, Dependencies, Drain, FailBack, FreeRoom, Gang, KarmadaAssign,
    KarmadaRoom, KarmadaRules, KarmadaSelect, NetworkCost, NodeFit, OvercommitProtection, PodState, PreferredClusters, PrioritySort,
    QueueQuota, QueueReclaim, Rebalance, ResourceFit, SoftTaints, SpreadConstraint, SpreadSelect, Suspension, TaintToleration,
    WorkloadAffinity]
  points:
    preEnqueue: [Suspension]
    queueSort: [PrioritySort]
    filter: [APIEnablement, TaintToleration, ClusterAffinity, SpreadConstraint, ClusterEviction, ClusterReady, WorkloadAffinity,
      Cordon, Drain, Dependencies, NetworkCost]
    room: [APIEnablement, TaintToleration, ClusterReady, ResourceFit, NodeFit, Cordon, QueueReclaim, DefaultPreemption]
    score: [ClusterLocality, PreferredClusters, SoftTaints, FreeRoom, NetworkCost]
    bind: [DefaultBinder]
    plan: [DefaultRules, FailBack, Drain, Rebalance]
    reserve: [DefaultRules, FailBack, Gang, QueueQuota, QueueReclaim, DefaultPreemption]
    select: [SpreadSelect, QueueQuota]
    assign: [Gang, BoundedAssign]
    preFilter: [Gang, Dependencies, QueueQuota]
    postFilter: [Gang, QueueReclaim, DefaultPreemption]
    permit: [Gang]
    preBind: [Gang]
    postBind: [Gang]
    preScore: [QueueQuota]
  weights: {ClusterLocality: 100, PreferredClusters: 4, SoftTaints: 3, FreeRoom: 1, NetworkCost: 2}
  args:
    APIEnablement: {passUnreported: true, freeze: true}
    ClusterLocality: {ignoreOnReschedule: true}
    DefaultPreemption: {nominationSeconds: 360}
    DefaultRules: {emptyWorkloadPropagation: false}
    FreeRoom: {strategy: LeastAllocated}
    KarmadaRoom:
      resourceModels: true
      componentSets: false
      ignoredResources: []
    KarmadaRules: {emptyWorkloadPropagation: false, componentSets: false}
    KarmadaSelect: {componentSets: false}
    NetworkCost:
      regionLinks: []
      zoneLinks: []
      sameRegionCost: 1
    NodeFit: {resourceModels: true}
    PrioritySort: {ignorePriority: false}
    QueueReclaim: {nominationSeconds: 360}
    ResourceFit:
      ignoredResources: []
    SpreadConstraint: {requireLabels: true, honourSoftSpread: true}
    SpreadSelect: {searchSeconds: 10.0}
    TaintToleration: {freeze: true, evict: true}
    WorkloadAffinity: {affinity: true, antiAffinity: true, mend: true}
karmada:
  schedulerName: default-scheduler
  percentageToScore: 100
  registry: [APIEnablement, BoundedAssign, ClusterAffinity, ClusterEviction, ClusterLocality, ClusterProperty, ClusterReady,
    Cordon, DefaultBinder, DefaultPreemption, DefaultRules, Dependencies, Drain, FailBack, FreeRoom, Gang, KarmadaAssign,
    KarmadaRoom, KarmadaRules, KarmadaSelect, NetworkCost, NodeFit, OvercommitProtection, PodState, PreferredClusters, PrioritySort,
    QueueQuota, QueueReclaim, Rebalance, ResourceFit, SoftTaints, SpreadConstraint, SpreadSelect, Suspension, TaintToleration,
    WorkloadAffinity]
  points:
    preEnqueue: [Suspension]
    queueSort: [PrioritySort]
    filter: [APIEnablement, TaintToleration, ClusterAffinity, SpreadConstraint, ClusterEviction]
    room: [APIEnablement, TaintToleration, KarmadaRoom]
    score: [ClusterLocality]
    bind: [DefaultBinder]
    plan: [KarmadaRules]
    reserve: [KarmadaRules]
    select: [KarmadaSelect]
    assign: [KarmadaAssign]
    postFilter: []
  weights: {ClusterLocality: 1}
  args:
    APIEnablement: {passUnreported: false, freeze: false}
    ClusterLocality: {ignoreOnReschedule: false}
    DefaultPreemption: {nominationSeconds: 360}
    DefaultRules: {emptyWorkloadPropagation: false}
    FreeRoom: {strategy: LeastAllocated}
    KarmadaRoom:
      resourceModels: true
      componentSets: false
      ignoredResources: []
    KarmadaRules: {emptyWorkloadPropagation: false, componentSets: false}
    KarmadaSelect: {componentSets: false}
    NetworkCost:
      regionLinks: []
      zoneLinks: []
      sameRegionCost: 1
    NodeFit: {resourceModels: true}
    PrioritySort: {ignorePriority: true}
    QueueReclaim: {nominationSeconds: 360}
    ResourceFit:
      ignoredResources: []
    SpreadConstraint: {requireLabels: false, honourSoftSpread: false}
    SpreadSelect: {searchSeconds: 10.0}
    TaintToleration: {freeze: false, evict: false}
    WorkloadAffinity: {affinity: true, antiAffinity: true, mend: false}
