"""Which workloads each other object follows."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from moorage.controller.commands.render.objects import Item, Key
from moorage.controller.kube.resources import Json
from moorage.controller.workloads.kinds import object_at, pod_spec, shape_of
from moorage.controller.workloads.needs import named_by

_POD_SELECTORS = {("", "Service"): ("selector",), ("policy", "PodDisruptionBudget"): ("selector", "matchLabels")}


def leaders(items: Sequence[Item], bound: Collection[Key], opaque: Collection[Key]) -> dict[Key, set[Key]]:
    """For each object, the `bound` ones on whose clusters it belongs. The `opaque` ones have pods that cannot be read.

    What has no known tie goes with all of its namespace, or failing that with all: an object too many does less harm
    than one too few.
    """
    by_namespace: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        by_namespace[item.key.namespace].append(item)
    follows: dict[Key, set[Key]] = {item.key: set() for item in items}
    for item in items:
        for follower, leader in _ties(item, by_namespace[item.key.namespace]):
            if follower in follows and leader in follows:
                follows[follower].add(leader)
    for key, others in follows.items():
        if key in bound:
            others.add(key)
        elif key.namespace or key.kind != "Namespace":
            near = [item.key for item in by_namespace[key.namespace] if key.namespace and item.key in bound]
            others.update([each for each in near if each in opaque] if others else near or bound)
        elif not others:
            others.update(bound)
    return {key: {each for each in _reached(key, follows) if each in bound} for key in follows}


def _ties(item: Item, neighbours: Sequence[Item]) -> Iterator[tuple[Key, Key]]:
    """Pairs of a follower and what it follows."""
    key, obj, spec = item.key, item.obj, object_at(item.obj, "spec")

    def beside(kind: str, name: object, group: str = "") -> Key:
        return Key(group, kind, key.namespace, str(name))

    yield Key("", "Namespace", "", key.namespace), key
    for kind, name in named_by(pod_spec(obj)):
        yield beside(kind, name), key
    if (path := _POD_SELECTORS.get(key[:2])) and (selector := object_at(spec, *path)):
        for other in neighbours:
            labels = _pod_labels(other.obj)
            if all(labels.get(label) == value for label, value in selector.items()):
                yield key, other.key
    match key[:2]:
        case ("apps", "StatefulSet"):
            yield beside("Service", spec.get("serviceName")), key
        case ("", "ServiceAccount"):
            for secret in _objects(obj.get("imagePullSecrets")):
                yield beside("Secret", secret.get("name")), key
        case ("networking.k8s.io", "Ingress"):
            paths = [
                path for rule in _objects(spec.get("rules")) for path in _objects(object_at(rule, "http").get("paths"))
            ]
            for backend in (spec.get("defaultBackend"), *(path.get("backend") for path in paths)):
                yield key, beside("Service", object_at(backend, "service").get("name"))
            for tls in _objects(spec.get("tls")):
                yield beside("Secret", tls.get("secretName")), key
        case ("autoscaling", "HorizontalPodAutoscaler"):
            target = object_at(spec, "scaleTargetRef")
            group = str(target.get("apiVersion")).rpartition("/")[0]
            yield key, beside(str(target.get("kind")), target.get("name"), group)


def _pod_labels(obj: Json) -> Json:
    shape = shape_of(obj)
    return object_at(obj, *shape.pod[:-1], "metadata", "labels") if shape else {}


def _objects(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _reached(start: Key, follows: Mapping[Key, set[Key]]) -> set[Key]:
    seen, open_ends = {start}, [start]
    while open_ends:
        new = follows[open_ends.pop()] - seen
        seen |= new
        open_ends += new
    return seen
