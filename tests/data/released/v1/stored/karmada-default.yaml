apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  creationTimestamp: '2026-12-26T08:57:30Z'
  generation: 1
  name: alder
  resourceVersion: '205'
  uid: a8abbe11-63a3-4c48-9414-477230314bdb
spec: {syncMode: Push}
status:
  apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment, name: deployments}]}]
  resourceSummary: {allocatable: {cpu: '4', pods: '100'}, allocated: {cpu: '0'}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  creationTimestamp: '2026-12-26T08:57:30Z'
  generation: 1
  name: birch
  resourceVersion: '207'
  uid: 99cb3461-8e55-44bd-960b-af7f1459f440
spec: {syncMode: Push}
status:
  apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment, name: deployments}]}]
  resourceSummary: {allocatable: {cpu: '8', pods: '100'}, allocated: {cpu: '6'}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/usage: Declared}
  creationTimestamp: '2026-12-26T08:57:30Z'
  generation: 1
  name: cedar
  resourceVersion: '209'
  uid: b874363c-cca7-4599-9c6a-87033a6f0789
spec: {syncMode: Push}
status:
  apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment, name: deployments}]}]
  resourceSummary: {allocatable: {cpu: '12', pods: '100'}, allocated: {cpu: '0'}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/cordoned: '2026-12-26T08:57:42Z/a9f1f814', moorage.dev/usage: Declared}
  creationTimestamp: '2026-12-26T08:57:30Z'
  generation: 1
  name: dogwood
  resourceVersion: '284'
  uid: 5d33eecf-841e-4d96-9fd9-812540dea9b0
spec: {syncMode: Push}
status:
  apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment, name: deployments}]}]
  resourceSummary: {allocatable: {cpu: '8', pods: '100'}, allocated: {cpu: '0'}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/usage: Declared}
  creationTimestamp: '2026-12-26T08:57:41Z'
  generation: 1
  name: elm
  resourceVersion: '282'
  uid: f21aad90-4a33-49a3-8812-56d3ae6ded37
spec: {syncMode: Push}
status:
  apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment, name: deployments}]}]
  resourceSummary: {allocatable: {cpu: '2', pods: '100'}, allocated: {cpu: '0'}}
---
apiVersion: moorage.dev/v1alpha1
kind: Queue
metadata:
  creationTimestamp: '2026-12-26T08:57:30Z'
  generation: 1
  name: research
  resourceVersion: '283'
  uid: 93c1588f-e4f5-4d91-9319-1dd5a92153f4
spec: {guaranteed: {cpu: '2'}, max: {cpu: '3'}}
status: {pending: 1, scheduled: 1, used: {cpu: '3', pods: '3'}}
---
apiVersion: moorage.dev/v1alpha1
kind: SchedulingPolicy
metadata:
  creationTimestamp: '2026-12-26T08:57:33Z'
  generation: 1
  name: gang-a
  namespace: default
  resourceVersion: '234'
  uid: 39aab2cf-8568-49c2-9650-304b108e18d1
spec: {scheduling: {gang: {minMembers: 2, name: training}}, selector: {name: gang-a}}
---
apiVersion: moorage.dev/v1alpha1
kind: SchedulingPolicy
metadata:
  creationTimestamp: '2026-12-26T08:57:35Z'
  generation: 1
  name: gang-b
  namespace: default
  resourceVersion: '236'
  uid: 2b16d6d8-9a57-4ce8-ba45-7231ac4fded6
spec: {scheduling: {gang: {minMembers: 2, name: training}}, selector: {name: gang-b}}
---
apiVersion: moorage.dev/v1alpha1
kind: SchedulingPolicy
metadata:
  creationTimestamp: '2026-12-26T08:57:36Z'
  generation: 1
  name: gang-short
  namespace: default
  resourceVersion: '249'
  uid: acb00eca-eb46-48d2-bedd-2a2fb091ea17
spec: {scheduling: {gang: {minMembers: 2, name: tuning}}, selector: {name: gang-short}}
---
apiVersion: moorage.dev/v1alpha1
kind: SchedulingPolicy
metadata:
  creationTimestamp: '2026-12-26T08:57:31Z'
  generation: 1
  name: nominee
  namespace: default
  resourceVersion: '224'
  uid: 9bf07dc5-1eeb-472b-ab07-75b797d2d984
