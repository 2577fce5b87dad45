"""Makes the bindings that Karmada's detector would make of workloads and propagation policies."""

import copy
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from moorage.controller.manifests.found import note_skipped
from moorage.controller.manifests.metadata import check_metadata
from moorage.controller.manifests.objects import Manifests
from moorage.controller.workloads.attached import attach, needed_by
from moorage.controller.workloads.kinds import Json, binding_name, object_at, shape_of
from moorage.controller.workloads.pod_selector import read_pod_selector
from moorage.controller.workloads.policies import Policies, Policy
from moorage.controller.workloads.policy_checks import COPIED, is_policy
from moorage.controller.workloads.replicas import replica_count, requirements
from moorage.controller.workloads.scope import Scopes
from moorage.controller.workloads.workload import Identity, Workload, identity_of
from moorage.framework import api
from moorage.framework.host import DEFAULT_SCHEDULER, read_binding
from moorage.plugins.default.validation import validate
from moorage.plugins.lib.preemption_rules import PREEMPT_LOWER_PRIORITY

_RESERVED_PREFIXES = ("kube-", "karmada-es-")
_RESERVED = ("karmada-system", "karmada-cluster")
_SYSTEM_PRIORITIES = {
    "system-cluster-critical": {"value": 2_000_000_000},
    "system-node-critical": {"value": 2_000_001_000},
}
_RENAMED_PURGE_MODES = {"Immediately": "Directly", "Graciously": "Gracefully"}
_BY_ROOM = {
    "replicaSchedulingType": "Divided",
    "replicaDivisionPreference": "Weighted",
    "weightPreference": {"dynamicWeight": "AvailableReplicas"},
}


@dataclass(frozen=True)
class Binder:
    note: Callable[[str], None]
    namespace: str = "default"
    """For objects that name none."""
    like_karmada: bool = False
    everything: bool = False
    """Also binds the workloads that no policy selects."""

    def bind(self, manifests: Manifests) -> list[Json]:
        """The bindings that the input lacks, in the order of their workloads. What gets none is noted."""
        policies, workloads = self._sort_out(manifests)
        written = {_covered_by(binding) for binding in manifests.bindings}
        taken = {_key(binding) for binding in manifests.bindings}
        unbound = [each for each in workloads if identity_of(each.reference) not in written]
        unbound = [each for each in unbound if (each.namespace, binding_name(each.obj["kind"], each.name)) not in taken]
        priorities = _priorities(workloads)
        made: dict[Workload, Json] = {}
        for workload in unbound:
            if policies or self.everything:
                workload.check_kind()
            policy = policies.choose(workload)
            if not _obstacle(workload) and (policy or (self.everything and _stands_alone(workload))):
                made[workload] = self._binding(workload, policy, priorities)
        bindings = _distinct(made)
        self._attach(bindings, {identity_of(each.reference): each for each in unbound})
        bound = {identity_of(each.reference) for each in bindings}
        self._note_the_rest([each for each in unbound if identity_of(each.reference) not in bound], policies)
        return [bindings[each] for each in unbound if each in bindings]

    def _sort_out(self, manifests: Manifests) -> tuple[Policies, list[Workload]]:
        scopes = Scopes(found.obj for found in manifests.others)
        policies, workloads = Policies(), []
        for found in manifests.others:
            namespace = scopes.namespace_of(found.obj, self.namespace)
            if is_policy(found):
                policies.add(found, namespace if found.obj["kind"] == "PropagationPolicy" else "", self.note)
            else:
                workloads.append(Workload(found, namespace))
        return policies, workloads

    def _binding(self, workload: Workload, policy: Policy | None, priorities: Json) -> Json:
        binding = _bare_binding(workload)
        spec = binding["spec"]
        if (replicas := replica_count(workload.obj)) is not None:
            if replicas or not self.like_karmada:
                spec["replicas"] = replicas
            if needs := requirements(workload, like_karmada=self.like_karmada):
                spec["replicaRequirements"] = needs
            # Only Karmada's preemption needs it, and CRDs from before Karmada v1.20 or moorage 0.2.0 refuse it.
            if self.like_karmada and (selector := read_pod_selector(workload.obj)):
                spec["podSelector"] = selector
        elif not shape_of(workload.obj) and object_at(workload.obj, "spec").keys() & {"replicas", "template"}:
            advice = "so each chosen cluster gets all of it. To divide it or count its room, write its binding by hand"
            self.note(f"{workload.title} is of a kind whose pods are not known, {advice}")
        if policy:
            binding["metadata"]["annotations"] = policy.marks
            spec |= _rules(policy, workload, priorities)
            if self.like_karmada:
                _check_purge_mode(policy)
        else:
            placement = {} if replicas is None else {"replicaScheduling": copy.deepcopy(_BY_ROOM)}
            spec |= {"placement": placement, "schedulerName": DEFAULT_SCHEDULER, "conflictResolution": "Abort"}
        _check(binding, workload, policy)
        return binding

    def _attach(self, bindings: dict[Workload, Json], unbound: dict[Identity, Workload]) -> None:
        unbound |= {identity_of(each.reference): each for each in bindings}
        for workload, parent in list(bindings.items()):
            if parent["spec"].get("propagateDeps"):
                for needed in filter(None, map(unbound.get, needed_by(workload))):
                    if needed not in bindings:
                        bindings[needed] = _bare_binding(needed)
                    attach(bindings[needed]["spec"], parent)

    def _note_the_rest(self, workloads: Iterable[Workload], policies: Policies) -> None:
        skipped = []
        for workload in workloads:
            if _stands_alone(workload) or policies.choose(workload):
                why = _obstacle(workload) or f"no policy selects it in the namespace {workload.namespace}"
                self.note(f"{workload.title} gets no binding: {why}")
            else:
                skipped.append(workload.found)
        note_skipped(skipped, "no policy selects them", self.note)


