# A binding picks a profile with spec.schedulerName. One that names neither of these is left alone.
apiVersion: moorage.dev/v1alpha1
kind: SchedulerConfiguration
profiles:
  - schedulerName: default-scheduler
  # Batch work goes to cheap clusters, and packs them so that others stay free.
  - schedulerName: batch
    plugins:
      multiPoint:
        enabled: [{name: ClusterProperty, weight: 3}]
    pluginConfig:
      - name: ClusterProperty
        args:
          properties: [{key: example.com/price, prefer: Low}]
      - name: FreeRoom
        args: {strategy: MostAllocated}
