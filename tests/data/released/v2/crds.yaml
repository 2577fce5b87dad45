clusters.cluster.karmada.io/v1alpha1:
  names: {kind: Cluster, listKind: ClusterList, plural: clusters, singular: cluster}
  scope: Cluster
  shortNames: [mcluster]
  categories: [moorage]
  subresources: [status]
  fields:
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object}
    .spec.provider: {type: string}
    .spec.region: {type: string}
    .spec.zone: {type: string}
    .spec.zones: {type: array}
    .spec.zones[]: {type: string}
    .spec.taints: {type: array}
    .spec.taints[]: {type: object}
    .spec.taints[].key: {type: string, required: true}
    .spec.taints[].value: {type: string}
    .spec.taints[].effect:
      type: string
      enum: [NoExecute, NoSchedule, PreferNoSchedule]
      required: true
    .spec.taints[].timeAdded: {type: string}
    .spec.capacity: {type: object}
    .spec.capacity.*: {open: true}
    .spec.nodePools: {type: array}
    .spec.nodePools[]: {type: object}
    .spec.nodePools[].name: {type: string, required: true}
    .spec.nodePools[].count: {type: integer, minimum: 0}
    .spec.nodePools[].maxCount: {type: integer, minimum: 0}
    .spec.nodePools[].allocatable: {type: object, required: true}
    .spec.nodePools[].allocatable.*: {open: true}
    .spec.nodePools[].labels: {type: object}
    .spec.nodePools[].labels.*: {type: string}
    .spec.nodePools[].taints: {type: array}
    .spec.nodePools[].taints[]: {type: object}
    .spec.nodePools[].taints[].key: {type: string, required: true}
    .spec.nodePools[].taints[].value: {type: string}
    .spec.nodePools[].taints[].effect:
      type: string
      enum: [NoExecute, NoSchedule, PreferNoSchedule]
      required: true
    .spec.resourceModels: {type: array}
    .spec.resourceModels[]: {type: object}
    .spec.resourceModels[].grade: {type: integer, required: true}
    .spec.resourceModels[].ranges: {type: array, required: true}
    .spec.resourceModels[].ranges[]: {type: object}
    .spec.resourceModels[].ranges[].name: {type: string, required: true}
    .spec.resourceModels[].ranges[].min: {required: true, open: true}
    .spec.resourceModels[].ranges[].max: {required: true, open: true}
    .spec.syncMode: {type: string}
    .spec.id: {type: string}
    .spec.apiEndpoint: {type: string}
    .spec.secretRef: {type: object}
    .spec.secretRef.namespace: {type: string, required: true}
    .spec.secretRef.name: {type: string, required: true}
    .spec.impersonatorSecretRef: {type: object}
    .spec.impersonatorSecretRef.namespace: {type: string, required: true}
    .spec.impersonatorSecretRef.name: {type: string, required: true}
    .spec.insecureSkipTLSVerification: {type: boolean}
    .spec.proxyURL: {type: string}
    .spec.proxyHeader: {type: object}
    .spec.proxyHeader.*: {type: string}
    .status: {type: object}
    .status.conditions: {type: array}
    .status.conditions[]: {type: object}
    .status.conditions[].type: {type: string, required: true}
    .status.conditions[].status: {type: string, required: true}
    .status.conditions[].reason: {type: string}
    .status.conditions[].message: {type: string}
    .status.conditions[].observedGeneration: {type: integer}
    .status.conditions[].lastTransitionTime: {type: string}
    .status.kubernetesVersion: {type: string}
    .status.apiEnablements: {type: array}
    .status.apiEnablements[]: {type: object}
    .status.apiEnablements[].groupVersion: {type: string, required: true}
    .status.apiEnablements[].resources: {type: array}
    .status.apiEnablements[].resources[]: {type: object}
    .status.apiEnablements[].resources[].name: {type: string, required: true}
    .status.apiEnablements[].resources[].kind: {type: string, required: true}
    .status.nodeSummary: {type: object}
    .status.nodeSummary.totalNum: {type: integer}
    .status.nodeSummary.readyNum: {type: integer}
    .status.nodeRoom: {type: object}
    .status.nodeRoom.resources: {type: array, required: true}
    .status.nodeRoom.resources[]: {type: string}
    .status.nodeRoom.allocatable: {type: array, required: true}
    .status.nodeRoom.allocatable[]: {type: integer}
    .status.nodeRoom.used: {type: array, required: true}
    .status.nodeRoom.used[]: {type: integer}
    .status.nodeRoom.labels: {type: object}
    .status.nodeRoom.labels.*: {type: string}
    .status.nodeRoom.unknownLabels: {type: array}
    .status.nodeRoom.unknownLabels[]: {type: string}
    .status.nodeRoom.labelList: {type: array}
    .status.nodeRoom.labelList[]: {type: string}
    .status.nodeRoom.groups: {type: array}
    .status.nodeRoom.groups[]: {type: object}
    .status.nodeRoom.groups[].labels: {type: object}
    .status.nodeRoom.groups[].labels.*: {type: string}
    .status.nodeRoom.groups[].listedLabels: {type: array}
    .status.nodeRoom.groups[].listedLabels[]: {type: integer, minimum: 0}
    .status.nodeRoom.groups[].unknownLabels: {type: array}
    .status.nodeRoom.groups[].unknownLabels[]: {type: string}
    .status.nodeRoom.groups[].taints: {type: array}
    .status.nodeRoom.groups[].taints[]: {type: object}
    .status.nodeRoom.groups[].taints[].key: {type: string, required: true}
    .status.nodeRoom.groups[].taints[].value: {type: string}
    .status.nodeRoom.groups[].taints[].effect:
      type: string
      enum: [NoExecute, NoSchedule, PreferNoSchedule]
      required: true
    .status.nodeRoom.groups[].allocatable: {type: array, required: true}
    .status.nodeRoom.groups[].allocatable[]: {type: integer}
    .status.nodeRoom.groups[].nodes: {type: array, required: true}
    .status.nodeRoom.groups[].nodes[]: {type: object}
    .status.nodeRoom.groups[].nodes[].name: {type: string}
    .status.nodeRoom.groups[].nodes[].count: {type: integer}
    .status.nodeRoom.groups[].nodes[].labels: {type: object}
    .status.nodeRoom.groups[].nodes[].labels.*: {type: string}
    .status.nodeRoom.groups[].nodes[].free: {type: array, required: true}
    .status.nodeRoom.groups[].nodes[].free[]: {type: integer}
    .status.nodeRoom.groups[].nodes[].steps: {type: array}
    .status.nodeRoom.groups[].nodes[].steps[]: {type: integer}
    .status.nodeRoom.groups[].nodes[].more: {type: array}
    .status.nodeRoom.groups[].nodes[].more[]: {type: string}
    .status.podSummary: {type: object}
    .status.podSummary.terminating: {type: integer}
    .status.podSummary.nominated: {type: integer}
    .status.resourceSummary: {type: object}
    .status.resourceSummary.allocatable: {type: object}
    .status.resourceSummary.allocatable.*: {open: true}
    .status.resourceSummary.allocated: {type: object}
    .status.resourceSummary.allocated.*: {open: true}
    .status.resourceSummary.allocating: {type: object}
    .status.resourceSummary.allocating.*: {open: true}
    .status.resourceSummary.allocatableModelings: {type: array}
    .status.resourceSummary.allocatableModelings[]: {type: object}
    .status.resourceSummary.allocatableModelings[].grade: {type: integer, required: true}
    .status.resourceSummary.allocatableModelings[].count: {type: integer, required: true}
    .status.remedyActions: {type: array}
    .status.remedyActions[]: {type: string}
    .status.taintsFirstSeen: {type: array}
    .status.taintsFirstSeen[]: {type: object}
    .status.taintsFirstSeen[].key: {type: string, required: true}
    .status.taintsFirstSeen[].value: {type: string}
    .status.taintsFirstSeen[].effect:
      type: string
      enum: [NoExecute, NoSchedule, PreferNoSchedule]
      required: true
    .status.taintsFirstSeen[].timeAdded: {type: string}
