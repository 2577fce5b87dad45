run: {}
demo:
  --keep: {}
  --programs: {value: true}
crds:
  --own-only: {}
plugins:
  --config: {value: true}
  --preset:
    value: true
    choices: [default, karmada]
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
explain:
  argument 1: {value: true, required: true}
  --namespace: {value: true}
  -n: {value: true}
  --filename: {value: true, repeats: true}
  -f: {value: true, repeats: true}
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
  --now: {value: true}
  --kubeconfig: {value: true}
  --context: {value: true}
get:
  argument 1: {value: true}
  --output:
    value: true
    choices: [text, json]
  -o:
    value: true
    choices: [text, json]
  --kubeconfig: {value: true}
  --context: {value: true}
cordon:
  argument 1: {value: true, required: true}
  --preset:
    value: true
    choices: [default, karmada]
  --config: {value: true}
  --kubeconfig: {value: true}
  --context: {value: true}
uncordon:
  argument 1: {value: true, required: true}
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
  --kubeconfig: {value: true}
  --context: {value: true}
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
  --kubeconfig: {value: true}
  --context: {value: true}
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
  --health-probe-bind-address: {value: true}
  --metrics-bind-address: {value: true}
  --logging-format: {value: true}
