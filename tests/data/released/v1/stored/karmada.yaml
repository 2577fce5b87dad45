apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  creationTimestamp: '2026-12-26T08:54:11Z'
  generation: 1
  name: alder
  resourceVersion: '242'
  uid: ee4161a0-c93d-4a42-82ff-54dabb74a57b
spec: {syncMode: Push}
status:
  apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment, name: deployments}]}]
  resourceSummary: {allocatable: {cpu: '30', pods: '100'}, allocated: {cpu: '25'}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  creationTimestamp: '2026-12-26T08:54:11Z'
  generation: 1
  name: birch
  resourceVersion: '243'
  uid: 01ce4741-1cd6-483f-b53f-b0e8fb31bdb7
spec: {syncMode: Push}
status:
  apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment, name: deployments}]}]
  resourceSummary: {allocatable: {cpu: '100', pods: '100'}, allocated: {cpu: '7'}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  creationTimestamp: '2026-12-26T08:54:17Z'
  generation: 1
  name: cedar
  resourceVersion: '245'
  uid: c56c0901-a1b9-46a1-a227-d736b7633e9d
spec: {syncMode: Push}
status:
  apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment, name: deployments}]}]
  resourceSummary: {allocatable: {cpu: '10', pods: '100'}, allocated: {cpu: '0'}}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["alder","birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
  creationTimestamp: '2026-12-26T08:54:11Z'
  generation: 5
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: divided
  namespace: default
  resourceVersion: '239'
  uid: 9a229abb-ef01-44e3-9b0b-567320b9a87a
spec:
  clusters: [{name: alder, replicas: 9}, {name: birch, replicas: 3}]
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [alder, birch]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 12
  rescheduleTriggeredAt: '2026-12-26T08:54:14Z'
  resource: {apiVersion: apps/v1, kind: Deployment, name: divided}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:54:12Z'
    message: Binding has been scheduled successfully.
    reason: Success
    status: 'True'
    type: Scheduled
  lastScheduledTime: '2026-12-26T08:54:16Z'
  schedulerObservedGeneration: 5
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["alder","birch"]}}'
  creationTimestamp: '2026-12-26T08:54:13Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: duplicated
  namespace: default
  resourceVersion: '215'
  uid: 15a7cdef-46be-42be-85e0-bb15a2b0d556
spec:
  clusters: [{name: alder, replicas: 2}, {name: birch, replicas: 2}]
  conflictResolution: Abort
  placement: {clusterAffinity: {clusterNames: [alder, birch]}}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 2
  resource: {apiVersion: apps/v1, kind: Deployment, name: duplicated}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:54:13Z'
    message: Binding has been scheduled successfully.
    reason: Success
    status: 'True'
    type: Scheduled
  lastScheduledTime: '2026-12-26T08:54:13Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["nowhere"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
  creationTimestamp: '2026-12-26T08:54:13Z'
  generation: 1
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: nowhere
  namespace: default
  resourceVersion: '227'
  uid: c2ebfc4a-daf6-4816-903b-dc4e87ec8bbb
spec:
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [nowhere]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 1
  resource: {apiVersion: apps/v1, kind: Deployment, name: nowhere}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:54:13Z'
    message: '0/2 clusters are available: 2 cluster(s) did not match the placement cluster affinity constraint.'
    reason: NoClusterFit
    status: 'False'
    type: Scheduled
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    moorage.dev/state: '{"outcome":{"reason":"Success","term":"backup","time":1798275253.0,"uid":"278d4560-0a83-4b90-8a65-fd280d2dd417","generation":2}}'
    policy.karmada.io/applied-placement: '{"clusterAffinities":[{"affinityName":"main","clusterNames":["cedar"]},{"affinityName":"backup","clusterNames":["birch"]}],"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
  creationTimestamp: '2026-12-26T08:54:13Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: second-term
  namespace: default
  resourceVersion: '220'
  uid: 278d4560-0a83-4b90-8a65-fd280d2dd417
spec:
  clusters: [{name: birch, replicas: 2}]
  conflictResolution: Abort
  placement:
    clusterAffinities:
    - {affinityName: main, clusterNames: [cedar]}
    - {affinityName: backup, clusterNames: [birch]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 2
  resource: {apiVersion: apps/v1, kind: Deployment, name: second-term}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:54:13Z'
    message: Binding has been scheduled successfully.
    reason: Success
    status: 'True'
    type: Scheduled
  lastScheduledTime: '2026-12-26T08:54:13Z'
  schedulerObservedGeneration: 2
  schedulerObservingAffinityName: backup
---
apiVersion: work.karmada.io/v1alpha2
kind: ClusterResourceBinding
metadata:
  annotations:
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["alder","birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
  creationTimestamp: '2026-12-26T08:54:13Z'
  generation: 2
  labels: {clusterpropagationpolicy.karmada.io/permanent-id: '1'}
  name: cluster-scoped
  resourceVersion: '232'
  uid: fd1bd3b1-bbd5-4056-9e3a-77b4295a2f5c
spec:
  clusters: [{name: alder, replicas: 3}, {name: birch, replicas: 1}]
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [alder, birch]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 4
  resource: {apiVersion: apps/v1, kind: Deployment, name: cluster-scoped}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:54:13Z'
    message: Binding has been scheduled successfully.
    reason: Success
    status: 'True'
    type: Scheduled
  lastScheduledTime: '2026-12-26T08:54:13Z'
  schedulerObservedGeneration: 2