spec: {scheduling: {preemptionPolicy: PreemptLowerPriority}, selector: {name: nominee}}
---
apiVersion: moorage.dev/v1alpha1
kind: SchedulingPolicy
metadata:
  creationTimestamp: '2026-12-26T08:57:39Z'
  generation: 1
  name: over-quota
  namespace: default
  resourceVersion: '265'
  uid: a8368f37-1a67-4e18-8297-c917291d65a7
spec: {scheduling: {queue: research}, selector: {name: over-quota}}
---
apiVersion: moorage.dev/v1alpha1
kind: SchedulingPolicy
metadata:
  creationTimestamp: '2026-12-26T08:57:38Z'
  generation: 1
  name: queued
  namespace: default
  resourceVersion: '259'
  uid: d8415a1e-641f-4921-92c7-49085dccf493
spec: {scheduling: {queue: research}, selector: {name: queued}}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    moorage.dev/drain: dogwood=2026-12-26T08:57:42Z/a9f1f814
    moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000}}}'
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["dogwood","elm"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
  creationTimestamp: '2026-12-26T08:57:41Z'
  generation: 3
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: drained
  namespace: default
  resourceVersion: '288'
  uid: e31c8077-a00e-4e2b-a726-17882317c49c
spec:
  clusters: [{name: elm, replicas: 2}]
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [dogwood, elm]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 2
  resource: {apiVersion: apps/v1, kind: Deployment, name: drained}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:41Z'
    message: Binding has been scheduled successfully.
    reason: Success
    status: 'True'
    type: Scheduled
  lastScheduledTime: '2026-12-26T08:57:42Z'
  schedulerObservedGeneration: 3
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    moorage.dev/drain: dogwood=2026-12-26T08:57:42Z/a9f1f814
    moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000}}}'
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["dogwood","elm"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
  creationTimestamp: '2026-12-26T08:57:41Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: draining
  namespace: default
  resourceVersion: '286'
  uid: 02258a8a-dcd0-438d-a7d6-a32fde616e56
spec:
  clusters: [{name: dogwood, replicas: 3}]
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [dogwood, elm]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 3
  resource: {apiVersion: apps/v1, kind: Deployment, name: draining}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:41Z'
    message: Binding has been scheduled successfully.
    reason: Success
    status: 'True'
    type: Scheduled
  lastScheduledTime: '2026-12-26T08:57:41Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000},"notes":{"gang":"2 members present, 2 needed"}}}'
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
  creationTimestamp: '2026-12-26T08:57:35Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: gang-a
  namespace: default
  resourceVersion: '250'
  uid: 94558421-1438-484a-9c89-b7590827a158
spec:
  clusters: [{name: cedar, replicas: 2}]
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [cedar]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 2
  resource: {apiVersion: apps/v1, kind: Deployment, name: gang-a}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:36Z'
    message: Binding has been scheduled successfully.
    reason: Success
    status: 'True'
    type: Scheduled
  lastScheduledTime: '2026-12-26T08:57:36Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000},"notes":{"gang":"2 members present, 2 needed"}}}'
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
  creationTimestamp: '2026-12-26T08:57:36Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: gang-b
  namespace: default
  resourceVersion: '248'
  uid: fc001684-faa0-48c8-93b4-638c4e338303
spec:
  clusters: [{name: cedar, replicas: 2}]
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [cedar]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 2
  resource: {apiVersion: apps/v1, kind: Deployment, name: gang-b}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:36Z'
    message: Binding has been scheduled successfully.
    reason: Success
    status: 'True'
    type: Scheduled
  lastScheduledTime: '2026-12-26T08:57:36Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    moorage.dev/state: '{"appliedPlacement":{"notes":{"gang":"1 members present, 2 needed"}}}'
  creationTimestamp: '2026-12-26T08:57:38Z'
  generation: 1
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: gang-short
  namespace: default
  resourceVersion: '256'
  uid: 753c74bd-9cc0-46f6-8b91-42fc057eb1a3
spec:
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [cedar]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 1
  resource: {apiVersion: apps/v1, kind: Deployment, name: gang-short}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:38Z'
    message: gang tuning has 1 of the 2 members that it needs
    reason: Waiting
    status: 'False'
    type: Scheduled
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    moorage.dev/state: '{"appliedPlacement":{"notes":{"preemptedAtFigures":"birch=772a9af5"}},"nominated":{"clusters":[{"name":"birch","replicas":4}],"expires":"2026-12-26T09:03:33Z","victims":[{"namespace":"default","name":"victim","uid":"436b4fd0-e4fd-4a84-9251-178a55ca47c2","keep":[{"name":"birch","replicas":4}]}]}}'
  creationTimestamp: '2026-12-26T08:57:33Z'
  generation: 1
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: nominee
  namespace: default
  resourceVersion: '227'
  uid: 2378e53f-4d2e-4e57-bc53-4196e2a3eae8
spec:
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [birch]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 4
  resource: {apiVersion: apps/v1, kind: Deployment, name: nominee}
  schedulePriority: {priority: 100}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:33Z'
    message: 'room is held for it, and is being freed: not enough room: 2 replicas fit, 4 needed; cpu is short on birch'
    reason: Waiting
    status: 'False'
    type: Scheduled
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-12-26T08:57:41Z'
  generation: 1
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: over-quota
  namespace: default
  resourceVersion: '268'
  uid: 347f9b12-f1cf-4373-92d7-5ffe026f0bc6
spec:
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [cedar]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 1
  resource: {apiVersion: apps/v1, kind: Deployment, name: over-quota}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:41Z'
    message: queue research is short of 1 cpu (1 asked for, 3 used by others, maximum 3)
    reason: QuotaExceeded
    status: 'False'
    type: Scheduled
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000},"promises":[{"cluster":"alder","replicas":4,"since":"2026-12-26T08:57:31Z"}]}}'
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["alder"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
  creationTimestamp: '2026-12-26T08:57:31Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: promised
  namespace: default
  resourceVersion: '216'
  uid: 28e9ed96-d452-4e99-abc2-87c8b59fb4e0
spec:
  clusters: [{name: alder, replicas: 4}]
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [alder]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 4
  resource: {apiVersion: apps/v1, kind: Deployment, name: promised}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:31Z'
    message: Binding has been scheduled successfully.
    reason: Success
    status: 'True'
    type: Scheduled
  lastScheduledTime: '2026-12-26T08:57:31Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    moorage.dev/rebalance: '1'
    moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000},"notes":{"rebalanced":"1"}}}'
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
  creationTimestamp: '2026-12-26T08:57:39Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: queued
  namespace: default
  resourceVersion: '298'
  uid: cc4e7a5a-8859-42ae-ad36-f1fa1fde2451
