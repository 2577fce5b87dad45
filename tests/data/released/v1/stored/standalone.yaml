apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/usage: Reported}
  creationTimestamp: '2026-12-26T08:57:15Z'
  generation: 1
  name: alder
  resourceVersion: '205'
  uid: 65699f2a-3faf-48bf-b75e-048e191c65d7
spec: {syncMode: Push}
status: {resourceSummary: {allocatable: {cpu: '4', pods: '100'}, allocated: {cpu: '0'}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/usage: Reported}
  creationTimestamp: '2026-12-26T08:57:15Z'
  generation: 1
  name: birch
  resourceVersion: '207'
  uid: c42393f3-dd25-4625-af1a-e6e11ed3041d
spec: {syncMode: Push}
status: {resourceSummary: {allocatable: {cpu: '8', pods: '100'}, allocated: {cpu: '6'}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  creationTimestamp: '2026-12-26T08:57:15Z'
  generation: 1
  name: cedar
  resourceVersion: '208'
  uid: cfd7c2f0-e013-48f8-9813-bee30eae3c49
spec: {capacity: {cpu: '12'}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations: {moorage.dev/cordoned: '2026-12-26T08:57:20Z/2190b80c'}
  creationTimestamp: '2026-12-26T08:57:15Z'
  generation: 1
  name: dogwood
  resourceVersion: '251'
  uid: 9269f29b-33f9-4e73-b89c-1830a89d29c0
spec: {capacity: {cpu: '8'}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  creationTimestamp: '2026-12-26T08:57:19Z'
  generation: 1
  name: elm
  resourceVersion: '249'
  uid: c9bbd990-ccf4-4e2a-b38b-edb584a22a3d
spec: {capacity: {cpu: '2'}}
---
apiVersion: moorage.dev/v1alpha1
kind: Queue
metadata:
  creationTimestamp: '2026-12-26T08:57:15Z'
  generation: 1
  name: research
  resourceVersion: '250'
  uid: 2af4e09b-775c-40ea-af33-be1960fe564f
spec: {guaranteed: {cpu: '2'}, max: {cpu: '3'}}
status: {pending: 1, scheduled: 1, used: {cpu: '3', pods: '3'}}
---
apiVersion: moorage.dev/v1alpha1
kind: SchedulingPolicy
metadata:
  creationTimestamp: '2026-12-26T08:57:17Z'
  generation: 1
  name: queued
  namespace: default
  resourceVersion: '233'
  uid: 54d73ef8-48bb-45d2-9968-03078c77b062
spec: {scheduling: {queue: research}, selector: {name: queued}}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {moorage.dev/drain: 'dogwood=2026-12-26T08:57:20Z/2190b80c'}
  creationTimestamp: '2026-12-26T08:57:19Z'
  generation: 1
  name: drained
  namespace: default
  resourceVersion: '254'
  uid: d5fc9c72-000d-488b-982b-371a3a2f081c
spec:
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
  appliedPlacement:
    placement: '{"clusterAffinity":{"clusterNames":["dogwood","elm"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    requests: {cpu: 1000, pods: 1}
  clusters: [{name: elm, replicas: 2}]
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:19Z'
    message: Binding has been scheduled successfully.
    observedGeneration: 1
    reason: Success
    status: 'True'
    type: Scheduled
  decision:
    rejections:
    - clusters: [alder, birch, cedar]
      count: 3
      detail: 'alder: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    - clusters: [dogwood]
      count: 1
      detail: 'dogwood: it is being drained'
      plugin: Drain
      reason: cluster(s) were being drained
    scores: [{cluster: elm, plugins: {ClusterLocality: 0, FreeRoom: 100}, room: 2, total: 100}]
    summary: elm=2
    unplacedReplicas: 0
  lastScheduledTime: '2026-12-26T08:57:20Z'
  schedulerObservedGeneration: 1
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {moorage.dev/drain: 'dogwood=2026-12-26T08:57:20Z/2190b80c'}
  creationTimestamp: '2026-12-26T08:57:19Z'
  generation: 1
  name: draining
  namespace: default
  resourceVersion: '253'
  uid: 079acb70-32bf-42ab-b527-ebe1965949f6
spec:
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
  appliedPlacement:
    placement: '{"clusterAffinity":{"clusterNames":["dogwood","elm"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    requests: {cpu: 1000, pods: 1}
  clusters: [{name: dogwood, replicas: 3}]
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:19Z'
    message: Binding has been scheduled successfully.
    observedGeneration: 1
    reason: Success
    status: 'True'
    type: Scheduled
  decision:
    rejections:
    - clusters: [alder, birch, cedar]
      count: 3
      detail: 'alder: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    scores: [{cluster: dogwood, plugins: {ClusterLocality: 0, FreeRoom: 75}, room: 6, total: 75}]
    summary: dogwood=3
    unplacedReplicas: 0
  lastScheduledTime: '2026-12-26T08:57:19Z'
  schedulerObservedGeneration: 1
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-12-26T08:57:17Z'
  generation: 1
  name: gang-a
  namespace: default
  resourceVersion: '229'
  uid: c9eff5cd-fd4e-4deb-926e-cad092030586
spec:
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
  scheduling: {gang: {minMembers: 2, name: training}}
status:
  appliedPlacement:
    notes: {gang: '2 members present, 2 needed'}
    placement: '{"clusterAffinity":{"clusterNames":["cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    requests: {cpu: 1000, pods: 1}
  clusters: [{name: cedar, replicas: 2}]
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:17Z'
    message: Binding has been scheduled successfully.
    observedGeneration: 1
    reason: Success
    status: 'True'
    type: Scheduled
  decision:
    rejections:
    - clusters: [alder, birch, dogwood]
      count: 3
      detail: 'alder: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    scores:
    - cluster: cedar
      plugins: {ClusterLocality: 10000, FreeRoom: 83}
      room: 8
      total: 10083
    summary: cedar=2
    unplacedReplicas: 0
  lastScheduledTime: '2026-12-26T08:57:17Z'
  schedulerObservedGeneration: 1
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-12-26T08:57:17Z'
  generation: 1
  name: gang-b
  namespace: default
  resourceVersion: '230'
  uid: 35c64138-0384-4a76-8052-85ebdba52562
spec:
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
  scheduling: {gang: {minMembers: 2, name: training}}
status:
  appliedPlacement:
    notes: {gang: '2 members present, 2 needed'}
    placement: '{"clusterAffinity":{"clusterNames":["cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    requests: {cpu: 1000, pods: 1}
  clusters: [{name: cedar, replicas: 2}]
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:17Z'
    message: Binding has been scheduled successfully.
    observedGeneration: 1
    reason: Success
    status: 'True'
    type: Scheduled
  decision:
    rejections:
    - clusters: [alder, birch, dogwood]
      count: 3
      detail: 'alder: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    scores:
    - cluster: cedar
      plugins: {ClusterLocality: 10000, FreeRoom: 83}
      room: 8
      total: 10083
    summary: cedar=2
    unplacedReplicas: 0
  lastScheduledTime: '2026-12-26T08:57:17Z'
  schedulerObservedGeneration: 1
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-12-26T08:57:17Z'
  generation: 1
  name: gang-short
  namespace: default
  resourceVersion: '232'
  uid: 7f4e3cb7-56c9-4fa3-a75f-d966ca126f6d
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
  scheduling: {gang: {minMembers: 2, name: tuning}}
status:
  appliedPlacement: {notes: {gang: '1 members present, 2 needed'}}
  clusters: []
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:17Z'
    message: gang tuning has 1 of the 2 members that it needs
    observedGeneration: 1
    reason: Waiting
    status: 'False'
    type: Scheduled
  decision:
    rejections: [{plugin: Gang, reason: gang tuning has 1 of the 2 members that it needs}]
    summary: ''
    unplacedReplicas: 1
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-12-26T08:57:17Z'
  generation: 1
  name: nominee
  namespace: default
  resourceVersion: '219'
  uid: afa4bf2e-5e45-432f-873d-7a89b2750d1d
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
  scheduling: {preemptionPolicy: PreemptLowerPriority}
status:
  appliedPlacement: {notes: {preemptedAtFigures: birch=772a9af5}}
  clusters: []
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:17Z'
    message: 'room is held for it, and is being freed: not enough room: 2 replicas fit, 4 needed; cpu is short on birch'
    observedGeneration: 1
    reason: Waiting
    status: 'False'
    type: Scheduled
  decision:
    rejections:
    - clusters: [alder, cedar, dogwood]
      count: 3
      detail: 'alder: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    - clusters: [birch]
      count: 1
      detail: 'birch: cpu is short (2 free, 1 a replica): 2 fit, 4 needed'
      plugin: ResourceFit
      reason: cluster(s) did not have enough room
    scores: [{cluster: birch, plugins: {ClusterLocality: 0, FreeRoom: 25}, room: 2, total: 25}]
    summary: ''
    unplacedReplicas: 4
  nominated:
    clusters: [{name: birch, replicas: 4}]
    expires: '2026-12-26T09:03:17Z'
    victims:
    - keep: [{name: birch, replicas: 4}]
      name: victim
      namespace: default
      uid: c0727cd7-b497-4c32-81b5-b8cff0e366c9
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-12-26T08:57:19Z'
  generation: 1
  name: over-quota
  namespace: default
  resourceVersion: '241'
  uid: 79a9b3c7-eda4-43f0-b871-24f28ad6cf1d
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
  scheduling: {queue: research}
status:
  clusters: []
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:19Z'
    message: queue research is short of 1 cpu (1 asked for, 3 used by others, maximum 3)
    observedGeneration: 1
    reason: QuotaExceeded
    status: 'False'
    type: Scheduled
  decision:
    rejections:
    - clusters: [alder, birch, dogwood]
      count: 3
      detail: 'alder: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    scores: [{cluster: cedar, plugins: {}, room: 5, total: 0}]
    summary: ''
    unplacedReplicas: 1
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-12-26T08:57:17Z'
  generation: 1
  name: promised
  namespace: default
  resourceVersion: '213'
  uid: 9092f68e-728d-4b28-904b-ee4fca05d26e
spec:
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
  appliedPlacement:
    placement: '{"clusterAffinity":{"clusterNames":["alder"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    promises: [{cluster: alder, replicas: 4, since: '2026-12-26T08:57:17Z'}]
    requests: {cpu: 1000, pods: 1}
  clusters: [{name: alder, replicas: 4}]
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:17Z'
    message: Binding has been scheduled successfully.
    observedGeneration: 1
    reason: Success
    status: 'True'
    type: Scheduled
  decision:
    rejections:
    - clusters: [birch, cedar, dogwood]
      count: 3
      detail: 'birch: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    scores: [{cluster: alder, plugins: {ClusterLocality: 0, FreeRoom: 100}, room: 4, total: 100}]
    summary: alder=4
    unplacedReplicas: 0
  lastScheduledTime: '2026-12-26T08:57:17Z'
  schedulerObservedGeneration: 1
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {moorage.dev/rebalance: '1'}
  creationTimestamp: '2026-12-26T08:57:19Z'
  generation: 1
  name: queued
  namespace: default
  resourceVersion: '260'
  uid: f26038ea-6201-4512-97ef-404eb3ba93aa
spec:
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
  appliedPlacement:
    notes: {rebalanced: '1'}
    placement: '{"clusterAffinity":{"clusterNames":["cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    requests: {cpu: 1000, pods: 1}
  clusters: [{name: cedar, replicas: 3}]
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:19Z'
    message: Binding has been scheduled successfully.
    observedGeneration: 1
    reason: Success
    status: 'True'
    type: Scheduled
  decision:
    rejections:
    - clusters: [alder, birch, dogwood, elm]
      count: 4
      detail: 'alder: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    scores: [{cluster: cedar, plugins: {FreeRoom: 58}, room: 4, total: 58}]
    summary: cedar=3
    unplacedReplicas: 0
  lastScheduledTime: '2026-12-26T08:57:20Z'
  schedulerObservedGeneration: 1
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-12-26T08:57:17Z'
  generation: 1
  name: victim
  namespace: default
  resourceVersion: '221'
  uid: c0727cd7-b497-4c32-81b5-b8cff0e366c9
spec:
  clusters: [{name: birch, replicas: 6}]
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
  appliedPlacement:
    notes: {preemptedFor: afa4bf2e-5e45-432f-873d-7a89b2750d1d@1798275797}
    placement: '{"clusterAffinity":{"clusterNames":["birch"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    requests: {cpu: 1000, pods: 1}
  clusters: [{name: birch, replicas: 4}]
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:17Z'
    message: preempted to make room for default/nominee (priority 100)
    observedGeneration: 1
    reason: Preempted
    status: 'False'
    type: Scheduled
  decision: {summary: birch=4, unplacedReplicas: 2}
  lastScheduledTime: '2026-12-26T08:57:17Z'
  schedulerObservedGeneration: 1
---
apiVersion: work.karmada.io/v1alpha2
kind: ClusterResourceBinding
metadata:
  creationTimestamp: '2026-12-26T08:57:20Z'
  generation: 1
  name: cluster-scoped
  resourceVersion: '257'
  uid: b7093668-78c4-4ba4-b676-19988a04330b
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
  resource: {apiVersion: apps/v1, kind: Deployment, name: cluster-scoped}
status:
  appliedPlacement:
    placement: '{"clusterAffinity":{"clusterNames":["cedar"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    requests: {cpu: 1000, pods: 1}
  clusters: [{name: cedar, replicas: 1}]
  conditions:
  - lastTransitionTime: '2026-12-26T08:57:20Z'
    message: Binding has been scheduled successfully.
    observedGeneration: 1
    reason: Success
    status: 'True'
    type: Scheduled
  decision:
    rejections:
    - clusters: [alder, birch, dogwood, elm]
      count: 4
      detail: 'alder: it is not listed in clusterNames'
      plugin: ClusterAffinity
      reason: cluster(s) did not match the placement cluster affinity constraint
    scores: [{cluster: cedar, plugins: {ClusterLocality: 0, FreeRoom: 42}, room: 5, total: 42}]
    summary: cedar=1
    unplacedReplicas: 0
  lastScheduledTime: '2026-12-26T08:57:20Z'
  schedulerObservedGeneration: 1