def _key(binding: Json) -> tuple[str, str]:
    return binding["metadata"].get("namespace", ""), binding["metadata"]["name"]


def _covered_by(binding: Json) -> Identity:
    resource = binding["spec"]["resource"]
    return identity_of(resource | {"namespace": resource.get("namespace") or _key(binding)[0]})


def _obstacle(workload: Workload) -> str:
    """Why it cannot have a binding, whatever selects it."""
    if workload.namespace in _RESERVED or workload.namespace.startswith(_RESERVED_PREFIXES):
        return f"the namespace {workload.namespace} is reserved"
    if not workload.name and workload.metadata.get("generateName"):
        return "it has a generateName, and no name"
    return ""


def _stands_alone(workload: Workload) -> bool:
    return bool(shape_of(workload.obj)) and not workload.is_left_out


def _bare_binding(workload: Workload) -> Json:
    workload.check()
    kind = api.KINDS["ResourceBinding" if workload.namespace else "ClusterResourceBinding"]
    metadata = {"name": binding_name(workload.obj["kind"], workload.name)}
    try:
        check_metadata(metadata)
    except api.InvalidObject as error:
        raise workload.found.error(("metadata", "name"), f"the name of its binding {error.problem}") from None
    metadata |= {"namespace": workload.namespace} if workload.namespace else {}
    spec = {"resource": workload.reference}
    return {"apiVersion": kind.api_version, "kind": kind.name, "metadata": metadata, "spec": spec}


def _check(binding: Json, workload: Workload, policy: Policy | None) -> None:
    """What the scheduler would call invalid is reported here, where the file is known."""
    read = read_binding(binding)
    if read.problem:
        raise workload.found.error((), f"its binding would be invalid: {read.problem}")
    if policy:
        with policy.found.blamed():
            validate(read)


def _priorities(workloads: Iterable[Workload]) -> Json:
    """Returns the PriorityClass objects by name."""
    classes = (each for each in workloads if each.obj["kind"] == "PriorityClass")
    return _SYSTEM_PRIORITIES | {each.name: each.obj for each in classes}


def _check_purge_mode(policy: Policy) -> None:
    mode = object_at(policy.spec, "failover", "application").get("purgeMode")
    if mode in _RENAMED_PURGE_MODES:
        problem = f"Karmada v1.19 removed {mode}. Write {_RENAMED_PURGE_MODES[mode]}."
        raise policy.found.error(("spec", "failover", "application", "purgeMode"), problem)


def _rules(policy: Policy, workload: Workload, priorities: Json) -> Json:
    rules = {field: copy.deepcopy(policy.spec[field]) for field in COPIED if field in policy.spec}
    if not workload.namespace:  # Karmada gives a ClusterResourceBinding neither groups nor a priority.
        return rules
    for term in ("affinity", "antiAffinity"):
        key = object_at(rules, "placement", "workloadAffinity", term).get("groupByLabelKey")
        if key in workload.labels:
            rules.setdefault("workloadAffinityGroups", {})[f"{term}Group"] = f"{key}={workload.labels[key]}"
    if name := object_at(policy.spec, "schedulePriority").get("priorityClassName"):
        priority_class = priorities.get(name)
        if priority_class is None or type(value := priority_class.get("value") or 0) is not int:
            problem = f"the input has no PriorityClass {name!r} with a whole number as its value. Add it with -f."
            raise policy.found.error(("spec", "schedulePriority", "priorityClassName"), problem)
        preemption_policy = priority_class.get("preemptionPolicy") or PREEMPT_LOWER_PRIORITY
        if preemption_policy not in (PREEMPT_LOWER_PRIORITY, "Never"):
            problem = f"the preemptionPolicy of the PriorityClass {name!r} must be {PREEMPT_LOWER_PRIORITY} or Never"
            raise policy.found.error(("spec", "schedulePriority", "priorityClassName"), problem)
        preempts = {"preemptionPolicy": preemption_policy} if preemption_policy != "Never" else {}
        rules["schedulePriority"] = {"priority": value} | preempts
    return rules


def _distinct(made: dict[Workload, Json]) -> dict[Workload, Json]:
    """An object may come twice, as a chart's hook does, if its binding is the same."""
    firsts: dict[tuple[str, str], Workload] = {}
    for workload, binding in made.items():
        first = firsts.setdefault(_key(binding), workload)
        if made[first] != binding:
            problem = f"its binding has the same name as that of the object at {first.found.where}, and differs"
            raise workload.found.error((), f"{problem}. Remove or rename one.")
    return {workload: made[workload] for workload in firsts.values()}
