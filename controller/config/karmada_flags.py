"""The flags of karmada-scheduler that change decisions, as changes to a profile."""

from collections.abc import Iterator

from moorage.controller.config.profiles import enabled_plugins
from moorage.controller.errors import UserError
from moorage.controller.manifests.sections import GO_BOOLEANS
from moorage.framework import Profile
from moorage.framework.host import suggest
from moorage.plugins.filters.workload_affinity import WorkloadAffinity
from moorage.plugins.karmada.overcommit import OvercommitProtection
from moorage.plugins.karmada.room import KarmadaRoom

# Karmada's components share one list of gates, and installers pass the same flag to all of them.
_GATES_BY_STAGE = {
    "AllAlpha": (
        "FederatedQuotaEnforcement",
        "LoggingAlphaOptions",
        "MultiClusterService",
        "MultiplePodTemplatesScheduling",
        "PriorityBasedPreemptiveScheduling",
        "PropagationPolicyPreemption",
        "ResourceQuotaEstimate",
        "SchedulingOvercommitProtection",
        "StatefulFailoverInjection",
        "WorkloadAffinity",
    ),
    "AllBeta": (
        "ContextualLogging",
        "ControllerPriorityQueue",
        "CustomizedClusterResourceModeling",
        "Failover",
        "GracefulEviction",
        "LoggingBetaOptions",
        "PriorityBasedScheduling",
        "PropagateDeps",
    ),
}
_GATES = {*_GATES_BY_STAGE, *(gate for gates in _GATES_BY_STAGE.values() for gate in gates)}
_ANTI_AFFINITY = "WorkloadAntiAffinity"
_KARMADA_PLUGINS = (
    "APIEnablement",
    "TaintToleration",
    "ClusterAffinity",
    "SpreadConstraint",
    "ClusterEviction",
    "ClusterLocality",
    WorkloadAffinity.name,
    _ANTI_AFFINITY,
)


def apply_flags(profile: Profile, *, plugins: str, feature_gates: str, empty_workload_propagation: bool) -> Profile:
    """A flag or a gate at Karmada's default leaves the profile as it is, whatever its preset."""
    gates, follows_karmada = _read_gates(feature_gates), KarmadaRoom.name in enabled_plugins(profile)
    if empty_workload_propagation:
        profile = _with_arg(profile, "emptyWorkloadPropagation", True)
    if gates.get("CustomizedClusterResourceModeling") is False:
        profile = _with_arg(profile, "resourceModels", False)
    if gates.get("MultiplePodTemplatesScheduling"):
        profile = _with_arg(profile, "componentSets", True)
    if gates.get("PriorityBasedScheduling") is False:
        # The default preset's queues, gangs and holds all rely on priorities.
        profile = _with_arg(profile, "ignorePriority", True) if follows_karmada else profile
    elif gates.get("PriorityBasedPreemptiveScheduling"):
        profile = _with_arg(profile, "preemptiveScheduling", True)
    if gates.get("WorkloadAffinity"):
        profile = profile.with_plugin(WorkloadAffinity)
    # Other ways to count room have the ledger instead.
    if gates.get("SchedulingOvercommitProtection") and follows_karmada:
        profile = profile.with_plugin(OvercommitProtection)
    return _without(profile, _disabled_plugins(plugins, profile))


def describe_unknown_gates(feature_gates: str) -> list[str]:
    """Returns a warning for each gate that Karmada v1.20 lacks. A newer Karmada's flags must not stop the scheduler."""
    return [
        f"--feature-gates: {gate} is ignored, as Karmada v1.20 has no such gate. {suggest(gate, _GATES)}"
        for gate in _read_gates(feature_gates)
        if gate not in _GATES
    ]


def _read_gates(text: str) -> dict[str, bool]:
    """A gate that is named outweighs AllAlpha and AllBeta, wherever it stands."""
    named: dict[str, bool] = {}
    for entry in _entries(text):
        gate, _, value = (part.strip() for part in entry.partition("="))
        if value not in GO_BOOLEANS:
            raise UserError(f"--feature-gates: found {entry!r}. Write {gate}=true or {gate}=false.")
        named[gate] = GO_BOOLEANS[value]
    return {gate: named[stage] for stage in named.keys() & _GATES_BY_STAGE for gate in _GATES_BY_STAGE[stage]} | named


def _disabled_plugins(text: str, profile: Profile) -> set[str]:
    """Without `*`, Karmada's plugins run only if named. Those that it has no name for run unless named with `-`."""
    entries = list(_entries(text)) or ["*"]
    known = {*_KARMADA_PLUGINS, *enabled_plugins(profile)}
    disabled = set() if "*" in entries else set(_KARMADA_PLUGINS)
    for entry in entries:
        name = entry.lstrip("-")
        if entry != "*" and name not in known:
            raise UserError(
                f"--plugins: profile {profile.scheduler_name} has no plugin named {name!r} "
                f"(add others with --config). {suggest(name, known)}"
            )
        (disabled.discard if entry == name else disabled.add)(name)
    return disabled


def _without(profile: Profile, disabled: set[str]) -> Profile:
    # Two plugins of Karmada's are the halves of one of ours.
    halves = {WorkloadAffinity.name: "affinity", _ANTI_AFFINITY: "antiAffinity"}
    if len(disabled & halves.keys()) == 1:
        (half,) = disabled & halves.keys()
        profile, disabled = _with_arg(profile, halves[half], False, only=WorkloadAffinity.name), disabled - {half}
    for name in disabled.intersection(enabled_plugins(profile)):
        profile = profile.without_plugin(name)
    return profile


def _with_arg(profile: Profile, arg: str, value: bool, only: str = "") -> Profile:
    """Sets it on every plugin that takes an arg of this name."""
    for name in sorted(enabled_plugins(profile)):
        model = getattr(profile.registry.get(name), "Args", None)
        if model and only in ("", name) and any(field.alias == arg for field in model.model_fields.values()):
            profile = profile.with_args(name, {arg: value})
    return profile


def _entries(text: str) -> Iterator[str]:
    return filter(None, (entry.strip() for entry in text.split(",")))
