"""Which objects each cluster gets."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from moorage.controller.commands.render.objects import Item, Key
from moorage.controller.commands.render.shares import is_follower, replicas_by_cluster, scaled
from moorage.controller.commands.render.ties import leaders
from moorage.controller.errors import UserError
from moorage.controller.kube.resources import Json
from moorage.controller.modes.shares import NoAnswer
from moorage.controller.workloads.kinds import object_at, shape_of
from moorage.framework import Binding

DELIVERY_LABEL = "moorage.dev/delivery"
OBJECT_LABEL = "moorage.dev/object"
BOUND_LABEL = "moorage.dev/bound"
"""Marks a custom resource that only its binding shows to be a workload, so it is not pruned without one."""
SHARE_ANNOTATION = "moorage.dev/share"


@dataclass
class Plan:
    objects: dict[str, dict[Key, Json]] = field(default_factory=lambda: defaultdict(dict))
    """By cluster, in the order in which they can be applied."""
    finished: dict[str, set[Key]] = field(default_factory=lambda: defaultdict(set))
    """By cluster, what has run to its end there, and must not be applied again."""
    held: set[Key] = field(default_factory=set)
    """The workloads without an answer, and what follows them. They stay wherever they are."""
    unbound: set[Key] = field(default_factory=set)
    """The custom resources that have no binding and seem to need none. A copy with BOUND_LABEL had one."""
    stages: dict[Key, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    """One for each such workload."""


def bindings_of(items: Sequence[Item], bindings: Iterable[Binding]) -> dict[Key, list[Binding]]:
    """By `spec.resource`, whatever a binding itself is called."""
    keys, found = {item.key for item in items}, defaultdict(list)
    for binding in bindings:
        resource = binding.spec.resource
        namespace = binding.namespace and (resource.namespace or binding.namespace)
        key = Key(resource.api_version.rpartition("/")[0], resource.kind, namespace, resource.name)
        # Karmada's bindings for what a workload depends on are never decided.
        if is_follower(binding) and not binding.record.reason:
            continue
        if not binding.namespace:
            # The files do not tell that a custom kind is cluster-scoped.
            key = next((each for each in keys if each._replace(namespace="") == key), key)
        if key in keys:
            found[key].append(binding)
    return dict(found)


def make_plan(
    items: Sequence[Item],
    bindings: Iterable[Binding],
    delivery: str,
    *,
    allow_missing: bool,
    note: Callable[[str], None],
) -> Plan:
    found, plan = bindings_of(items, bindings), Plan(stages={item.key: item.stage for item in items})
    bound = {item.key: item for item in items if item.key in found or item.needs_binding}
    if not bound:
        raise UserError("the files hold no workload, and no object that a binding names. Give -f the manifests too.")
    copies: dict[Key, dict[str, Json]] = {}
    for key, item in bound.items():
        try:
            if key not in found and allow_missing:
                note(item.says("has no binding, so it runs nowhere"))
                copies[key] = {}
            else:
                copies[key] = _copies(item, found.get(key, []), plan)
        except NoAnswer as error:
            plan.problems.append(item.says(str(error)))
    opaque = {
        key
        for key, item in bound.items()
        if not shape_of(item.obj) and (item.needs_binding or any(b.is_workload for b in found.get(key, ())))
    }
    led_by = leaders(items, bound.keys(), opaque)
    for item in items:
        key = item.key
        if not led_by[key] <= copies.keys():
            plan.held.add(key)
        own, labels = copies.get(key, {}), {DELIVERY_LABEL: delivery, OBJECT_LABEL: key.digest}
        if key.is_custom and not item.needs_binding:
            if key in found:
                labels[BOUND_LABEL] = key.digest
            else:
                plan.unbound.add(key)
        for cluster in {cluster for leader in led_by[key] for cluster in copies.get(leader, ())}:
            plan.objects[cluster][key] = _with(own.get(cluster, item.obj), "labels", labels)
        if key.kind == "HorizontalPodAutoscaler":
            note(item.says("on a cluster it overrides the share. Scale the binding instead."))
    return plan


def _copies(item: Item, bindings: Sequence[Binding], plan: Plan) -> dict[str, Json]:
    if not bindings:
        raise NoAnswer(f"no binding names it in the namespace {item.key.namespace}. `moorage bind` makes one.")
    if len(bindings) > 1:
        raise NoAnswer(f"both {bindings[0].key} and {bindings[1].key} name it. Delete one of these bindings.")
    [binding] = bindings
    copies = scaled(item.obj, binding, replicas_by_cluster(binding))
    for cluster in binding.finished:
        copies.pop(cluster, None)
        plan.finished[cluster].add(item.key)
    for cluster in copies.keys() & binding.previous.keys():
        copies[cluster] = _with(copies[cluster], "annotations", {SHARE_ANNOTATION: str(binding.previous[cluster])})
    return copies


def _with(obj: Json, field: str, entries: dict[str, str]) -> Json:
    return obj | {"metadata": obj["metadata"] | {field: object_at(obj, "metadata", field) | entries}}
