# The tests fill in {address}.
headers:
  - {apiVersion: moorage.dev/v1alpha1, kind: SchedulerConfiguration}
  - {apiVersion: kubescheduler.config.k8s.io/v1beta2, kind: KubeSchedulerConfiguration}
  - {apiVersion: kubescheduler.config.k8s.io/v1beta3, kind: KubeSchedulerConfiguration}
  - {apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration}

every key:
  percentageOfClustersToScore: 50
  initialBackoffSeconds: 0.5
  maxBackoffSeconds: 20
  bindTimeoutSeconds: 30
  disablePreemption: true
  parallelism: 16
  enableProfiling: true
  enableContentionProfiling: true
  delayCacheUntilActive: true
  healthzBindAddress: "{address}"
  metricsBindAddress: "{address}"
  leaderElection:
    leaderElect: true
    leaseDuration: 1m30s
    renewDeadline: 10s
    retryPeriod: 500ms
    resourceLock: leases
    resourceName: moorage
    resourceNamespace: ops
  clientConnection:
    kubeconfig: absent
    qps: 50.5
    burst: 100
    contentType: application/json
    acceptContentTypes: application/json
  profiles:
    - schedulerName: default-scheduler
      preset: default
      percentageOfClustersToScore: 80
      plugins:
        multiPoint: {disabled: [{name: NodeFit}]}
        score: {enabled: [{name: FreeRoom, weight: 7}]}
      pluginConfig: [{name: FreeRoom, args: {strategy: MostAllocated}}]
    - schedulerName: batch
      preset: karmada
      pluginConfig: [{name: PrioritySort, args: {ignorePriority: false}}]
  extenders:
    - urlPrefix: https://{address}/scheduler
      filterVerb: filter
      prioritizeVerb: prioritize
      preemptVerb: preempt
      bindVerb: bind
      weight: 2
      httpTimeout: 5s
      ignorable: true
      enableHTTPS: true
      clusterCacheCapable: true
      managedResources: [{name: example.com/seats, ignoredByScheduler: true}]
      tlsConfig: {insecure: true, serverName: extender.example}

other spellings:
  percentageOfClustersToScore: percentageOfNodesToScore
  initialBackoffSeconds: podInitialBackoffSeconds
  maxBackoffSeconds: podMaxBackoffSeconds
  enableHTTPS: enableHttps
  clusterCacheCapable: nodeCacheCapable

tlsConfig:
  - {caFile: certificate file, certFile: certificate file, keyFile: key file}
  - {caData: certificate data, certData: certificate data, keyData: key data}

points: [preEnqueue, queueSort, plan, preFilter, filter, room, postFilter, preScore, score, select, assign, reserve,
  permit, preBind, bind, postBind]

# For each plugin, sets of args that together use every key and every choice.
args:
  APIEnablement: [{passUnreported: false, freeze: false}]
  ClusterLocality: [{ignoreOnReschedule: false}]
  ClusterProperty: [{properties: [{key: price, prefer: Low, weight: 100}, {key: speed, prefer: High, weight: 1}]}]
  DefaultPreemption: [{nominationSeconds: 2}]
  DefaultRules: [{emptyWorkloadPropagation: true}]
  FreeRoom: [{strategy: LeastAllocated}, {strategy: MostAllocated}]
  KarmadaRoom: [{resourceModels: false, componentSets: true, ignoredResources: [example.com/seats]}]
  KarmadaRules: [{emptyWorkloadPropagation: true, componentSets: true}]
  KarmadaSelect: [{componentSets: true}]
  NetworkCost:
    - {regionLinks: [{from: eu, to: us, cost: 90}], zoneLinks: [{from: eu-a, to: eu-b, cost: 0}], sameRegionCost: 3}
  NodeFit: [{resourceModels: false}]
  PrioritySort: [{ignorePriority: true}]
  QueueReclaim: [{nominationSeconds: 86400}]
  ResourceFit: [{ignoredResources: [example.com/seats]}]
  SpreadConstraint: [{requireLabels: false, honourSoftSpread: false}]
  SpreadSelect: [{searchSeconds: 0.5}]
  TaintToleration: [{freeze: false, evict: false}]
  WorkloadAffinity: [{affinity: false, antiAffinity: false, mend: false}]

ignored:
  resourceLock: [endpointsleases, configmapsleases]
  pluginConfig:
    - {name: DefaultPreemption, args: {minCandidateNodesPercentage: 10, minCandidateNodesAbsolute: 100}}
    - {name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}
    - {name: QueueReclaim, args: {apiVersion: kubescheduler.config.k8s.io/v1, kind: QueueReclaimArgs}}
  plugins: [AzureDiskLimits, CinderLimits, DynamicResources, EBSLimits, GCEPDLimits, ImageLocality, InterPodAffinity,
    NodeAffinity, NodeName, NodePorts, NodeResourcesBalancedAllocation, NodeResourcesFit, NodeUnschedulable,
    NodeVolumeLimits, PodTopologySpread, SchedulingGates, SelectorSpread, VolumeBinding, VolumeRestrictions, VolumeZone]
