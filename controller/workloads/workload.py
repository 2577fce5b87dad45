"""Any object that a policy could select."""

from dataclasses import dataclass
from typing import Any

from moorage.controller.manifests.checks import Check, array, compile_check, compose_checks, nearest, record, text
from moorage.controller.manifests.core_checks import check_pod_spec
from moorage.controller.manifests.found import Found
from moorage.controller.manifests.metadata import check_labels, check_namespace
from moorage.controller.workloads.kinds import Json, kinds_in, object_at, shape_of
from moorage.framework.api import InvalidObject

Identity = tuple[str, str, str, str]
"""API group, kind, namespace and name."""

_LATER_HOOKS = ("test", "pre-delete", "post-delete", "pre-rollback", "post-rollback")
_count = compile_check({"type": "integer", "minimum": 0, "maximum": 2**31 - 1})
_metadata = record({"name": text, "namespace": check_namespace, "labels": check_labels}, ("name",), others=True)


def identity_of(reference: Json) -> Identity:
    group = reference["apiVersion"].rpartition("/")[0]
    return group, reference["kind"], reference.get("namespace", ""), reference["name"]


@dataclass(frozen=True, slots=True, eq=False)
class Workload:
    """Unchecked until it gets a binding, so that a flaw in an object that nothing selects stops nothing."""

    found: Found
    namespace: str

    @property
    def obj(self) -> Json:
        obj: Json = self.found.obj
        return obj

    @property
    def metadata(self) -> Json:
        return object_at(self.obj, "metadata")

    @property
    def name(self) -> str:
        return str(self.metadata.get("name") or "")

    @property
    def title(self) -> str:
        """For a note. Finding the line would mean reading the file again."""
        return f"{self.found.document.source}: {self.found.subject if self.name else 'a ' + self.obj['kind']}"

    @property
    def labels(self) -> Json:
        return object_at(self.metadata, "labels")

    @property
    def annotations(self) -> Json:
        return object_at(self.metadata, "annotations")

    @property
    def reference(self) -> Json:
        namespace = {"namespace": self.namespace} if self.namespace else {}
        return {"apiVersion": self.obj["apiVersion"], "kind": self.obj["kind"], **namespace, "name": self.name}

    def check_kind(self) -> None:
        """A misspelt kind would be selected by nothing, and so go unplaced."""
        api_version, kind = self.obj["apiVersion"], self.obj["kind"]
        if not shape_of(self.obj) and (close := nearest(kind, kinds_in(api_version), cutoff=0.8)):
            raise self.found.error(("kind",), f"unknown kind {kind!r}. Did you mean {close!r}?")

    @property
    def is_left_out(self) -> bool:
        """Whether it is another object's part, or a Helm hook for a test, a deletion or a rollback."""
        hooks = str(self.annotations.get("helm.sh/hook")).lower().split(",")
        is_for_later = all(hook.strip().startswith(_LATER_HOOKS) for hook in hooks)
        return is_for_later or bool(self.metadata.get("ownerReferences"))

    def check(self) -> None:
        """Looks only at the fields that a binding is made from."""
        fields = {"metadata": _metadata}
        if shape := shape_of(self.obj):
            counts = dict.fromkeys((shape.replica_field, "completions"), _count) if shape.replica_field else {}
            fields["spec"] = compose_checks(_well_spelt(*counts), record(counts, others=True), _at(shape.pod[1:], _pod))
        with self.found.blamed():
            record(fields, fields, others=True)(self.obj)


def _at(path: tuple[str, ...], check: Check) -> Check:
    return record({path[0]: _at(path[1:], check)}, path[:1], others=True) if path else check


def _well_spelt(*names: str) -> Check:
    """Unknown fields pass, but for a slip in one of these, which would otherwise count as absent."""

    def check(value: Any) -> Any:
        for written in object_at(value):
            if written not in names and (close := nearest(written, names, cutoff=0.87)):
                raise InvalidObject((written,), f"unknown field. Did you mean {close!r}?")
        return value

    return check


_container = compose_checks(
    _well_spelt("resources"), record({"resources": _well_spelt("requests", "limits")}, others=True)
)
_pod = compose_checks(
    _well_spelt("initContainers", "nodeSelector", "affinity", "tolerations"),
    check_pod_spec,
    record(dict.fromkeys(("containers", "initContainers"), array(_container)), others=True),
)
