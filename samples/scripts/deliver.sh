#!/bin/sh
# Gives each member cluster what `moorage render` says it should have, and then removes what it should not.
#
#   deliver.sh NAME MANIFESTS MEMBERS
#
# NAME names this delivery: whatever was delivered under it, and is no longer rendered, is removed. MANIFESTS is a file
# or a folder. MEMBERS is a folder with a CLUSTER.kubeconfig for each cluster. Bindings are read from kubectl's current
# context. Set NAMESPACE for objects that name none, and ROLLOUT=0 not to wait for new replicas. A workload without a
# binding stays as it runs. Runs of one delivery on one machine wait for each other.
set -eu
[ $# -eq 3 ] || { echo "usage: $0 NAME MANIFESTS MEMBERS" >&2; exit 2; }
manifests=$2 members=$3 namespace=${NAMESPACE:-default} rollout=${ROLLOUT:-5m}
delivery=$namespace.$1
[ ${#delivery} -le 63 ] || delivery=$(printf %.50s "$delivery")-$(printf %s "$delivery" | cksum | cut -d' ' -f1)
# Where `make` installs moorage in a checkout.
PATH=$PATH:$(dirname "$0")/../../.venv/bin

# Locks descriptor 9, or with -n fails if it is locked. The kernel releases the lock when the descriptor is closed, even
# by SIGKILL. macOS has the system call, but no flock(1).
acquire_lock() {
    flock "$@" 9 2>/dev/null ||
        python3 -Ic 'import fcntl, sys; fcntl.flock(9, fcntl.LOCK_EX | fcntl.LOCK_NB * ("-n" in sys.argv))' "$@"
}

# Not under TMPDIR, which differs between a timer and a terminal.
lock_directory=/tmp/moorage-deliver-$delivery.lock
[ -d "$lock_directory" ] || mkdir -m 755 "$lock_directory" || [ -d "$lock_directory" ]
exec 9<"$lock_directory"
acquire_lock -n 2>/dev/null || { echo "waiting for another run of the delivery $delivery" >&2 && acquire_lock; }

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
trap 'exit 1' HUP INT TERM
# The manifests are read twice, which a pipe does not allow.
if [ "$manifests" = - ] || [ -p "$manifests" ]; then
    cat "$manifests" >"$out/.manifests.yaml"
    manifests=$out/.manifests.yaml
fi

render_manifests() {
    moorage render -f "$manifests" -n "$namespace" --delivery "$delivery" --out "$out" --live --keep-going "$@" 9<&-
}

on() {
    kubeconfig=$members/$1.kubeconfig
    shift
    kubectl --kubeconfig "$kubeconfig" "$@" 9<&-
}

apply_to() {
    set -- "$1" "$out/$1"/*.yaml
    [ -e "$2" ] || return 0
    on "$1" apply -f "$out/$1" --request-timeout=30s && return
    # A Job's completions cannot be changed, so one whose share has changed starts over.
    for job in "$out/$1"/2-job-*.yaml; do
        if on "$1" apply -f "$job" --request-timeout=30s 2>&1 | grep -q 'spec.completions: Invalid'; then
            on "$1" replace --force --save-config -f "$job" --request-timeout=30s
        fi
    done
    on "$1" apply -f "$out/$1" --request-timeout=30s >/dev/null 2>&1
}

# The files of the workloads that have a share on a cluster, as opposed to those that are only leaving it.
shares_on() {
    grep -ls '^    moorage.dev/share: ' "$out/$1"/*.yaml
}

# A subshell without the lock, since it can outlive a killed run by minutes.
await_rollouts() (
    exec 9<&-
    [ "$rollout" = 0 ] || shares_on "$1" | grep -E '/2-(deployment|statefulset)-' | while read -r file; do
        on "$1" rollout status -f "$file" --timeout="$rollout" || exit
    done
)

# Appends "CLUSTER DIGEST READY DESIRED" for each workload on cluster $1. The zeros stand in for absent fields.
record_ready_replicas() {
    counts='0{.status.readyReplicas}{.status.numberReady} 0{.spec.replicas}{.status.desiredNumberScheduled}'
    on "$1" get deployments,statefulsets,replicasets,daemonsets -A -l "moorage.dev/delivery=$delivery" \
        -o "jsonpath={range .items[*]}$1 {.metadata.labels.moorage\\.dev/object} $counts{'\\n'}{end}" \
        --request-timeout=30s >>"$out/.ready"
}

# Prints "DIGEST CLUSTER COUNT" where a cluster must keep more ready replicas than were rendered, because those that
# replace them are not ready. The binding cannot always tell: one that was created again has lost `status.leaving`.
list_retained_replicas() {
    (cd "$out" && grep -sHE '^(  replicas|    moorage.dev/share): ' -- */2-*.yaml) | tr -d "'\"" | awk -F '[: ]+' '
        function min(a, b) { return a < b ? a : b }
        NF == 4 { ready[$2 " " $1] = min($3 + 0, $4 + 0); next }
        { copy = substr($1, length($1) - 16, 12) " " substr($1, 1, index($1, "/") - 1) }
        $2 == "replicas" { rendered[copy] = $3 + 0; next }
        { share[copy] = $3 + 0 }
        END {
            for (copy in share) {
                if (!(copy in rendered)) rendered[copy] = 1
                missing[substr(copy, 1, 12)] += share[copy] ? share[copy] : rendered[copy]
            }
            for (copy in ready) missing[substr(copy, 1, 12)] -= min(ready[copy], rendered[copy] + 0)
            for (copy in ready) {
                count = min(ready[copy], rendered[copy] + missing[substr(copy, 1, 12)])
                if (count > rendered[copy] + 0) print copy, count
            }
        }' - "$out/.ready"
}

edit_file() {
    [ ! -e "$1" ] || { sed -E "$2" "$1" >"$out/.edited" && mv "$out/.edited" "$1"; }
}

# Edits the rendered files, so that applying them stops no replica that is still needed and deletes no claim.
protect_workloads() {
    list_retained_replicas >"$out/.retained"
    while read -r digest cluster count; do
        edit_file "$out/$cluster"/2-*-"$digest.yaml" "s/^  replicas: .*/  replicas: $count/"
    done <"$out/.retained"
    for file in "$out"/*/2-statefulset-*.yaml; do
        edit_file "$file" 's/^(    when(Deleted|Scaled)): Delete$/\1: Retain/'
    done
}

# Unlike `apply --prune`, this reaches a cluster or a namespace in which nothing is left to apply. $3 is an
# optional selector that the objects must match too.
prune() {
    selector=$(cat "$out/$1/.$delivery.prune") && [ -n "$selector" ] || return
    removed=$(on "$1" delete "$2" -A -l "$selector$spared${3:+,$3}" --wait=false --request-timeout=30s) || return
    printf '%s\n' "$removed" | sed -n "/deleted/s/^/$1: /p"
}

# Every kind but those whose deletion loses data, and those that only copy a Service's labels.
kinds_on() {
    on "$1" api-resources --verbs=list,delete -o name --request-timeout=30s |
        grep -Ev '^(namespaces|persistentvolume(claim)?s|customresourcedefinitions|endpoint(slice)?s|events)(\.|$)' |
        paste -sd, -
}

# What this cluster should run is then removed from no other.
fell_short() {
    echo "$1 $2" >&2
    if shares_on "$1" >/dev/null; then
        status=1 spared=$spared,$(cat "$out/$1/.$delivery.prune")
    fi
}

# With these files, a member gets a folder even if the hub no longer knows it.
for file in "$members"/*.kubeconfig; do
    [ -e "$file" ] || { echo "$members holds no CLUSTER.kubeconfig" >&2; exit 2; }
    folder=$out/$(basename "$file" .kubeconfig)
    mkdir "$folder"
    : >"$folder/.$delivery.prune"
done
status=0 spared='' up=''
render_manifests --wait 2m || status=$?
[ "$status" -eq 0 ] || [ "$status" -eq 3 ] || exit "$status"

: >"$out/.ready"
for folder in "$out"/*; do
    cluster=${folder##*/}
    if [ ! -e "$members/$cluster.kubeconfig" ]; then
        ! shares_on "$cluster" >/dev/null || fell_short "$cluster" "has no kubeconfig in $members"
    elif on "$cluster" get --raw /version --request-timeout=10s >/dev/null && record_ready_replicas "$cluster"; then
        up="$up $cluster"
        cp "$folder/.$delivery.prune" "$folder/.first-selector"
    else
        fell_short "$cluster" "cannot be reached: run this again when it is back"
    fi
done
# These go first, so that none runs twice at once.
for cluster in $up; do
    prune "$cluster" jobs.batch,cronjobs.batch,pods || true
done
protect_workloads
applied=''
for cluster in $up; do
    echo "$cluster:"
    if apply_to "$cluster"; then applied="$applied $cluster"; else fell_short "$cluster" "did not take everything"; fi
done
for cluster in $applied; do
    await_rollouts "$cluster" || fell_short "$cluster" "has not started all its replicas"
done

# The decisions may have changed during the wait, and a run on another machine may have delivered them. So an object is
# deleted only if neither rendering has it.
render_manifests 2>"$out/.errors" || [ $? -eq 3 ] || { cat "$out/.errors" >&2 && exit 1; }
mv "$out/.retained" "$out/.postponed"
: >"$out/.ready"
reachable=''
for cluster in $up; do
    if record_ready_replicas "$cluster"; then reachable="$reachable $cluster"; else fell_short "$cluster" "is down"; fi
done
protect_workloads
while read -r digest cluster count; do
    echo "$cluster keeps $count replicas of moorage.dev/object=$digest until their replacements are ready" >&2
    for file in "$out"/*/2-*-"$digest.yaml"; do
        spared=$spared,$(cat "${file%/*}/.$delivery.prune")
    done
done <"$out/.retained"
for cluster in $reachable; do
    for digest in $(sed -n "s/ $cluster .*//p" "$out/.postponed"); do
        set -- "$out/$cluster"/2-*-"$digest.yaml"
        [ ! -e "$1" ] || on "$cluster" apply -f "$1" --request-timeout=30s || status=1
    done
    prune "$cluster" "$(kinds_on "$cluster")" "$(cat "$out/$cluster/.first-selector")" ||
        echo "$cluster could not be cleaned up: run this again" >&2
done
exit "$status"
