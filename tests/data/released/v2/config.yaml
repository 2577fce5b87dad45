# What format 2 adds to v1/config.yaml.
headers:
  - {apiVersion: kubescheduler.config.k8s.io/v1beta1, kind: KubeSchedulerConfiguration}

args:
  Brake: [{readySeconds: 0, intervalSeconds: 5}]
  ClusterEviction: [{returnAsLastResort: false}]
  FreeRoom: [{resources: {cpu: 1, nvidia.com/gpu: 100}}]
  Moves: [{maxInFlight: 50}]
  QueueQuota: [{confineNamespaces: true}]
  StuckReplicas: [{afterSeconds: 0, growingAfterSeconds: 30, unreadyAfterSeconds: 20}]
  WorkloadAffinity: [{groupsFromLabels: true}]