resourcebindings.work.karmada.io/v1alpha2:
  names: {kind: ResourceBinding, listKind: ResourceBindingList, plural: resourcebindings, singular: resourcebinding}
  scope: Namespaced
  shortNames: [rb]
  categories: [karmada-io, moorage]
  subresources: [status, scale]
  fields: &id001
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: true}
    .spec.resource: {type: object, required: true}
    .spec.resource.apiVersion: {type: string, required: true}
    .spec.resource.kind: {type: string, required: true}
    .spec.resource.name: {type: string, required: true}
    .spec.resource.namespace: {type: string}
    .spec.resource.uid: {type: string}
    .spec.resource.resourceVersion: {type: string}
    .spec.replicas: {type: integer}
    .spec.initialReplicas: {type: integer, minimum: 0}
    .spec.replicaRequirements: {type: object}
    .spec.replicaRequirements.resourceRequest: {type: object}
    .spec.replicaRequirements.resourceRequest.*: {open: true}
    .spec.replicaRequirements.nodeClaim: {type: object}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity: {type: object}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms: {type: array, required: true}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[]: {type: object}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchExpressions: {type: array}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchExpressions[]: {type: object}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchExpressions[].key: {type: string, required: true}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchExpressions[].operator: {type: string, required: true}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchExpressions[].values: {type: array}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchExpressions[].values[]: {type: string}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchFields: {type: array}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchFields[]: {type: object}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchFields[].key: {type: string, required: true}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchFields[].operator: {type: string, required: true}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchFields[].values: {type: array}
    .spec.replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchFields[].values[]: {type: string}
    .spec.replicaRequirements.nodeClaim.nodeSelector: {type: object}
    .spec.replicaRequirements.nodeClaim.nodeSelector.*: {type: string}
    .spec.replicaRequirements.nodeClaim.tolerations: {type: array}
    .spec.replicaRequirements.nodeClaim.tolerations[]: {type: object}
    .spec.replicaRequirements.nodeClaim.tolerations[].key: {type: string}
    .spec.replicaRequirements.nodeClaim.tolerations[].operator: {type: string}
    .spec.replicaRequirements.nodeClaim.tolerations[].value: {type: string}
    .spec.replicaRequirements.nodeClaim.tolerations[].effect: {type: string}
    .spec.replicaRequirements.nodeClaim.tolerations[].tolerationSeconds: {type: integer}
    .spec.replicaRequirements.priorityClassName: {type: string}
    .spec.replicaRequirements.namespace: {type: string}
    .spec.components: {type: array}
    .spec.components[]: {type: object}
    .spec.components[].name: {type: string, maxLength: 32, required: true}
    .spec.components[].replicas: {type: integer, required: true}
    .spec.components[].replicaRequirements: {type: object}
    .spec.components[].replicaRequirements.resourceRequest: {type: object}
    .spec.components[].replicaRequirements.resourceRequest.*: {open: true}
    .spec.components[].replicaRequirements.nodeClaim: {type: object}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity: {type: object}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms: {type: array, required: true}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[]: {type: object}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchExpressions: {type: array}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchExpressions[]: {type: object}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchExpressions[].key: {type: string,
      required: true}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchExpressions[].operator: {type: string,
      required: true}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchExpressions[].values: {type: array}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchExpressions[].values[]: {type: string}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchFields: {type: array}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchFields[]: {type: object}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchFields[].key: {type: string,
      required: true}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchFields[].operator: {type: string,
      required: true}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchFields[].values: {type: array}
    .spec.components[].replicaRequirements.nodeClaim.hardNodeAffinity.nodeSelectorTerms[].matchFields[].values[]: {type: string}
    .spec.components[].replicaRequirements.nodeClaim.nodeSelector: {type: object}
    .spec.components[].replicaRequirements.nodeClaim.nodeSelector.*: {type: string}
    .spec.components[].replicaRequirements.nodeClaim.tolerations: {type: array}
    .spec.components[].replicaRequirements.nodeClaim.tolerations[]: {type: object}
    .spec.components[].replicaRequirements.nodeClaim.tolerations[].key: {type: string}
    .spec.components[].replicaRequirements.nodeClaim.tolerations[].operator: {type: string}
    .spec.components[].replicaRequirements.nodeClaim.tolerations[].value: {type: string}
    .spec.components[].replicaRequirements.nodeClaim.tolerations[].effect: {type: string}
    .spec.components[].replicaRequirements.nodeClaim.tolerations[].tolerationSeconds: {type: integer}
    .spec.components[].replicaRequirements.priorityClassName: {type: string}
    .spec.placement: {type: object}
    .spec.placement.clusterAffinity: {type: object}
    .spec.placement.clusterAffinity.labelSelector: {type: object}
    .spec.placement.clusterAffinity.labelSelector.matchLabels: {type: object}
    .spec.placement.clusterAffinity.labelSelector.matchLabels.*: {type: string}
    .spec.placement.clusterAffinity.labelSelector.matchExpressions: {type: array}
    .spec.placement.clusterAffinity.labelSelector.matchExpressions[]: {type: object}
    .spec.placement.clusterAffinity.labelSelector.matchExpressions[].key: {type: string, required: true}
    .spec.placement.clusterAffinity.labelSelector.matchExpressions[].operator: {type: string, required: true}
    .spec.placement.clusterAffinity.labelSelector.matchExpressions[].values: {type: array}
    .spec.placement.clusterAffinity.labelSelector.matchExpressions[].values[]: {type: string}
    .spec.placement.clusterAffinity.fieldSelector: {type: object}
    .spec.placement.clusterAffinity.fieldSelector.matchExpressions: {type: array}
    .spec.placement.clusterAffinity.fieldSelector.matchExpressions[]: {type: object}
    .spec.placement.clusterAffinity.fieldSelector.matchExpressions[].key: {type: string, required: true}
    .spec.placement.clusterAffinity.fieldSelector.matchExpressions[].operator: {type: string, required: true}
    .spec.placement.clusterAffinity.fieldSelector.matchExpressions[].values: {type: array}
    .spec.placement.clusterAffinity.fieldSelector.matchExpressions[].values[]: {type: string}
    .spec.placement.clusterAffinity.clusterNames: {type: array}
    .spec.placement.clusterAffinity.clusterNames[]: {type: string}
    .spec.placement.clusterAffinity.exclude: {type: array}
    .spec.placement.clusterAffinity.exclude[]: {type: string}
    .spec.placement.clusterAffinities: {type: array}
    .spec.placement.clusterAffinities[]: {type: object}
    .spec.placement.clusterAffinities[].labelSelector: {type: object}
    .spec.placement.clusterAffinities[].labelSelector.matchLabels: {type: object}
    .spec.placement.clusterAffinities[].labelSelector.matchLabels.*: {type: string}
    .spec.placement.clusterAffinities[].labelSelector.matchExpressions: {type: array}
    .spec.placement.clusterAffinities[].labelSelector.matchExpressions[]: {type: object}
    .spec.placement.clusterAffinities[].labelSelector.matchExpressions[].key: {type: string, required: true}
    .spec.placement.clusterAffinities[].labelSelector.matchExpressions[].operator: {type: string, required: true}
    .spec.placement.clusterAffinities[].labelSelector.matchExpressions[].values: {type: array}
    .spec.placement.clusterAffinities[].labelSelector.matchExpressions[].values[]: {type: string}
    .spec.placement.clusterAffinities[].fieldSelector: {type: object}
    .spec.placement.clusterAffinities[].fieldSelector.matchExpressions: {type: array}
    .spec.placement.clusterAffinities[].fieldSelector.matchExpressions[]: {type: object}
    .spec.placement.clusterAffinities[].fieldSelector.matchExpressions[].key: {type: string, required: true}
    .spec.placement.clusterAffinities[].fieldSelector.matchExpressions[].operator: {type: string, required: true}
    .spec.placement.clusterAffinities[].fieldSelector.matchExpressions[].values: {type: array}
    .spec.placement.clusterAffinities[].fieldSelector.matchExpressions[].values[]: {type: string}
    .spec.placement.clusterAffinities[].clusterNames: {type: array}
    .spec.placement.clusterAffinities[].clusterNames[]: {type: string}
    .spec.placement.clusterAffinities[].exclude: {type: array}
    .spec.placement.clusterAffinities[].exclude[]: {type: string}
    .spec.placement.clusterAffinities[].affinityName: {type: string, minLength: 1, maxLength: 32, required: true}
    .spec.placement.clusterAffinities[].overflowAffinities: {type: array}
    .spec.placement.clusterAffinities[].overflowAffinities[]: {type: object}
    .spec.placement.clusterAffinities[].overflowAffinities[].labelSelector: {type: object}
    .spec.placement.clusterAffinities[].overflowAffinities[].labelSelector.matchLabels: {type: object}
    .spec.placement.clusterAffinities[].overflowAffinities[].labelSelector.matchLabels.*: {type: string}
    .spec.placement.clusterAffinities[].overflowAffinities[].labelSelector.matchExpressions: {type: array}
    .spec.placement.clusterAffinities[].overflowAffinities[].labelSelector.matchExpressions[]: {type: object}
    .spec.placement.clusterAffinities[].overflowAffinities[].labelSelector.matchExpressions[].key: {type: string, required: true}
    .spec.placement.clusterAffinities[].overflowAffinities[].labelSelector.matchExpressions[].operator: {type: string, required: true}
    .spec.placement.clusterAffinities[].overflowAffinities[].labelSelector.matchExpressions[].values: {type: array}
    .spec.placement.clusterAffinities[].overflowAffinities[].labelSelector.matchExpressions[].values[]: {type: string}
    .spec.placement.clusterAffinities[].overflowAffinities[].fieldSelector: {type: object}
    .spec.placement.clusterAffinities[].overflowAffinities[].fieldSelector.matchExpressions: {type: array}
    .spec.placement.clusterAffinities[].overflowAffinities[].fieldSelector.matchExpressions[]: {type: object}
    .spec.placement.clusterAffinities[].overflowAffinities[].fieldSelector.matchExpressions[].key: {type: string, required: true}
    .spec.placement.clusterAffinities[].overflowAffinities[].fieldSelector.matchExpressions[].operator: {type: string, required: true}
    .spec.placement.clusterAffinities[].overflowAffinities[].fieldSelector.matchExpressions[].values: {type: array}
    .spec.placement.clusterAffinities[].overflowAffinities[].fieldSelector.matchExpressions[].values[]: {type: string}
    .spec.placement.clusterAffinities[].overflowAffinities[].clusterNames: {type: array}
    .spec.placement.clusterAffinities[].overflowAffinities[].clusterNames[]: {type: string}
    .spec.placement.clusterAffinities[].overflowAffinities[].exclude: {type: array}
    .spec.placement.clusterAffinities[].overflowAffinities[].exclude[]: {type: string}
    .spec.placement.clusterAffinities[].overflowAffinities[].affinityName: {type: string, minLength: 1, maxLength: 32, required: true}
    .spec.placement.clusterTolerations: {type: array}
    .spec.placement.clusterTolerations[]: {type: object}
    .spec.placement.clusterTolerations[].key: {type: string}
    .spec.placement.clusterTolerations[].operator: {type: string}
    .spec.placement.clusterTolerations[].value: {type: string}
    .spec.placement.clusterTolerations[].effect: {type: string}
    .spec.placement.clusterTolerations[].tolerationSeconds: {type: integer}
    .spec.placement.spreadConstraints: {type: array}
    .spec.placement.spreadConstraints[]: {type: object}
    .spec.placement.spreadConstraints[].spreadByField:
      type: string
      enum: [cluster, region, zone, provider]
    .spec.placement.spreadConstraints[].spreadByLabel: {type: string}
    .spec.placement.spreadConstraints[].minGroups: {type: integer}
    .spec.placement.spreadConstraints[].maxGroups: {type: integer}
    .spec.placement.replicaScheduling: {type: object}
    .spec.placement.replicaScheduling.replicaSchedulingType:
      type: string
      enum: [Duplicated, Divided]
    .spec.placement.replicaScheduling.replicaDivisionPreference:
      type: string
      enum: [Aggregated, Weighted]
    .spec.placement.replicaScheduling.weightPreference: {type: object}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList: {type: array}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[]: {type: object}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster: {type: object, required: true}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.labelSelector: {type: object}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.labelSelector.matchLabels: {type: object}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.labelSelector.matchLabels.*: {type: string}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.labelSelector.matchExpressions: {
      type: array}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.labelSelector.matchExpressions[]: {
      type: object}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.labelSelector.matchExpressions[].key: {
      type: string, required: true}
    ? .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.labelSelector.matchExpressions[].operator
    : {type: string, required: true}
    ? .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.labelSelector.matchExpressions[].values
    : {type: array}
    ? .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.labelSelector.matchExpressions[].values[]
    : {type: string}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.fieldSelector: {type: object}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.fieldSelector.matchExpressions: {
      type: array}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.fieldSelector.matchExpressions[]: {
      type: object}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.fieldSelector.matchExpressions[].key: {
      type: string, required: true}
    ? .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.fieldSelector.matchExpressions[].operator
    : {type: string, required: true}
    ? .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.fieldSelector.matchExpressions[].values
    : {type: array}
    ? .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.fieldSelector.matchExpressions[].values[]
    : {type: string}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.clusterNames: {type: array}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.clusterNames[]: {type: string}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.exclude: {type: array}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].targetCluster.exclude[]: {type: string}
    .spec.placement.replicaScheduling.weightPreference.staticWeightList[].weight: {type: integer, minimum: 1, required: true}
    .spec.placement.replicaScheduling.weightPreference.dynamicWeight:
      type: string
      enum: [AvailableReplicas]
    .spec.placement.workloadAffinity: {type: object}
    .spec.placement.workloadAffinity.affinity: {type: object}
    .spec.placement.workloadAffinity.affinity.groupByLabelKey: {type: string, required: true}
    .spec.placement.workloadAffinity.antiAffinity: {type: object}
    .spec.placement.workloadAffinity.antiAffinity.groupByLabelKey: {type: string, required: true}
    .spec.scheduling: {type: object}
    .spec.scheduling.preferredClusters: {type: array}
    .spec.scheduling.preferredClusters[]: {type: object}
    .spec.scheduling.preferredClusters[].weight: {type: integer, minimum: 1, maximum: 100, required: true}
    .spec.scheduling.preferredClusters[].affinity: {type: object, required: true}
    .spec.scheduling.preferredClusters[].affinity.labelSelector: {type: object}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchLabels: {type: object}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchLabels.*: {type: string}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchExpressions: {type: array}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchExpressions[]: {type: object}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchExpressions[].key: {type: string, required: true}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchExpressions[].operator: {type: string, required: true}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchExpressions[].values: {type: array}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchExpressions[].values[]: {type: string}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector: {type: object}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector.matchExpressions: {type: array}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector.matchExpressions[]: {type: object}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector.matchExpressions[].key: {type: string, required: true}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector.matchExpressions[].operator: {type: string, required: true}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector.matchExpressions[].values: {type: array}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector.matchExpressions[].values[]: {type: string}
    .spec.scheduling.preferredClusters[].affinity.clusterNames: {type: array}
    .spec.scheduling.preferredClusters[].affinity.clusterNames[]: {type: string}
    .spec.scheduling.preferredClusters[].affinity.exclude: {type: array}
    .spec.scheduling.preferredClusters[].affinity.exclude[]: {type: string}
    .spec.scheduling.minReplicasPerCluster: {type: integer, minimum: 0}
    .spec.scheduling.maxReplicasPerCluster: {type: integer, minimum: 0}
    .spec.scheduling.allowPartial: {type: boolean}
    .spec.scheduling.softSpread: {type: boolean}
    .spec.scheduling.failBackAfterSeconds: {type: integer, minimum: 0}
    .spec.scheduling.move:
      type: string
      enum: [Always, OnFailure, Never]
    .spec.scheduling.overlapSeconds: {type: integer, minimum: 0}
    .spec.scheduling.preemptionPolicy:
      type: string
      enum: [Never, PreemptLowerPriority]
    .spec.scheduling.holdRoomAfterSeconds: {type: integer, minimum: 0}
    .spec.scheduling.minAvailable: {type: integer, minimum: 0}
    .spec.scheduling.queue: {type: string}
    .spec.scheduling.gang: {type: object}
    .spec.scheduling.gang.name: {type: string, minLength: 1, required: true}
    .spec.scheduling.gang.minMembers: {type: integer, minimum: 1, required: true}
    .spec.scheduling.gang.timeoutSeconds: {type: integer, minimum: 1}
    .spec.scheduling.dependsOn: {type: array}
    .spec.scheduling.dependsOn[]: {type: object}
    .spec.scheduling.dependsOn[].name: {type: string, minLength: 1, required: true}
    .spec.scheduling.dependsOn[].sameCluster: {type: boolean}
    .spec.scheduling.dependsOn[].maxNetworkCost: {type: integer, minimum: 0}
    .spec.schedulerName: {type: string}
    .spec.schedulePriority: {type: object}
    .spec.schedulePriority.priority: {type: integer}
    .spec.rescheduleTriggeredAt: {type: string}
    .spec.suspension: {type: object}
    .spec.suspension.scheduling: {type: boolean}
    .spec.suspension.dispatching: {type: boolean}
    .spec.suspension.dispatchingOnClusters: {type: object}
    .spec.suspension.dispatchingOnClusters.clusterNames: {type: array}
    .spec.suspension.dispatchingOnClusters.clusterNames[]: {type: string}
    .spec.clusters: {type: array}
    .spec.clusters[]: {type: object}
    .spec.clusters[].name: {type: string, required: true}
    .spec.clusters[].replicas: {type: integer}
    .spec.gracefulEvictionTasks: {type: array}
    .spec.gracefulEvictionTasks[]: {type: object}
    .spec.gracefulEvictionTasks[].fromCluster: {type: string, required: true}
    .spec.gracefulEvictionTasks[].producer: {type: string, required: true}
    .spec.gracefulEvictionTasks[].reason: {type: string, minLength: 1, maxLength: 32, required: true}
    .spec.gracefulEvictionTasks[].message: {type: string, maxLength: 1024}
    .spec.gracefulEvictionTasks[].replicas: {type: integer}
    .spec.gracefulEvictionTasks[].purgeMode:
      type: string
      enum: [Directly, Gracefully, Never, Immediately, Graciously]
    .spec.gracefulEvictionTasks[].gracePeriodSeconds: {type: integer}
    .spec.gracefulEvictionTasks[].suppressDeletion: {type: boolean}
    .spec.gracefulEvictionTasks[].creationTimestamp: {type: string}
    .spec.gracefulEvictionTasks[].clustersBeforeFailover: {type: array}
    .spec.gracefulEvictionTasks[].clustersBeforeFailover[]: {type: string}
    .spec.gracefulEvictionTasks[].preservedLabelState: {type: object}
    .spec.gracefulEvictionTasks[].preservedLabelState.*: {type: string}
    .spec.workloadAffinityGroups: {type: object}
    .spec.workloadAffinityGroups.affinityGroup: {type: string}
    .spec.workloadAffinityGroups.antiAffinityGroup: {type: string}
    .spec.failover: {type: object}
    .spec.failover.application: {type: object}
    .spec.failover.application.decisionConditions: {type: object, required: true}
    .spec.failover.application.decisionConditions.tolerationSeconds: {type: integer}
    .spec.failover.application.purgeMode:
      type: string
      enum: [Directly, Gracefully, Never, Immediately, Graciously]
    .spec.failover.application.gracePeriodSeconds: {type: integer}
    .spec.failover.application.statePreservation: {type: object}
    .spec.failover.application.statePreservation.rules: {type: array, required: true}
    .spec.failover.application.statePreservation.rules[]: {type: object}
    .spec.failover.application.statePreservation.rules[].aliasLabelName: {type: string, required: true}
    .spec.failover.application.statePreservation.rules[].jsonPath: {type: string, required: true}
    .spec.failover.cluster: {type: object}
    .spec.failover.cluster.purgeMode:
      type: string
      enum: [Directly, Gracefully]
    .spec.failover.cluster.statePreservation: {type: object}
    .spec.failover.cluster.statePreservation.rules: {type: array, required: true}
    .spec.failover.cluster.statePreservation.rules[]: {type: object}
    .spec.failover.cluster.statePreservation.rules[].aliasLabelName: {type: string, required: true}
    .spec.failover.cluster.statePreservation.rules[].jsonPath: {type: string, required: true}
    .spec.requiredBy: {type: array}
    .spec.requiredBy[]: {type: object}
    .spec.requiredBy[].name: {type: string, required: true}
    .spec.requiredBy[].namespace: {type: string}
    .spec.requiredBy[].clusters: {type: array}
    .spec.requiredBy[].clusters[]: {type: object}
    .spec.requiredBy[].clusters[].name: {type: string, required: true}
    .spec.requiredBy[].clusters[].replicas: {type: integer}
    .spec.propagateDeps: {type: boolean}
    .spec.conflictResolution:
      type: string
      enum: [Abort, Overwrite]
    .spec.preserveResourcesOnDeletion: {type: boolean}
    .status: {type: object}
    .status.clusters: {type: array}
    .status.clusters[]: {type: object}
    .status.clusters[].name: {type: string, required: true}
    .status.clusters[].replicas: {type: integer}
    .status.leaving: {type: array}
    .status.leaving[]: {type: object}
    .status.leaving[].name: {type: string, required: true}
    .status.leaving[].replicas: {type: integer}
    .status.leaving[].since: {type: string}
    .status.conditions: {type: array}
    .status.conditions[]: {type: object}
    .status.conditions[].type: {type: string, required: true}
    .status.conditions[].status: {type: string, required: true}
    .status.conditions[].reason: {type: string}
    .status.conditions[].message: {type: string}
    .status.conditions[].observedGeneration: {type: integer}
    .status.conditions[].lastTransitionTime: {type: string}
    .status.ready: {type: string}
    .status.observedGeneration: {type: integer}
    .status.replicas: {type: integer}
    .status.selector: {type: string}
    .status.schedulerObservedGeneration: {type: integer}
    .status.schedulerObservingAffinityName: {type: string}
    .status.lastScheduledTime: {type: string}
    .status.aggregatedStatus: {type: array}
    .status.aggregatedStatus[]: {type: object}
    .status.aggregatedStatus[].clusterName: {type: string, required: true}
    .status.aggregatedStatus[].applied: {type: boolean}
    .status.aggregatedStatus[].appliedMessage: {type: string}
    .status.aggregatedStatus[].health:
      type: string
      enum: [Healthy, Unhealthy, Unknown]
    .status.aggregatedStatus[].status: {type: object, open: true}
    .status.appliedPlacement: {type: object}
    .status.appliedPlacement.placement: {type: string}
    .status.appliedPlacement.requests: {type: object}
    .status.appliedPlacement.requests.*: {type: integer}
    .status.appliedPlacement.promises: {type: array}
    .status.appliedPlacement.promises[]: {type: object}
    .status.appliedPlacement.promises[].cluster: {type: string, required: true}
    .status.appliedPlacement.promises[].replicas: {type: integer}
    .status.appliedPlacement.promises[].since: {type: string, required: true}
    .status.appliedPlacement.promises[].used: {type: object}
    .status.appliedPlacement.promises[].used.*: {type: integer}
    .status.appliedPlacement.notes: {type: object}
    .status.appliedPlacement.notes.*: {type: string}
    .status.appliedPlacement.move: {type: object}
    .status.appliedPlacement.move.reason: {type: string}
    .status.appliedPlacement.move.replicas: {type: integer}
    .status.appliedPlacement.move.notBefore: {type: string}
    .status.nominated: {type: object}
    .status.nominated.clusters: {type: array}
    .status.nominated.clusters[]: {type: object}
    .status.nominated.clusters[].name: {type: string, required: true}
    .status.nominated.clusters[].replicas: {type: integer}
    .status.nominated.expires: {type: string, required: true}
    .status.nominated.victims: {type: array}
    .status.nominated.victims[]: {type: object}
    .status.nominated.victims[].namespace: {type: string}
    .status.nominated.victims[].name: {type: string, required: true}
    .status.nominated.victims[].uid: {type: string}
    .status.nominated.victims[].keep: {type: array}
    .status.nominated.victims[].keep[]: {type: object}
    .status.nominated.victims[].keep[].name: {type: string, required: true}
    .status.nominated.victims[].keep[].replicas: {type: integer}
    .status.decision: {type: object}
    .status.decision.summary: {type: string}
    .status.decision.unplacedReplicas: {type: integer}
    .status.decision.scores: {type: array}
    .status.decision.scores[]: {type: object}
    .status.decision.scores[].cluster: {type: string, required: true}
    .status.decision.scores[].total: {type: integer}
    .status.decision.scores[].room: {type: integer}
    .status.decision.scores[].plugins: {type: object}
    .status.decision.scores[].plugins.*: {type: integer}
    .status.decision.rejections: {type: array}
    .status.decision.rejections[]: {type: object}
    .status.decision.rejections[].plugin: {type: string}
    .status.decision.rejections[].reason: {type: string}
    .status.decision.rejections[].count: {type: integer}
    .status.decision.rejections[].clusters: {type: array}
    .status.decision.rejections[].clusters[]: {type: string}
    .status.decision.rejections[].detail: {type: string}
    .status.decision.notes: {type: array}
    .status.decision.notes[]: {type: string}
    .status.decision.move: {type: string}
