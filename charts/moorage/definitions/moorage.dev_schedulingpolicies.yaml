# Generated from framework/api by `python -m moorage.controller.crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: schedulingpolicies.moorage.dev
spec:
  group: moorage.dev
  scope: Namespaced
  names:
    kind: SchedulingPolicy
    listKind: SchedulingPolicyList
    plural: schedulingpolicies
    singular: schedulingpolicy
    shortNames:
    - mpolicy
    categories:
    - moorage
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Queue
      type: string
      jsonPath: .spec.scheduling.queue
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Gives scheduling settings to bindings in its namespace, without editing them.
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
            description: The bindings to cover, and their settings.
            type: object
            properties:
              selector:
                description: Which bindings of this namespace the policy covers, by their labels or their workload. All parts
                  must match.
                type: object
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
                  labelSelector:
                    description: Another place to write matchLabels and matchExpressions. If both places are used, both must
                      match.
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
                  kind:
                    description: Matches bindings whose workload (spec.resource) is of this kind.
                    type: string
                  name:
                    description: Matches bindings whose workload (spec.resource) has this name.
                    type: string
              scheduling:
                description: Settings for those bindings. A field in a binding's own spec.scheduling wins.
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
