# A file for kube-scheduler works as it is. This one favours clusters where pods are terminating.
# To name the API server here, add `clientConnection: {kubeconfig: /path/to/kubeconfig}`.
apiVersion: kubescheduler.config.k8s.io/v1beta2
kind: KubeSchedulerConfiguration
leaderElection: {leaderElect: false}
profiles:
  - schedulerName: default-scheduler
    plugins: {score: {enabled: [{name: PodState}]}}
