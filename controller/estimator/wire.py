"""Questions for an estimator, and its answers, as the messages of estimator.proto."""

from collections.abc import Collection, Iterable, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory, unknown_fields

from moorage.framework import Binding, api

# A pool of its own cannot clash with a plugin that has loaded Karmada's definitions.
_POOL = descriptor_pool.DescriptorPool()
(_FILE,) = descriptor_pb2.FileDescriptorSet.FromString((files(__package__) / "estimator.binpb").read_bytes()).file
_SERVICE = _POOL.AddSerializedFile(_FILE.SerializeToString()).services_by_name["Estimator"]
_REPLICAS, _SETS, _VICTIMS = _SERVICE.methods
_SENT_TWICE = ("resourceRequest", "hardNodeAffinity", "tolerations")


class Question(NamedTuple):
    method: str
    body: bytes
    """Serialized, without the cluster's name."""

    @property
    def path(self) -> str:
        return f"/{_SERVICE.full_name}/{self.method}"

    @property
    def response_type(self) -> type:
        return message_factory.GetMessageClass(_SERVICE.methods_by_name[self.method].output_type)

    def message(self, cluster: str) -> Any:
        message: Any = message_factory.GetMessageClass(_SERVICE.methods_by_name[self.method].input_type)()
        message.ParseFromString(self.body)
        message.cluster = cluster
        return message

    def assuming(self, workloads: Iterable[tuple[Binding, int]], ignored: Collection[str]) -> Question:
        """With these bindings' replicas, or sets, taken to be on the cluster already."""
        assumed = [
            {"namespace": binding.spec.resource.namespace, "components": _components(binding, ignored, replicas)}
            for binding, replicas in workloads
        ]
        # Serialized messages merge when they are joined.
        return self._replace(body=self.body + _question(self.method, {"assumedWorkloads": assumed}).body)


ANY_POD = Question(_REPLICAS.name, b"")


def about_replicas(binding: Binding, ignored: Collection[str]) -> Question:
    if (requirements := binding.spec.replica_requirements) is None:
        return ANY_POD
    return _question(_REPLICAS.name, {"replicaRequirements": _requirements(requirements, ignored)})


def about_sets(binding: Binding, ignored: Collection[str], growth: Sequence[api.Component] = ()) -> Question:
    """With `growth`, it asks about those components in place of the whole set."""
    components = _dump_components(growth, ignored) if growth else _components(binding, ignored)
    return _question(_SETS.name, {"components": components, "namespace": binding.spec.resource.namespace})


def build_victims_request(
    preemptor: Binding, demand: api.Component, candidates: Iterable[Binding], ignored: Collection[str]
) -> Question:
    fields = {
        "preemptorComponents": _dump_components([demand], ignored),
        "preemptorNamespace": preemptor.namespace,
        "candidates": [
            {
                "bindingName": each.name,
                "namespace": each.namespace,
                "podSelectorBytes": [api.dump(each.spec.pod_selector)],
            }
            for each in candidates
        ],
    }
    return _question(_VICTIMS.name, fields)


def read_victims(candidates: Iterable[Binding], answer: Any) -> list[Binding] | None:
    """Returns the `candidates` that `answer` selects, or None if evicting all of them would not suffice."""
    selected = {f"{victim.namespace}/{victim.bindingName}" for victim in answer.selectedVictims}
    victims = [candidate for candidate in candidates if candidate.key in selected]
    if len(victims) < len(selected):
        raise ValueError("it selected a victim that was no candidate")
    return victims if answer.feasible else None


def room_in(answer: Any) -> int:
    """-1 is an estimator's way to say that it does not know."""
    unread: Any = unknown_fields.UnknownFieldSet(answer)
    if any(field.field_number == 1 for field in unread):
        raise ValueError("its answer is not a number")
    if answer.room < -1:
        raise ValueError(f"it answered {answer.room}")
    return int(answer.room)


def _question(method: str, fields: dict[str, Any]) -> Question:
    # A component's requirements have no namespace.
    message = json_format.ParseDict(fields, Question(method, b"").message(""), ignore_unknown_fields=True)
    return Question(method, message.SerializeToString(deterministic=True))


def _components(binding: Binding, ignored: Collection[str], replicas: int = 0) -> list[dict[str, Any]]:
    spec = binding.spec
    whole = api.Component(name=spec.resource.name, replicas=replicas, replica_requirements=spec.replica_requirements)
    return _dump_components(spec.components or [whole], ignored)


def _dump_components(components: Iterable[api.Component], ignored: Collection[str]) -> list[dict[str, Any]]:
    return [
        {"name": part.name, "replicas": part.replicas}
        | (
            {"replicaRequirements": _requirements(part.replica_requirements, ignored)}
            if part.replica_requirements
            else {}
        )
        for part in components
    ]


def _requirements(requirements: api.ComponentRequirements, ignored: Collection[str]) -> dict[str, Any]:
    fields = api.dump(requirements)
    requests = fields.get("resourceRequest", {})
    fields["resourceRequest"] = {name: {"text": text} for name, text in requests.items() if name not in ignored}
    for part in (fields, fields.get("nodeClaim", {})):
        part.update({f"{name}Bytes": part[name] for name in _SENT_TWICE if name in part})
    return fields
