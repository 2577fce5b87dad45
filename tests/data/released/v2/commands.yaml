run: {}
demo:
  --keep: {}
  --programs: {value: true}
bind:
  --filename: {value: true, repeats: true}
  -f: {value: true, repeats: true}
  --namespace: {value: true}
  -n: {value: true}
  --all: {}
  --no-replicas: {}
  --preset:
    value: true
    choices: [default, karmada]
  --output:
    value: true
    choices: [yaml, json]
  -o:
    value: true
    choices: [yaml, json]
crds:
  --own-only: {}
plugins:
  --config: {value: true}
  --preset:
    value: true
    choices: [default, karmada]
  --mode:
    value: true
    choices: [auto, standalone, karmada]
  --output:
    value: true
    choices: [table, json]
  -o:
    value: true
    choices: [table, json]
simulate:
  --filename: {value: true, repeats: true}
  -f: {value: true, repeats: true}
  --live: {}
  --nodes: {value: true, repeats: true}
  --without-cluster: {value: true, repeats: true}
  --without-region: {value: true, repeats: true}
  --each-failure:
    value: true
    choices: [cluster, region]
  --preset:
    value: true
    choices: [default, karmada]
  --config: {value: true}
  --mode:
    value: true
    choices: [auto, standalone, karmada]
  --now: {value: true}
  --output:
    value: true
    choices: [json, yaml]
  -o:
    value: true
    choices: [json, yaml]
  --report: {value: true}
  --require-all: {}
  --kubeconfig: {value: true}
  --context: {value: true}
  --enable-scheduler-estimator: {}
  --scheduler-estimator-timeout: {value: true}
  --scheduler-estimator-service-namespace: {value: true}
  --scheduler-estimator-service-prefix: {value: true}
  --scheduler-estimator-port: {value: true}
  --scheduler-estimator-ca-file: {value: true}
  --scheduler-estimator-cert-file: {value: true}
  --scheduler-estimator-key-file: {value: true}
  --insecure-skip-estimator-verify: {}
  --disable-scheduler-estimator-in-pull-mode: {}
explain:
  argument 1: {value: true, required: true}
  --namespace: {value: true}
  -n: {value: true}
  --filename: {value: true, repeats: true}
  -f: {value: true, repeats: true}
  --nodes: {value: true, repeats: true}
  --cluster: {value: true}
  --all: {}
  --output:
    value: true
    choices: [text, json]
  -o:
    value: true
    choices: [text, json]
  --preset:
    value: true
    choices: [default, karmada]
  --config: {value: true}
  --mode:
    value: true
    choices: [auto, standalone, karmada]
  --now: {value: true}
  --kubeconfig: {value: true}
  --context: {value: true}
  --enable-scheduler-estimator: {}
  --scheduler-estimator-timeout: {value: true}
  --scheduler-estimator-service-namespace: {value: true}
  --scheduler-estimator-service-prefix: {value: true}
  --scheduler-estimator-port: {value: true}
  --scheduler-estimator-ca-file: {value: true}
  --scheduler-estimator-cert-file: {value: true}
  --scheduler-estimator-key-file: {value: true}
  --insecure-skip-estimator-verify: {}
  --disable-scheduler-estimator-in-pull-mode: {}
get:
  argument 1: {value: true}
  --output:
    value: true
    choices: [text, json]
  -o:
    value: true
    choices: [text, json]
  --mode:
    value: true
    choices: [auto, standalone, karmada]
  --kubeconfig: {value: true}
  --context: {value: true}
cordon:
  argument 1: {value: true, required: true}
  --preset:
    value: true
    choices: [default, karmada]
  --config: {value: true}
  --mode:
    value: true
    choices: [auto, standalone, karmada]
  --kubeconfig: {value: true}
  --context: {value: true}
uncordon:
  argument 1: {value: true, required: true}
  --mode:
    value: true
    choices: [auto, standalone, karmada]
  --kubeconfig: {value: true}
  --context: {value: true}
