# Generated from framework/api by `python -m moorage.controller.crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterresourcebindings.work.karmada.io
spec:
  group: work.karmada.io
  scope: Cluster
  names:
    kind: ClusterResourceBinding
    listKind: ClusterResourceBindingList
    plural: clusterresourcebindings
    singular: clusterresourcebinding
    shortNames:
    - crb
    categories:
    - karmada-io
    - moorage
  versions:
  - name: v1alpha2
    served: true
    storage: true
    subresources:
      status: {}
      scale:
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
        labelSelectorPath: .status.selector
    additionalPrinterColumns:
    - name: Scheduled
      type: string
      jsonPath: .status.conditions[?(@.type=="Scheduled")].status
    - name: Ready
      type: string
      jsonPath: .status.ready
    - name: Clusters
      type: string
      jsonPath: .status.decision.summary
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Scheduled")].reason
    - name: Message
      type: string
      jsonPath: .status.conditions[?(@.type=="Scheduled")].message
      priority: 1
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Asks for a cluster-scoped workload to be placed on clusters, and holds the answer.
        required:
        - spec
        type: object
        properties:
          apiVersion:
            description: The API group and version that this object is written in.
            type: string
          kind:
            description: The type of this object.
            type: string
          metadata:
            type: object
          spec:
            description: The workload, and the rules for placing it.
            required:
            - resource
            type: object
            properties:
              resource:
                description: The workload to place.
                required:
                - apiVersion
                - kind
                - name
                type: object
                properties:
                  apiVersion:
                    description: The workload's API group and version, such as apps/v1.
                    type: string
                  kind:
                    description: The workload's kind, such as Deployment.
                    type: string
                  name:
                    description: The workload's name.
                    type: string
                  namespace:
                    description: The workload's namespace; empty if it is cluster-scoped.
                    type: string
                  uid:
                    description: The workload's UID.
                    type: string
                  resourceVersion:
                    description: The version of the workload that this binding was made from.
                    type: string
              replicas:
                description: How many replicas it has. Leave it out for a kind that has none.
                format: int32
                type: integer
              initialReplicas:
                description: Stands in for replicas while that is absent, so that a file can leave replicas to whoever scales
                  the binding.
                format: int32
                minimum: 0
                type: integer
              replicaRequirements:
                description: What each replica needs.
                type: object
                properties:
                  resourceRequest:
                    description: 'What one replica asks for, by resource: for example cpu: 500m, memory: 1Gi.'
                    type: object
                    additionalProperties:
                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+\.?[0-9]*|\.[0-9]+))?$
                      x-kubernetes-preserve-unknown-fields: true
                  nodeClaim:
                    description: The nodes that a replica can run on.
                    type: object
                    properties:
                      hardNodeAffinity:
                        description: The required node affinity of the workload's pods.
                        required:
                        - nodeSelectorTerms
                        type: object
                        x-kubernetes-map-type: atomic
                        properties:
                          nodeSelectorTerms:
                            description: A node must match at least one of these.
                            type: array
                            items:
                              type: object
                              properties:
                                matchExpressions:
                                  description: Rules on a node's labels that must all hold.
                                  type: array
                                  items:
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    properties:
                                      key:
                                        description: The label or field to look at.
                                        type: string
                                      operator:
                                        description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist. Node
                                          selectors also know Gt and Lt.'
                                        type: string
                                      values:
                                        description: What to compare with. Leave it out for Exists and DoesNotExist.
                                        type: array
                                        items:
                                          type: string
                                matchFields:
                                  description: Rules on a node's fields that must all hold.
                                  type: array
                                  items:
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    properties:
                                      key:
                                        description: The label or field to look at.
                                        type: string
                                      operator:
                                        description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist. Node
                                          selectors also know Gt and Lt.'
                                        type: string
                                      values:
                                        description: What to compare with. Leave it out for Exists and DoesNotExist.
                                        type: array
                                        items:
                                          type: string
                      nodeSelector:
                        description: Labels that a node must have.
                        type: object
                        additionalProperties:
                          type: string
                      tolerations:
                        description: The node taints that the pods put up with.
                        type: array
                        items:
                          type: object
                          properties:
                            key:
                              description: The taint key to tolerate. Empty, with operator Exists, tolerates every key.
                              type: string
                            operator:
                              description: Equal (the default) compares the taint's value; Exists accepts any value. Gt and
                                Lt compare integers, for node taints only.
                              type: string
                            value:
                              description: The taint value to tolerate, or to compare with.
                              type: string
                            effect:
                              description: The taint effect to tolerate. Empty tolerates every effect.
                              type: string
                            tolerationSeconds:
                              description: How long to stay after a NoExecute taint appears. Unset means for ever.
                              format: int64
                              type: integer
                  priorityClassName:
                    description: The PriorityClass of the pods in the member cluster.
                    type: string
                  namespace:
                    description: The namespace that the replicas run in.
                    type: string
              components:
                description: The parts of a workload that has several pod templates.
                type: array
                items:
                  required:
                  - name
                  - replicas
                  type: object
                  properties:
                    name:
                      description: The name of this part of the workload.
                      maxLength: 32
                      type: string
                    replicas:
                      description: How many replicas this part has.
                      format: int32
                      type: integer
                    replicaRequirements:
                      description: What each replica of this part needs.
                      type: object
                      properties:
                        resourceRequest:
                          description: 'What one replica asks for, by resource: for example cpu: 500m, memory: 1Gi.'
                          type: object
                          additionalProperties:
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+\.?[0-9]*|\.[0-9]+))?$
                            x-kubernetes-preserve-unknown-fields: true
                        nodeClaim:
                          description: The nodes that a replica can run on.
                          type: object
                          properties:
                            hardNodeAffinity:
                              description: The required node affinity of the workload's pods.
                              required:
                              - nodeSelectorTerms
                              type: object
                              x-kubernetes-map-type: atomic
                              properties:
                                nodeSelectorTerms:
                                  description: A node must match at least one of these.
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      matchExpressions:
                                        description: Rules on a node's labels that must all hold.
                                        type: array
                                        items:
                                          required:
                                          - key
                                          - operator
                                          type: object
                                          properties:
                                            key:
                                              description: The label or field to look at.
                                              type: string
                                            operator:
                                              description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist.
                                                Node selectors also know Gt and Lt.'
                                              type: string
                                            values:
                                              description: What to compare with. Leave it out for Exists and DoesNotExist.
                                              type: array
                                              items:
                                                type: string
                                      matchFields:
                                        description: Rules on a node's fields that must all hold.
                                        type: array
                                        items:
                                          required:
                                          - key
                                          - operator
                                          type: object
                                          properties:
                                            key:
                                              description: The label or field to look at.
                                              type: string
                                            operator:
                                              description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist.
                                                Node selectors also know Gt and Lt.'
                                              type: string
                                            values:
                                              description: What to compare with. Leave it out for Exists and DoesNotExist.
                                              type: array
                                              items:
                                                type: string
                            nodeSelector:
                              description: Labels that a node must have.
                              type: object
                              additionalProperties:
                                type: string
                            tolerations:
                              description: The node taints that the pods put up with.
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    description: The taint key to tolerate. Empty, with operator Exists, tolerates every key.
                                    type: string
                                  operator:
                                    description: Equal (the default) compares the taint's value; Exists accepts any value.
                                      Gt and Lt compare integers, for node taints only.
                                    type: string
                                  value:
                                    description: The taint value to tolerate, or to compare with.
                                    type: string
                                  effect:
                                    description: The taint effect to tolerate. Empty tolerates every effect.
                                    type: string
                                  tolerationSeconds:
                                    description: How long to stay after a NoExecute taint appears. Unset means for ever.
                                    format: int64
                                    type: integer
                        priorityClassName:
                          description: The PriorityClass of the pods in the member cluster.
                          type: string
              podSelector:
                description: Selects the workload's pods in a member cluster, so that a preemption can tell what evicting
                  it would free.
                type: object
                x-kubernetes-map-type: atomic
                properties:
                  matchLabels:
                    description: Labels that must all be present, with these values.
                    type: object
                    additionalProperties:
                      type: string
                  matchExpressions:
                    description: Rules on labels that must all hold.
                    type: array
                    items:
                      required:
                      - key
                      - operator
                      type: object
                      properties:
                        key:
                          description: The label or field to look at.
                          type: string
                        operator:
                          description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist. Node selectors also
                            know Gt and Lt.'
                          type: string
                        values:
                          description: What to compare with. Leave it out for Exists and DoesNotExist.
                          type: array
                          items:
                            type: string
              placement:
                description: Where the workload may run, and how its replicas are shared out.
                type: object
                properties:
                  clusterAffinity:
                    description: The clusters that may be used. Use either this or clusterAffinities; with neither, every
                      cluster may.
                    type: object
                    properties:
                      labelSelector:
                        description: Matches clusters by their labels.
                        type: object
                        x-kubernetes-map-type: atomic
                        properties:
                          matchLabels:
                            description: Labels that must all be present, with these values.
                            type: object
                            additionalProperties:
                              type: string
                          matchExpressions:
                            description: Rules on labels that must all hold.
                            type: array
                            items:
                              required:
                              - key
                              - operator
                              type: object
                              properties:
                                key:
                                  description: The label or field to look at.
                                  type: string
                                operator:
                                  description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist. Node selectors
                                    also know Gt and Lt.'
                                  type: string
                                values:
                                  description: What to compare with. Leave it out for Exists and DoesNotExist.
                                  type: array
                                  items:
                                    type: string
                      fieldSelector:
                        description: Matches clusters by provider, region or zone.
                        type: object
                        properties:
                          matchExpressions:
                            description: Rules that must all hold. The keys are provider, region and zone; the operators are
                              In and NotIn.
                            type: array
                            items:
                              required:
                              - key
                              - operator
                              type: object
                              properties:
                                key:
                                  description: The label or field to look at.
                                  type: string
                                operator:
                                  description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist. Node selectors
                                    also know Gt and Lt.'
                                  type: string
                                values:
                                  description: What to compare with. Leave it out for Exists and DoesNotExist.
                                  type: array
                                  items:
                                    type: string
                      clusterNames:
                        description: Matches only the clusters with these names.
                        type: array
                        items:
                          type: string
                      exclude:
                        description: Names of clusters that never match.
                        type: array
                        items:
                          type: string
                  clusterAffinities:
                    description: Alternative groups of clusters, tried in order until one fits.
                    type: array
                    items:
                      required:
                      - affinityName
                      type: object
                      properties:
                        labelSelector:
                          description: Matches clusters by their labels.
                          type: object
                          x-kubernetes-map-type: atomic
                          properties:
                            matchLabels:
                              description: Labels that must all be present, with these values.
                              type: object
                              additionalProperties:
                                type: string
                            matchExpressions:
                              description: Rules on labels that must all hold.
                              type: array
                              items:
                                required:
                                - key
                                - operator
                                type: object
                                properties:
                                  key:
                                    description: The label or field to look at.
                                    type: string
                                  operator:
                                    description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist. Node selectors
                                      also know Gt and Lt.'
                                    type: string
                                  values:
                                    description: What to compare with. Leave it out for Exists and DoesNotExist.
                                    type: array
                                    items:
                                      type: string
                        fieldSelector:
                          description: Matches clusters by provider, region or zone.
                          type: object
                          properties:
                            matchExpressions:
                              description: Rules that must all hold. The keys are provider, region and zone; the operators
                                are In and NotIn.
                              type: array
                              items:
                                required:
                                - key
                                - operator
                                type: object
                                properties:
                                  key:
                                    description: The label or field to look at.
                                    type: string
                                  operator:
                                    description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist. Node selectors
                                      also know Gt and Lt.'
                                    type: string
                                  values:
                                    description: What to compare with. Leave it out for Exists and DoesNotExist.
                                    type: array
                                    items:
                                      type: string
                        clusterNames:
                          description: Matches only the clusters with these names.
                          type: array
                          items:
                            type: string
                        exclude:
                          description: Names of clusters that never match.
                          type: array
                          items:
                            type: string
                        affinityName:
                          description: A name for this term, shown in status while the term is in use.
                          maxLength: 32
                          minLength: 1
                          type: string
                        overflowAffinities:
                          description: Further groups of clusters, filled in order with the replicas that this term's own
                            clusters cannot hold.
                          type: array
                          items:
                            required:
                            - affinityName
                            type: object
                            properties:
                              labelSelector:
                                description: Matches clusters by their labels.
                                type: object
                                x-kubernetes-map-type: atomic
                                properties:
                                  matchLabels:
                                    description: Labels that must all be present, with these values.
                                    type: object
                                    additionalProperties:
                                      type: string
                                  matchExpressions:
                                    description: Rules on labels that must all hold.
                                    type: array
                                    items:
                                      required:
                                      - key
                                      - operator
                                      type: object
                                      properties:
                                        key:
                                          description: The label or field to look at.
                                          type: string
                                        operator:
                                          description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist.
                                            Node selectors also know Gt and Lt.'
                                          type: string
                                        values:
                                          description: What to compare with. Leave it out for Exists and DoesNotExist.
                                          type: array
                                          items:
                                            type: string
                              fieldSelector:
                                description: Matches clusters by provider, region or zone.
                                type: object
                                properties:
                                  matchExpressions:
                                    description: Rules that must all hold. The keys are provider, region and zone; the operators
                                      are In and NotIn.
                                    type: array
                                    items:
                                      required:
                                      - key
                                      - operator
                                      type: object
                                      properties:
                                        key:
                                          description: The label or field to look at.
                                          type: string
                                        operator:
                                          description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist.
                                            Node selectors also know Gt and Lt.'
                                          type: string
                                        values:
                                          description: What to compare with. Leave it out for Exists and DoesNotExist.
                                          type: array
                                          items:
                                            type: string
                              clusterNames:
                                description: Matches only the clusters with these names.
                                type: array
                                items:
                                  type: string
                              exclude:
                                description: Names of clusters that never match.
                                type: array
                                items:
                                  type: string
                              affinityName:
                                description: A name for this tier.
                                maxLength: 32
                                minLength: 1
                                type: string
                  clusterTolerations:
                    description: The cluster taints that this workload puts up with.
                    type: array
                    items:
                      type: object
                      properties:
                        key:
                          description: The taint key to tolerate. Empty, with operator Exists, tolerates every key.
                          type: string
                        operator:
                          description: Equal (the default) compares the taint's value; Exists accepts any value. Gt and Lt
                            compare integers, for node taints only.
                          type: string
                        value:
                          description: The taint value to tolerate, or to compare with.
                          type: string
                        effect:
                          description: The taint effect to tolerate. Empty tolerates every effect.
                          type: string
                        tolerationSeconds:
                          description: How long to stay after a NoExecute taint appears. Unset means for ever.
                          format: int64
                          type: integer
                  spreadConstraints:
                    description: How many clusters, zones, regions or other groups the workload must span.
                    type: array
                    items:
                      type: object
                      properties:
                        spreadByField:
                          description: Groups clusters by this property. Use either this or spreadByLabel.
                          enum:
                          - cluster
                          - region
                          - zone
                          - provider
                          type: string
                        spreadByLabel:
                          description: Groups clusters by their value for this label key.
                          type: string
                        minGroups:
                          description: The fewest groups that the workload must reach.
                          type: integer
                        maxGroups:
                          description: The most groups that the workload may reach.
                          type: integer
                  replicaScheduling:
                    description: How replicas are given to the chosen clusters. Without it, each cluster runs all of them.
                    type: object
                    properties:
                      replicaSchedulingType:
                        default: Divided
                        description: Duplicated runs all the replicas on every chosen cluster. Divided shares them out.
                        enum:
                        - Duplicated
                        - Divided
                        type: string
                      replicaDivisionPreference:
                        description: 'For Divided: Aggregated packs replicas into few clusters, and Weighted follows weightPreference.'
                        enum:
                        - Aggregated
                        - Weighted
                        type: string
                      weightPreference:
                        description: The weights for a Weighted division. Without it, clusters weigh the same.
                        type: object
                        properties:
                          staticWeightList:
                            description: Fixed weights for groups of clusters.
                            type: array
                            items:
                              required:
                              - targetCluster
                              - weight
                              type: object
                              properties:
                                targetCluster:
                                  description: The clusters that get this weight.
                                  type: object
                                  properties:
                                    labelSelector:
                                      description: Matches clusters by their labels.
                                      type: object
                                      x-kubernetes-map-type: atomic
                                      properties:
                                        matchLabels:
                                          description: Labels that must all be present, with these values.
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          description: Rules on labels that must all hold.
                                          type: array
                                          items:
                                            required:
                                            - key
                                            - operator
                                            type: object
                                            properties:
                                              key:
                                                description: The label or field to look at.
                                                type: string
                                              operator:
                                                description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist.
                                                  Node selectors also know Gt and Lt.'
                                                type: string
                                              values:
                                                description: What to compare with. Leave it out for Exists and DoesNotExist.
                                                type: array
                                                items:
                                                  type: string
                                    fieldSelector:
                                      description: Matches clusters by provider, region or zone.
                                      type: object
                                      properties:
                                        matchExpressions:
                                          description: Rules that must all hold. The keys are provider, region and zone; the
                                            operators are In and NotIn.
                                          type: array
                                          items:
                                            required:
                                            - key
                                            - operator
                                            type: object
                                            properties:
                                              key:
                                                description: The label or field to look at.
                                                type: string
                                              operator:
                                                description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist.
                                                  Node selectors also know Gt and Lt.'
                                                type: string
                                              values:
                                                description: What to compare with. Leave it out for Exists and DoesNotExist.
                                                type: array
                                                items:
                                                  type: string
                                    clusterNames:
                                      description: Matches only the clusters with these names.
                                      type: array
                                      items:
                                        type: string
                                    exclude:
                                      description: Names of clusters that never match.
                                      type: array
                                      items:
                                        type: string
                                weight:
                                  description: The share of each matching cluster, relative to the other clusters' weights.
                                  format: int64
                                  minimum: 1
                                  type: integer
                          dynamicWeight:
                            description: AvailableReplicas weighs each cluster by the replicas it has room for, and overrides
                              staticWeightList.
                            enum:
                            - AvailableReplicas
                            type: string
                  workloadAffinity:
                    description: Places the workload with, or away from, other workloads.
                    type: object
                    properties:
                      affinity:
                        description: Keeps the workload on the clusters where its group runs.
                        required:
                        - groupByLabelKey
                        type: object
                        properties:
                          groupByLabelKey:
                            description: Workloads with the same value for this label form a group.
                            type: string
                      antiAffinity:
                        description: Keeps the workload off the clusters where its group runs.
                        required:
                        - groupByLabelKey
                        type: object
                        properties:
                          groupByLabelKey:
                            description: Workloads with the same value for this label form a group.
                            type: string
              scheduling:
                description: 'Settings that only moorage knows: preferences, limits, preemption, queues, gangs and dependencies.'
                type: object
                properties:
                  preferredClusters:
                    description: Clusters to favour among those that fit.
                    type: array
                    items:
                      required:
                      - weight
                      - affinity
                      type: object
                      properties:
                        weight:
                          description: How much this preference counts, from 1 to 100.
                          format: int32
                          maximum: 100
                          minimum: 1
                          type: integer
                        affinity:
                          description: The clusters that are preferred.
                          type: object
                          properties:
                            labelSelector:
                              description: Matches clusters by their labels.
                              type: object
                              x-kubernetes-map-type: atomic
                              properties:
                                matchLabels:
                                  description: Labels that must all be present, with these values.
                                  type: object
                                  additionalProperties:
                                    type: string
                                matchExpressions:
                                  description: Rules on labels that must all hold.
                                  type: array
                                  items:
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    properties:
                                      key:
                                        description: The label or field to look at.
                                        type: string
                                      operator:
                                        description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist. Node
                                          selectors also know Gt and Lt.'
                                        type: string
                                      values:
                                        description: What to compare with. Leave it out for Exists and DoesNotExist.
                                        type: array
                                        items:
                                          type: string
                            fieldSelector:
                              description: Matches clusters by provider, region or zone.
                              type: object
                              properties:
                                matchExpressions:
                                  description: Rules that must all hold. The keys are provider, region and zone; the operators
                                    are In and NotIn.
                                  type: array
                                  items:
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    properties:
                                      key:
                                        description: The label or field to look at.
                                        type: string
                                      operator:
                                        description: 'How to compare it with values: In, NotIn, Exists or DoesNotExist. Node
                                          selectors also know Gt and Lt.'
                                        type: string
                                      values:
                                        description: What to compare with. Leave it out for Exists and DoesNotExist.
                                        type: array
                                        items:
                                          type: string
                            clusterNames:
                              description: Matches only the clusters with these names.
                              type: array
                              items:
                                type: string
                            exclude:
                              description: Names of clusters that never match.
                              type: array
                              items:
                                type: string
                  minReplicasPerCluster:
                    description: A cluster gets at least this many replicas, or none.
                    format: int32
                    minimum: 0
                    type: integer
                  maxReplicasPerCluster:
                    description: No cluster gets more replicas than this.
                    format: int32
                    minimum: 0
                    type: integer
                  allowPartial:
                    description: Place the replicas that fit when not all of them do.
                    type: boolean
                  softSpread:
                    description: Spread as far as possible when the spread constraints cannot be met, instead of failing.
                    type: boolean
                  failBackAfterSeconds:
                    description: Return to an earlier clusterAffinities term once it has been fit for this long.
                    format: int32
                    minimum: 0
                    type: integer
                  move:
                    description: 'When placed replicas may move to another cluster. OnFailure: not for a scale-up, a rebalance
                      or a fail-back. Never: only for a requested reschedule. The default is OnFailure for StatefulSets, Jobs
                      and components, and Always for the rest.'
                    enum:
                    - Always
                    - OnFailure
                    - Never
                    type: string
                  overlapSeconds:
                    description: How long moved replicas keep running, where nobody reports whether their replacements are
                      ready.
                    format: int32
                    minimum: 0
                    type: integer
                  preemptionPolicy:
                    description: PreemptLowerPriority may take room from bindings of a lower schedulePriority, in any namespace.
                      Either value overrides schedulePriority.preemptionPolicy.
                    enum:
                    - Never
                    - PreemptLowerPriority
                    type: string
                  holdRoomAfterSeconds:
                    description: Once the binding has waited this long, room is kept for it as it frees. Nothing is evicted
                      for that.
                    format: int32
                    minimum: 0
                    type: integer
                  minAvailable:
                    description: Preemption never takes this binding below this many replicas.
                    format: int32
                    minimum: 0
                    type: integer
                  queue:
                    description: The Queue whose quota this binding counts against.
                    type: string
                  gang:
                    description: Places this binding together with others, or not at all.
                    required:
                    - name
                    - minMembers
                    type: object
                    properties:
                      name:
                        description: Bindings of one namespace that share this name form a gang.
                        minLength: 1
                        type: string
                      minMembers:
                        description: No member is placed until this many can be.
                        format: int32
                        minimum: 1
                        type: integer
                      timeoutSeconds:
                        description: How long members hold their room while they wait for the rest. The default is 30.
                        format: int32
                        minimum: 1
                        type: integer
                  dependsOn:
                    description: Bindings that this one is placed after, and near.
                    type: array
                    items:
                      required:
                      - name
                      type: object
                      properties:
                        name:
                          description: A binding in the same namespace that must be placed first.
                          minLength: 1
                          type: string
                        sameCluster:
                          description: Run only on clusters where that binding runs.
                          type: boolean
                        maxNetworkCost:
                          description: Run only on clusters that reach that binding at this network cost or less.
                          format: int64
                          minimum: 0
                          type: integer
              schedulerName:
                description: The scheduler profile that decides this binding. Empty means default-scheduler.
                type: string
              schedulePriority:
                description: The binding's rank when several compete.
                type: object
                properties:
                  priority:
                    default: 0
                    description: Higher numbers are decided first.
                    format: int32
                    type: integer
                  preemptionPolicy:
                    description: PreemptLowerPriority may evict bindings of a lower priority in the same namespace. Absent
                      means never.
                    enum:
                    - PreemptLowerPriority
                    type: string
              rescheduleTriggeredAt:
                description: Set this to a time after status.lastScheduledTime to have the binding placed afresh.
                format: date-time
                type: string
              suspension:
                description: Pauses scheduling or delivery.
                type: object
                properties:
                  scheduling:
                    description: While true, the scheduler leaves this binding alone.
                    type: boolean
                  dispatching:
                    description: While true, nothing is delivered to any cluster.
                    type: boolean
                  dispatchingOnClusters:
                    description: Pauses delivery to some clusters only.
                    type: object
                    properties:
                      clusterNames:
                        description: The clusters that get no updates.
                        type: array
                        items:
                          type: string
              clusters:
                description: The placement, on Karmada. Standalone it is only a starting point, and the result is in status.clusters.
                type: array
                items:
                  required:
                  - name
                  type: object
                  properties:
                    name:
                      description: The cluster's name.
                      type: string
                    replicas:
                      description: The replicas on that cluster; absent or 0 for a workload that has none.
                      format: int32
                      type: integer
                    components:
                      description: The components that were placed there, if the workload has several and must be on exactly
                        one cluster.
                      type: array
                      items:
                        required:
                        - name
                        - replicas
                        type: object
                        properties:
                          name:
                            description: The name of an entry of spec.components.
                            type: string
                          replicas:
                            description: How many replicas it had when it was placed.
                            format: int32
                            type: integer
              gracefulEvictionTasks:
                description: Clusters that the workload is leaving. They are not chosen while they are listed.
                type: array
                items:
                  required:
                  - fromCluster
                  - producer
                  - reason
                  type: object
                  properties:
                    fromCluster:
                      description: The cluster that the workload is leaving.
                      type: string
                    producer:
                      description: The controller that started the eviction.
                      type: string
                    reason:
                      description: Why, as one CamelCase word.
                      maxLength: 32
                      minLength: 1
                      type: string
                    message:
                      description: Why, for people.
                      maxLength: 1024
                      type: string
                    replicas:
                      description: How many replicas are leaving.
                      format: int32
                      type: integer
                    purgeMode:
                      description: When the old copy goes; the values are those of failover.application.purgeMode.
                      enum:
                      - Directly
                      - Gracefully
                      - Never
                      - Immediately
                      - Graciously
                      type: string
                    gracePeriodSeconds:
                      description: The longest to wait for the new copy before removing the old.
                      format: int32
                      type: integer
                    suppressDeletion:
                      description: Keeps the old copy until someone clears this.
                      type: boolean
                    creationTimestamp:
                      description: When the eviction began.
                      format: date-time
                      type: string
                    clustersBeforeFailover:
                      description: Where the workload ran before the eviction.
                      type: array
                      items:
                        type: string
                    preservedLabelState:
                      description: Values taken from the old copy's status, to be set as labels on the new one.
                      type: object
                      additionalProperties:
                        type: string
              workloadAffinityGroups:
                description: The groups that placement.workloadAffinity puts this workload in.
                type: object
                properties:
                  affinityGroup:
                    description: The group that this workload runs with.
                    type: string
                  antiAffinityGroup:
                    description: The group that this workload stays away from.
                    type: string
              failover:
                description: How Karmada's controllers move the workload after a failure.
                type: object
                properties:
                  application:
                    description: What to do when the workload is unhealthy on a cluster.
                    required:
                    - decisionConditions
                    type: object
                    properties:
                      decisionConditions:
                        description: When to give up on a cluster.
                        type: object
                        properties:
                          tolerationSeconds:
                            default: 300
                            description: How long the workload may be unhealthy before it is moved.
                            format: int32
                            type: integer
                      purgeMode:
                        default: Gracefully
                        description: 'When the old copy goes: Directly, Gracefully (once the new one is healthy) or Never.
                          Immediately and Graciously are older names for the first two.'
                        enum:
                        - Directly
                        - Gracefully
                        - Never
                        - Immediately
                        - Graciously
                        type: string
                      gracePeriodSeconds:
                        description: The longest that a graceful purge waits for the new copy.
                        format: int32
                        type: integer
                      statePreservation:
                        description: Status values to hand to the new copy.
                        required:
                        - rules
                        type: object
                        properties:
                          rules:
                            description: The values to carry over.
                            type: array
                            items:
                              required:
                              - aliasLabelName
                              - jsonPath
                              type: object
                              properties:
                                aliasLabelName:
                                  description: The label that carries the value to the new cluster.
                                  type: string
                                jsonPath:
                                  description: Where to find the value in the workload's status.
                                  type: string
                  cluster:
                    description: What to do when a whole cluster fails.
                    type: object
                    properties:
                      purgeMode:
                        default: Gracefully
                        description: 'When the old copy goes: Directly, or Gracefully (once the new one is healthy).'
                        enum:
                        - Directly
                        - Gracefully
                        type: string
                      statePreservation:
                        description: Status values to hand to the new copy.
                        required:
                        - rules
                        type: object
                        properties:
                          rules:
                            description: The values to carry over.
                            type: array
                            items:
                              required:
                              - aliasLabelName
                              - jsonPath
                              type: object
                              properties:
                                aliasLabelName:
                                  description: The label that carries the value to the new cluster.
                                  type: string
                                jsonPath:
                                  description: Where to find the value in the workload's status.
                                  type: string
              requiredBy:
                description: Bindings that need this workload beside them; Karmada delivers it to their clusters too.
                type: array
                items:
                  required:
                  - name
                  type: object
                  properties:
                    name:
                      description: The name of the binding that needs this workload.
                      type: string
                    namespace:
                      description: Its namespace; empty for a ClusterResourceBinding.
                      type: string
                    clusters:
                      description: Where that binding is placed.
                      type: array
                      items:
                        required:
                        - name
                        type: object
                        properties:
                          name:
                            description: The cluster's name.
                            type: string
                          replicas:
                            description: The replicas on that cluster; absent or 0 for a workload that has none.
                            format: int32
                            type: integer
                          components:
                            description: The components that were placed there, if the workload has several and must be on
                              exactly one cluster.
                            type: array
                            items:
                              required:
                              - name
                              - replicas
                              type: object
                              properties:
                                name:
                                  description: The name of an entry of spec.components.
                                  type: string
                                replicas:
                                  description: How many replicas it had when it was placed.
                                  format: int32
                                  type: integer
              propagateDeps:
                description: Has Karmada also deliver what the workload refers to, such as ConfigMaps and Secrets.
                type: boolean
              conflictResolution:
                default: Abort
                description: What Karmada does when a member cluster already has an object of this name.
                enum:
                - Abort
                - Overwrite
                type: string
              preserveResourcesOnDeletion:
                description: Has Karmada leave the delivered copies in place when the workload is deleted.
                type: boolean
          status:
            description: The decision, and the reasons for it.
            type: object
            properties:
              clusters:
                description: Where the workload is placed. Present, even if empty, once the scheduler has decided.
                type: array
                items:
                  required:
                  - name
                  type: object
                  properties:
                    name:
                      description: The cluster's name.
                      type: string
                    replicas:
                      description: The replicas on that cluster; absent or 0 for a workload that has none.
                      format: int32
                      type: integer
                    components:
                      description: The components that were placed there, if the workload has several and must be on exactly
                        one cluster.
                      type: array
                      items:
                        required:
                        - name
                        - replicas
                        type: object
                        properties:
                          name:
                            description: The name of an entry of spec.components.
                            type: string
                          replicas:
                            description: How many replicas it had when it was placed.
                            format: int32
                            type: integer
              leaving:
                description: Replicas that have been moved, and must keep running until their replacements are ready.
                type: array
                items:
                  required:
                  - name
                  type: object
                  properties:
                    name:
                      description: The cluster.
                      type: string
                    replicas:
                      description: How many keep running there, on top of its entry in status.clusters.
                      format: int32
                      type: integer
                    since:
                      description: When they began to leave.
                      format: date-time
                      type: string
              conditions:
                description: The Scheduled condition says whether the last decision succeeded, and Running whether the workload
                  runs.
                type: array
                items:
                  required:
                  - type
                  - status
                  type: object
                  properties:
                    type:
                      description: What is being reported on, such as Scheduled or Ready.
                      type: string
                    status:
                      description: True, False or Unknown.
                      type: string
                    reason:
                      description: The cause, as one CamelCase word for programs.
                      type: string
                    message:
                      description: The cause, for people.
                      type: string
                    observedGeneration:
                      description: The metadata.generation that this condition speaks about.
                      format: int64
                      type: integer
                    lastTransitionTime:
                      description: When status last changed.
                      format: date-time
                      type: string
              ready:
                description: How many replicas are ready, such as 9/12; or Completed or Failed. Absent where no cluster reports.
                type: string
              observedGeneration:
                description: The metadata.generation that the last decision was for, whether it succeeded or not; -1 before
                  the first.
                format: int64
                type: integer
              replicas:
                description: How many of spec.replicas are placed, for the scale subresource. Of Duplicated copies, it counts
                  the largest.
                format: int32
                type: integer
              selector:
                description: A label selector that matches no pod, because an autoscaler refuses a target without one.
                type: string
                default: moorage.dev/pods=elsewhere
              schedulerObservedGeneration:
                description: The metadata.generation that the scheduler last dealt with.
                format: int64
                type: integer
              schedulerObservingAffinityName:
                description: The clusterAffinities term in use.
                type: string
              lastScheduledTime:
                description: When the binding was last placed.
                format: date-time
                type: string
              aggregatedStatus:
                description: How the workload is doing on each cluster, written by whatever delivers it.
                type: array
                items:
                  required:
                  - clusterName
                  type: object
                  properties:
                    clusterName:
                      description: The member cluster that this report is from.
                      type: string
                    applied:
                      description: Whether the workload was delivered there.
                      type: boolean
                    appliedMessage:
                      description: Why delivery failed, if it did.
                      type: string
                    health:
                      description: Whether the workload is healthy there.
                      enum:
                      - Healthy
                      - Unhealthy
                      - Unknown
                      type: string
                    status:
                      description: The workload's own status there, in whatever form its kind has.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
              appliedPlacement:
                description: The scheduler's own record of what its decision was made for.
                type: object
                x-kubernetes-map-type: atomic
                properties:
                  placement:
                    description: The placement that the decision was made for, as JSON.
                    type: string
                  requests:
                    description: 'What one replica was counted as: millicores for cpu, whole units for other resources.'
                    type: object
                    additionalProperties:
                      format: int64
                      type: integer
                  promises:
                    description: Recently added replicas that a cluster's reported usage may not include yet.
                    type: array
                    items:
                      required:
                      - cluster
                      - since
                      type: object
                      properties:
                        cluster:
                          description: The cluster that was given more replicas.
                          type: string
                        replicas:
                          description: How many were added.
                          format: int32
                          type: integer
                        since:
                          description: When they were added.
                          format: date-time
                          type: string
                        used:
                          description: The use that the cluster had reported or been promised before them. Growth past it
                            counts as these replicas.
                          type: object
                          additionalProperties:
                            format: int64
                            type: integer
                  notes:
                    description: What plugins remember from one decision to the next.
                    type: object
                    additionalProperties:
                      type: string
                  move:
                    description: What status.leaving waits for.
                    type: object
                    properties:
                      reason:
                        description: Why replicas are leaving, as one CamelCase word.
                        type: string
                      replicas:
                        description: How many must be ready on the chosen clusters for the last of them to go.
                        format: int64
                        type: integer
                      notBefore:
                        description: None of them goes before this time.
                        format: date-time
                        type: string
              nominated:
                description: Room held for this binding after a preemption.
                required:
                - expires
                type: object
                x-kubernetes-map-type: atomic
                properties:
                  clusters:
                    description: The room that is held.
                    type: array
                    items:
                      required:
                      - name
                      type: object
                      properties:
                        name:
                          description: The cluster's name.
                          type: string
                        replicas:
                          description: The replicas on that cluster; absent or 0 for a workload that has none.
                          format: int32
                          type: integer
                        components:
                          description: The components that were placed there, if the workload has several and must be on exactly
                            one cluster.
                          type: array
                          items:
                            required:
                            - name
                            - replicas
                            type: object
                            properties:
                              name:
                                description: The name of an entry of spec.components.
                                type: string
                              replicas:
                                description: How many replicas it had when it was placed.
                                format: int32
                                type: integer
                  expires:
                    description: When the room is released if the binding is still not placed.
                    format: date-time
                    type: string
                  victims:
                    description: The bindings that give up the room.
                    type: array
                    items:
                      required:
                      - name
                      type: object
                      properties:
                        namespace:
                          description: The preempted binding's namespace; empty for a ClusterResourceBinding.
                          type: string
                        name:
                          description: The preempted binding's name.
                          type: string
                        uid:
                          description: The preempted binding's UID.
                          type: string
                        keep:
                          description: The placement that it is left with.
                          type: array
                          items:
                            required:
                            - name
                            type: object
                            properties:
                              name:
                                description: The cluster's name.
                                type: string
                              replicas:
                                description: The replicas on that cluster; absent or 0 for a workload that has none.
                                format: int32
                                type: integer
                              components:
                                description: The components that were placed there, if the workload has several and must be
                                  on exactly one cluster.
                                type: array
                                items:
                                  required:
                                  - name
                                  - replicas
                                  type: object
                                  properties:
                                    name:
                                      description: The name of an entry of spec.components.
                                      type: string
                                    replicas:
                                      description: How many replicas it had when it was placed.
                                      format: int32
                                      type: integer
              decision:
                description: The reasons behind the last decision.
                type: object
                x-kubernetes-map-type: atomic
                properties:
                  summary:
                    description: The clusters and their replicas on one line, shortened if there are many.
                    type: string
                  unplacedReplicas:
                    description: How many replicas have no cluster.
                    format: int32
                    type: integer
                  scores:
                    description: The best of the chosen clusters, and the runners-up.
                    type: array
                    items:
                      required:
                      - cluster
                      type: object
                      properties:
                        cluster:
                          description: The cluster's name.
                          type: string
                        total:
                          description: The weighted sum of its scores.
                          format: int64
                          type: integer
                        room:
                          description: How many replicas it had room for, where that is known.
                          format: int64
                          type: integer
                        plugins:
                          description: The score from each plugin.
                          type: object
                          additionalProperties:
                            format: int64
                            type: integer
                  rejections:
                    description: Why clusters were ruled out.
                    type: array
                    items:
                      type: object
                      properties:
                        plugin:
                          description: The plugin that refused.
                          type: string
                        reason:
                          description: Why it refused.
                          type: string
                        count:
                          description: How many clusters it refused for this reason.
                          format: int32
                          type: integer
                        clusters:
                          description: The first few of them.
                          type: array
                          items:
                            type: string
                        detail:
                          description: The particulars, such as which taint, or how much is missing.
                          type: string
                  notes:
                    description: What the decision could not check.
                    type: array
                    items:
                      type: string
                  move:
                    description: 'If it moved replicas: from where, to where, and why.'
                    type: string
            default:
              observedGeneration: -1
