# Each flag of `moorage run` with a valid value. The tests fill in what is in braces.
values:
  --kubeconfig: '{absent}'
  --master: https://{address}
  --config: '{config}'
  --mode: auto
  --preset: default
  --scheduler-name: batch
  --kube-api-qps: '2.5'
  --kube-api-burst: '2'
  --metrics-bind-address: '{address}'
  --health-probe-bind-address: '{address}'
  --leader-elect-resource-name: moorage
  --leader-elect-resource-namespace: ops
  --leader-elect-lease-duration: 1m30s
  --leader-elect-renew-deadline: 10s
  --leader-elect-retry-period: 500ms
  --plugins: '*'
  --feature-gates: Failover=true
  --rate-limiter-base-delay: 1s
  --rate-limiter-max-delay: 10s
  --logging-format: text
  -v: '2'
  --v: '2'
  --scheduler-estimator-timeout: 1s
  --log-flush-frequency: 1s
  --rate-limiter-bucket-size: '2'
  --scheduler-estimator-port: '2'
  --log-file-max-size: '2'
  --rate-limiter-qps: '2.5'
  --profiling-bind-address: '{address}'
  --scheduler-estimator-service-namespace: unused
  --scheduler-estimator-service-prefix: unused
  --scheduler-estimator-ca-file: unused
  --scheduler-estimator-cert-file: unused
  --scheduler-estimator-key-file: unused
  --alsologtostderrthreshold: '2'
  --log-backtrace-at: main.go:1
  --log-dir: unused
  --log-file: unused
  --stderrthreshold: '2'
  --vmodule: scheduler=4
  --log-json-info-buffer-size: '0'
  --log-text-info-buffer-size: '0'
switches: [--shadow, --leader-elect, --enable-empty-workload-propagation, --enable-scheduler-estimator, --enable-pprof,
  --disable-scheduler-estimator-in-pull-mode, --insecure-skip-estimator-verify, --add-dir-header, --alsologtostderr, --legacy-stderr-threshold-behavior,
  --logtostderr, --one-output, --skip-headers, --skip-log-headers, --log-json-split-stream, --log-text-split-stream]
booleans: ['1', t, T, 'true', 'True', 'TRUE', '0', f, F, 'false', 'False', 'FALSE']
choices:
  --mode: [auto, standalone, karmada]
  --preset: [default, karmada]
  --logging-format: [text, json]
feature gates: [AllAlpha, AllBeta, ContextualLogging, ControllerPriorityQueue, CustomizedClusterResourceModeling, Failover,
  FederatedQuotaEnforcement, GracefulEviction, LoggingAlphaOptions, LoggingBetaOptions, MultiClusterService, MultiplePodTemplatesScheduling,
  PriorityBasedScheduling, PropagateDeps, PropagationPolicyPreemption, ResourceQuotaEstimate, SchedulingOvercommitProtection,
  StatefulFailoverInjection, WorkloadAffinity]
plugins: [APIEnablement, TaintToleration, ClusterAffinity, SpreadConstraint, ClusterEviction, ClusterLocality, WorkloadAffinity,
  WorkloadAntiAffinity]