drain:
  argument 1: {value: true, required: true}
  --dry-run: {}
  --max-moves: {value: true}
  --wait: {}
  --timeout: {value: true}
  --preset:
    value: true
    choices: [default, karmada]
  --config: {value: true}
  --mode:
    value: true
    choices: [auto, standalone, karmada]
  --kubeconfig: {value: true}
  --context: {value: true}
  --enable-scheduler-estimator: {}
  --scheduler-estimator-timeout: {value: true}
  --scheduler-estimator-service-namespace: {value: true}
  --scheduler-estimator-service-prefix: {value: true}
  --scheduler-estimator-port: {value: true}
  --scheduler-estimator-ca-file: {value: true}
  --scheduler-estimator-cert-file: {value: true}
  --scheduler-estimator-key-file: {value: true}
  --insecure-skip-estimator-verify: {}
  --disable-scheduler-estimator-in-pull-mode: {}
rebalance:
  --namespace: {value: true}
  -n: {value: true}
  --selector: {value: true}
  -l: {value: true}
  --all: {}
  --all-namespaces: {}
  -A: {}
  --dry-run: {}
  --max-moves: {value: true}
  --wait: {}
  --timeout: {value: true}
  --preset:
    value: true
    choices: [default, karmada]
  --config: {value: true}
  --mode:
    value: true
    choices: [auto, standalone, karmada]
  --kubeconfig: {value: true}
  --context: {value: true}
  --enable-scheduler-estimator: {}
  --scheduler-estimator-timeout: {value: true}
  --scheduler-estimator-service-namespace: {value: true}
  --scheduler-estimator-service-prefix: {value: true}
  --scheduler-estimator-port: {value: true}
  --scheduler-estimator-ca-file: {value: true}
  --scheduler-estimator-cert-file: {value: true}
  --scheduler-estimator-key-file: {value: true}
  --insecure-skip-estimator-verify: {}
  --disable-scheduler-estimator-in-pull-mode: {}
render:
  --filename: {value: true, repeats: true}
  -f: {value: true, repeats: true}
  --cluster: {value: true}
  --out: {value: true}
  --output:
    value: true
    choices: [yaml, json]
  -o:
    value: true
    choices: [yaml, json]
  --namespace: {value: true}
  -n: {value: true}
  --delivery: {value: true}
  --live: {}
  --wait: {value: true}
  --allow-missing: {}
  --keep-going: {}
  --mode:
    value: true
    choices: [auto, standalone, karmada]
  --kubeconfig: {value: true}
  --context: {value: true}
argocd:
  --bind-address: {value: true, required: true}
  --token-file: {value: true, required: true}
  --kubeconfig: {value: true}
  --logging-format: {value: true}
join:
  argument 1: {value: true, required: true}
  --member-kubeconfig: {value: true, required: true}
  --member-context: {value: true}
  --region: {value: true}
  --zone: {value: true, repeats: true}
  --zones: {value: true, repeats: true}
  --provider: {value: true}
  --label: {value: true, repeats: true}
  --labels: {value: true, repeats: true}
  --api-endpoint: {value: true}
  --namespace: {value: true}
  -n: {value: true}
  --member-namespace: {value: true}
  --kubeconfig: {value: true}
  --context: {value: true}
unjoin:
  argument 1: {value: true, required: true}
  --member-kubeconfig: {value: true}
  --member-context: {value: true}
  --force: {}
  --namespace: {value: true}
  -n: {value: true}
  --member-namespace: {value: true}
  --kubeconfig: {value: true}
  --context: {value: true}
collect:
  --kubeconfig: {value: true}
  --namespace: {value: true}
  -n: {value: true}
  --period-seconds: {value: true}
  --grace-seconds: {value: true}
  --evict-after-seconds: {value: true}
  --health-probe-bind-address: {value: true}
  --metrics-bind-address: {value: true}
  --logging-format: {value: true}
