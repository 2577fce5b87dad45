# Generated from framework/api by `python -m moorage.controller.crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusters.cluster.karmada.io
spec:
  group: cluster.karmada.io
  scope: Cluster
  names:
    kind: Cluster
    listKind: ClusterList
    plural: clusters
    singular: cluster
    shortNames:
    - mcluster
    categories:
    - moorage
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Region
      type: string
      jsonPath: .spec.region
    - name: CPU
      type: string
      jsonPath: .*['capacity','resourceSummary.allocatable'].cpu
    - name: Memory
      type: string
      jsonPath: .*['capacity','resourceSummary.allocatable'].memory
    - name: Provider
      type: string
      jsonPath: .spec.provider
      priority: 1
    - name: Version
      type: string
      jsonPath: .status.kubernetesVersion
      priority: 1
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: A Kubernetes cluster that workloads can be placed on.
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
            description: Where the cluster is, what it can hold, and how to reach it.
            type: object
            properties:
              provider:
                description: Who runs the infrastructure, such as a cloud's name.
                type: string
              region:
                description: The region that the cluster is in.
                type: string
              zone:
                description: The older form of zones, for a single zone.
                type: string
              zones:
                description: The zones that the cluster spans.
                type: array
                items:
                  type: string
              taints:
                description: Marks that repel workloads without a matching toleration.
                type: array
                x-kubernetes-list-map-keys:
                - key
                - effect
                - value
                x-kubernetes-list-type: map
                items:
                  required:
                  - key
                  - effect
                  type: object
                  properties:
                    key:
                      description: What the taint is about.
                      type: string
                    value:
                      default: ''
                      description: A value that tolerations can match.
                      type: string
                    effect:
                      description: 'For workloads that do not tolerate it: NoSchedule keeps new ones off, PreferNoSchedule
                        makes the cluster a last choice, and NoExecute also moves away those that are there.'
                      enum:
                      - NoExecute
                      - NoSchedule
                      - PreferNoSchedule
                      type: string
                    timeAdded:
                      description: When the taint appeared. A toleration's seconds count from here.
                      format: date-time
                      type: string
              capacity:
                description: 'What the cluster can hold, by resource: for example cpu: 64, memory: 256Gi. It stands in for
                  status.resourceSummary.allocatable, which a plain apply cannot set.'
                type: object
                additionalProperties:
                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+\.?[0-9]*|\.[0-9]+))?$
                  x-kubernetes-preserve-unknown-fields: true
              nodePools:
                description: The cluster's nodes, from which its totals follow. Where a collector reports the nodes, only
                  the growth up to maxCount is taken from here.
                type: array
                items:
                  required:
                  - name
                  - allocatable
                  type: object
                  properties:
                    name:
                      description: A name for the pool.
                      type: string
                    count:
                      description: How many nodes it has.
                      format: int32
                      minimum: 0
                      type: integer
                    maxCount:
                      description: How many nodes it can grow to, if it autoscales.
                      format: int32
                      minimum: 0
                      type: integer
                    allocatable:
                      description: 'What one node offers to pods, by resource: for example cpu: 8, memory: 32Gi.'
                      type: object
                      additionalProperties:
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+\.?[0-9]*|\.[0-9]+))?$
                        x-kubernetes-preserve-unknown-fields: true
                    labels:
                      description: The labels of each node.
                      type: object
                      additionalProperties:
                        type: string
                    taints:
                      description: The taints of each node.
                      type: array
                      items:
                        required:
                        - key
                        - effect
                        type: object
                        properties:
                          key:
                            description: What the taint is about.
                            type: string
                          value:
                            description: A value that tolerations can match.
                            type: string
                          effect:
                            description: NoSchedule and NoExecute keep off the pods that do not tolerate it.
                            enum:
                            - NoExecute
                            - NoSchedule
                            - PreferNoSchedule
                            type: string
              resourceModels:
                description: Grades that sort nodes by their free resources, for a closer estimate of room.
                type: array
                items:
                  required:
                  - grade
                  - ranges
                  type: object
                  properties:
                    grade:
                      description: The number of this grade; higher grades have more free.
                      format: int32
                      type: integer
                    ranges:
                      description: The bounds of the grade, for each resource.
                      type: array
                      items:
                        required:
                        - name
                        - min
                        - max
                        type: object
                        properties:
                          name:
                            description: The resource, such as cpu or memory.
                            type: string
                          min:
                            description: The least that a node of this grade has free.
                            x-kubernetes-preserve-unknown-fields: true
                          max:
                            description: A node of this grade has less than this free.
                            x-kubernetes-preserve-unknown-fields: true
              syncMode:
                description: 'How Karmada reaches the cluster: Push or Pull.'
                type: string
              id:
                description: An identifier that tells this cluster from every other.
                type: string
              apiEndpoint:
                description: The URL of the cluster's API server.
                type: string
              secretRef:
                description: The Secret with the token and CA bundle for that API server.
                required:
                - namespace
                - name
                type: object
                properties:
                  namespace:
                    description: The Secret's namespace.
                    type: string
                  name:
                    description: The Secret's name.
                    type: string
              impersonatorSecretRef:
                description: The Secret with the token that Karmada uses to act there for its users.
                required:
                - namespace
                - name
                type: object
                properties:
                  namespace:
                    description: The Secret's namespace.
                    type: string
                  name:
                    description: The Secret's name.
                    type: string
              insecureSkipTLSVerification:
                description: Connect without checking the API server's certificate.
                type: boolean
              proxyURL:
                description: A proxy through which to reach the API server.
                type: string
              proxyHeader:
                description: HTTP headers to send to that proxy.
                type: object
                additionalProperties:
                  type: string
          status:
            description: What was last reported about the cluster.
            type: object
            properties:
              conditions:
                description: The Ready condition says whether the cluster can take work.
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
              kubernetesVersion:
                description: The version that the cluster runs.
                type: string
              apiEnablements:
                description: The APIs that the cluster serves.
                type: array
                items:
                  required:
                  - groupVersion
                  type: object
                  properties:
                    groupVersion:
                      description: An API group and version, such as apps/v1.
                      type: string
                    resources:
                      description: What the cluster serves in it.
                      type: array
                      items:
                        required:
                        - name
                        - kind
                        type: object
                        properties:
                          name:
                            description: The resource's plural name, such as deployments.
                            type: string
                          kind:
                            description: Its kind, such as Deployment.
                            type: string
              nodeSummary:
                description: Counts of its nodes.
                type: object
                properties:
                  totalNum:
                    description: How many nodes there are.
                    format: int32
                    type: integer
                  readyNum:
                    description: How many of them are ready.
                    format: int32
                    type: integer
              nodeRoom:
                description: What each node has free, and which pods it admits. The collector writes it.
                required:
                - resources
                - allocatable
                - used
                type: object
                x-kubernetes-map-type: atomic
                properties:
                  resources:
                    description: 'The resources that the other lists count: cpu in millicores, the others in whole units.'
                    type: array
                    items:
                      type: string
                  allocatable:
                    description: What all nodes offer together, tainted ones included.
                    type: array
                    items:
                      format: int64
                      type: integer
                  used:
                    description: How much of that is taken by pods, or about to be.
                    type: array
                    items:
                      format: int64
                      type: integer
                  labels:
                    description: The labels that all nodes have.
                    type: object
                    additionalProperties:
                      type: string
                  unknownLabels:
                    description: Keys that were left out for all groups.
                    type: array
                    items:
                      type: string
                  labelList:
                    description: Labels as key=value, for groups to refer to.
                    type: array
                    items:
                      type: string
                  groups:
                    description: Nodes that are alike but for what they have free.
                    type: array
                    items:
                      required:
                      - allocatable
                      - nodes
                      type: object
                      properties:
                        labels:
                          description: The labels of each node, beyond those that all of the cluster's have.
                          type: object
                          additionalProperties:
                            type: string
                        listedLabels:
                          description: More of them, by their positions in labelList.
                          type: array
                          items:
                            format: int32
                            minimum: 0
                            type: integer
                        unknownLabels:
                          description: Keys that were left out to save space, so that no rule on them can be said to hold.
                            * is every key that is not given, and metadata.name the node's name.
                          type: array
                          items:
                            type: string
                        taints:
                          description: The taints that keep pods off each node. A cordon counts as one.
                          type: array
                          items:
                            required:
                            - key
                            - effect
                            type: object
                            properties:
                              key:
                                description: What the taint is about.
                                type: string
                              value:
                                description: A value that tolerations can match.
                                type: string
                              effect:
                                description: NoSchedule and NoExecute keep off the pods that do not tolerate it.
                                enum:
                                - NoExecute
                                - NoSchedule
                                - PreferNoSchedule
                                type: string
                        allocatable:
                          description: What each node offers, or at least offers, in the order of resources.
                          type: array
                          items:
                            format: int64
                            type: integer
                        nodes:
                          description: The nodes.
                          type: array
                          items:
                            required:
                            - free
                            type: object
                            properties:
                              name:
                                description: The node's name; absent where the entry stands for several.
                                type: string
                              count:
                                description: How many nodes the entry stands for.
                                format: int32
                                type: integer
                              labels:
                                description: Its labels beyond those of its group.
                                type: object
                                additionalProperties:
                                  type: string
                              free:
                                description: What it has free, or at least has, in the order of resources.
                                type: array
                                items:
                                  format: int64
                                  type: integer
                              steps:
                                description: For each resource, the unit of more.
                                type: array
                                items:
                                  format: int64
                                  type: integer
                              more:
                                description: 'For each resource, a byte for each node in base64: how many steps it has beyond
                                  free. Where there are fewer bytes than nodes, node i has byte i * bytes / count, rounded
                                  down.'
                                type: array
                                items:
                                  type: string
              podSummary:
                description: Counts of pods that are on their way in or out.
                type: object
                properties:
                  terminating:
                    description: Pods that are being deleted and still hold their room.
                    format: int32
                    type: integer
                  nominated:
                    description: Pods that wait for a node where others were preempted for them.
                    format: int32
                    type: integer
              resourceSummary:
                description: Its resources, and how much of them is taken.
                type: object
                properties:
                  allocatable:
                    description: What the nodes offer to pods in all.
                    type: object
                    additionalProperties:
                      x-kubernetes-preserve-unknown-fields: true
                  allocated:
                    description: What the pods on nodes request.
                    type: object
                    additionalProperties:
                      x-kubernetes-preserve-unknown-fields: true
                  allocating:
                    description: What the pods still waiting for a node request.
                    type: object
                    additionalProperties:
                      x-kubernetes-preserve-unknown-fields: true
                  allocatableModelings:
                    description: The number of nodes in each resource grade.
                    type: array
                    items:
                      required:
                      - grade
                      - count
                      type: object
                      properties:
                        grade:
                          description: A grade from spec.resourceModels.
                          format: int32
                          type: integer
                        count:
                          description: How many nodes are in it.
                          format: int32
                          type: integer
              remedyActions:
                description: Actions that Karmada's remedy controller wants taken on the cluster.
                type: array
                items:
                  type: string
              taintsFirstSeen:
                description: NoExecute taints that came without timeAdded. Here timeAdded is when the scheduler first saw
                  each.
                type: array
                items:
                  required:
                  - key
                  - effect
                  type: object
                  properties:
                    key:
                      description: What the taint is about.
                      type: string
                    value:
                      description: A value that tolerations can match.
                      type: string
                    effect:
                      description: 'For workloads that do not tolerate it: NoSchedule keeps new ones off, PreferNoSchedule
                        makes the cluster a last choice, and NoExecute also moves away those that are there.'
                      enum:
                      - NoExecute
                      - NoSchedule
                      - PreferNoSchedule
                      type: string
                    timeAdded:
                      description: When the taint appeared. A toleration's seconds count from here.
                      format: date-time
                      type: string