clusterresourcebindings.work.karmada.io/v1alpha2:
  names: {kind: ClusterResourceBinding, listKind: ClusterResourceBindingList, plural: clusterresourcebindings, singular: clusterresourcebinding}
  scope: Cluster
  shortNames: [crb]
  categories: [karmada-io, moorage]
  subresources: [status, scale]
  fields: *id001
schedulingpolicies.moorage.dev/v1alpha1:
  names: {kind: SchedulingPolicy, listKind: SchedulingPolicyList, plural: schedulingpolicies, singular: schedulingpolicy}
  scope: Namespaced
  shortNames: [mpolicy]
  categories: [moorage]
  subresources: []
  fields:
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: true}
    .spec.selector: {type: object}
    .spec.selector.matchLabels: {type: object}
    .spec.selector.matchLabels.*: {type: string}
    .spec.selector.matchExpressions: {type: array}
    .spec.selector.matchExpressions[]: {type: object}
    .spec.selector.matchExpressions[].key: {type: string, required: true}
    .spec.selector.matchExpressions[].operator: {type: string, required: true}
    .spec.selector.matchExpressions[].values: {type: array}
    .spec.selector.matchExpressions[].values[]: {type: string}
    .spec.selector.labelSelector: {type: object}
    .spec.selector.labelSelector.matchLabels: {type: object}
    .spec.selector.labelSelector.matchLabels.*: {type: string}
    .spec.selector.labelSelector.matchExpressions: {type: array}
    .spec.selector.labelSelector.matchExpressions[]: {type: object}
    .spec.selector.labelSelector.matchExpressions[].key: {type: string, required: true}
    .spec.selector.labelSelector.matchExpressions[].operator: {type: string, required: true}
    .spec.selector.labelSelector.matchExpressions[].values: {type: array}
    .spec.selector.labelSelector.matchExpressions[].values[]: {type: string}
    .spec.selector.kind: {type: string}
    .spec.selector.name: {type: string}
    .spec.scheduling: {type: object}
    .spec.scheduling.preferredClusters: {type: array}
    .spec.scheduling.preferredClusters[]: {type: object}
    .spec.scheduling.preferredClusters[].weight: {type: integer, minimum: 1, maximum: 100, required: true}
    .spec.scheduling.preferredClusters[].affinity: {type: object, required: true}
    .spec.scheduling.preferredClusters[].affinity.labelSelector: {type: object}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchLabels: {type: object}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchLabels.*: {type: string}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchExpressions: {type: array}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchExpressions[]: {type: object}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchExpressions[].key: {type: string, required: true}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchExpressions[].operator: {type: string, required: true}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchExpressions[].values: {type: array}
    .spec.scheduling.preferredClusters[].affinity.labelSelector.matchExpressions[].values[]: {type: string}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector: {type: object}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector.matchExpressions: {type: array}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector.matchExpressions[]: {type: object}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector.matchExpressions[].key: {type: string, required: true}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector.matchExpressions[].operator: {type: string, required: true}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector.matchExpressions[].values: {type: array}
    .spec.scheduling.preferredClusters[].affinity.fieldSelector.matchExpressions[].values[]: {type: string}
    .spec.scheduling.preferredClusters[].affinity.clusterNames: {type: array}
    .spec.scheduling.preferredClusters[].affinity.clusterNames[]: {type: string}
    .spec.scheduling.preferredClusters[].affinity.exclude: {type: array}
    .spec.scheduling.preferredClusters[].affinity.exclude[]: {type: string}
    .spec.scheduling.minReplicasPerCluster: {type: integer, minimum: 0}
    .spec.scheduling.maxReplicasPerCluster: {type: integer, minimum: 0}
    .spec.scheduling.allowPartial: {type: boolean}
    .spec.scheduling.softSpread: {type: boolean}
    .spec.scheduling.failBackAfterSeconds: {type: integer, minimum: 0}
    .spec.scheduling.move:
      type: string
      enum: [Always, OnFailure, Never]
    .spec.scheduling.overlapSeconds: {type: integer, minimum: 0}
    .spec.scheduling.preemptionPolicy:
      type: string
      enum: [Never, PreemptLowerPriority]
    .spec.scheduling.holdRoomAfterSeconds: {type: integer, minimum: 0}
    .spec.scheduling.minAvailable: {type: integer, minimum: 0}
    .spec.scheduling.queue: {type: string}
    .spec.scheduling.gang: {type: object}
    .spec.scheduling.gang.name: {type: string, minLength: 1, required: true}
    .spec.scheduling.gang.minMembers: {type: integer, minimum: 1, required: true}
    .spec.scheduling.gang.timeoutSeconds: {type: integer, minimum: 1}
    .spec.scheduling.dependsOn: {type: array}
    .spec.scheduling.dependsOn[]: {type: object}
    .spec.scheduling.dependsOn[].name: {type: string, minLength: 1, required: true}
    .spec.scheduling.dependsOn[].sameCluster: {type: boolean}
    .spec.scheduling.dependsOn[].maxNetworkCost: {type: integer, minimum: 0}
queues.moorage.dev/v1alpha1:
  names: {kind: Queue, listKind: QueueList, plural: queues, singular: queue}
  scope: Cluster
  shortNames: [mqueue]
  categories: [moorage]
  subresources: [status]
  fields:
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object}
    .spec.guaranteed: {type: object}
    .spec.guaranteed.*: {open: true}
    .spec.max: {type: object}
    .spec.max.*: {open: true}
    .spec.namespaces: {type: array}
    .spec.namespaces[]: {type: string}
    .spec.maxPriority: {type: integer}
    .status: {type: object}
    .status.used: {type: object}
    .status.used.*: {type: string}
    .status.pending: {type: integer}
    .status.scheduled: {type: integer}