spec:
  clusters: [{name: cedar, replicas: 3}]
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [cedar]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 3
  resource: {apiVersion: apps/v1, kind: Deployment, name: queued}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:39Z'
    message: Binding has been scheduled successfully.
    reason: Success
    status: 'True'
    type: Scheduled
  lastScheduledTime: '2026-12-26T08:57:43Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000},"notes":{"preemptedFor":"2378e53f-4d2e-4e57-bc53-4196e2a3eae8@1798275813"}}}'
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
  creationTimestamp: '2026-12-26T08:57:31Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: '1'}
  name: victim
  namespace: default
  resourceVersion: '231'
  uid: 436b4fd0-e4fd-4a84-9251-178a55ca47c2
spec:
  clusters: [{name: birch, replicas: 4}]
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [birch]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 6
  resource: {apiVersion: apps/v1, kind: Deployment, name: victim}
  schedulePriority: {priority: 1}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:33Z'
    message: preempted to make room for default/nominee (priority 100)
    reason: Preempted
    status: 'False'
    type: Scheduled
  lastScheduledTime: '2026-12-26T08:57:31Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ClusterResourceBinding
metadata:
  annotations:
    moorage.dev/state: '{"appliedPlacement":{"requests":{"pods":1,"cpu":1000}}}'
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
  creationTimestamp: '2026-12-26T08:57:43Z'
  generation: 2
  labels: {clusterpropagationpolicy.karmada.io/permanent-id: '1'}
  name: cluster-scoped
  resourceVersion: '293'
  uid: f42c2fa9-d51d-4abb-a64a-769011bd91f1
spec:
  clusters: [{name: cedar, replicas: 1}]
  conflictResolution: Abort
  placement:
    clusterAffinity: {clusterNames: [cedar]}
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements: {resourceRequest: {cpu: '1'}}
  replicas: 1
  resource: {apiVersion: apps/v1, kind: Deployment, name: cluster-scoped}
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:43Z'
    message: Binding has been scheduled successfully.
    reason: Success
    status: 'True'
    type: Scheduled
  lastScheduledTime: '2026-12-26T08:57:43Z'
  schedulerObservedGeneration: 2
