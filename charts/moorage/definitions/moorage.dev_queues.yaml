# Generated from framework/api by `python -m moorage.controller.crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.moorage.dev
spec:
  group: moorage.dev
  scope: Cluster
  names:
    kind: Queue
    listKind: QueueList
    plural: queues
    singular: queue
    shortNames:
    - mqueue
    categories:
    - moorage
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Used
      type: string
      jsonPath: .status.used
    - name: Pending
      type: integer
      jsonPath: .status.pending
    - name: Scheduled
      type: integer
      jsonPath: .status.scheduled
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: A share of the fleet, used by the bindings that name it in scheduling.queue.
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
            description: The quota, and who may use it.
            type: object
            properties:
              guaranteed:
                description: The amount of each resource that this queue is entitled to, across the fleet.
                type: object
                additionalProperties:
                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+\.?[0-9]*|\.[0-9]+))?$
                  x-kubernetes-preserve-unknown-fields: true
              max:
                description: The most of each resource that this queue may use, borrowing included.
                type: object
                additionalProperties:
                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+\.?[0-9]*|\.[0-9]+))?$
                  x-kubernetes-preserve-unknown-fields: true
              namespaces:
                description: The namespaces whose bindings may use this queue. Empty means all.
                type: array
                items:
                  type: string
              maxPriority:
                description: A binding with a higher schedulePriority is not placed through this queue.
                format: int32
                type: integer
          status:
            description: Current use, written by the scheduler.
            type: object
            properties:
              used:
                description: What the queue's placed bindings request, by resource.
                type: object
                additionalProperties:
                  type: string
              pending:
                description: How many of its bindings are waiting to be placed.
                format: int32
                type: integer
              scheduled:
                description: How many of its bindings are placed.
                format: int32
                type: integer
