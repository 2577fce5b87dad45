# A sidecar filters and scores clusters for the workloads that ask for licences.
apiVersion: moorage.dev/v1alpha1
kind: SchedulerConfiguration
extenders:
  - urlPrefix: http://127.0.0.1:8888/licences
    filterVerb: filter
    prioritizeVerb: prioritize
    weight: 2
    httpTimeout: 2s
    clusterCacheCapable: true   # send names, not whole Clusters
    ignorable: false            # while it is down, these workloads stay where they are
    managedResources:
      - name: example.com/licence
        ignoredByScheduler: true   # the extender counts licences; clusters do not report them
