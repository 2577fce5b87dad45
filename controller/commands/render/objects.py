"""The objects in the files that are meant for member clusters."""

import copy
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple

from moorage.controller.kube.resources import Json
from moorage.controller.manifests.checks import mapping, record, text
from moorage.controller.manifests.found import Found, note_skipped
from moorage.controller.workloads.kinds import object_at, shape_of
from moorage.controller.workloads.policies import Policies
from moorage.controller.workloads.policy_checks import is_policy
from moorage.controller.workloads.scope import Scopes
from moorage.controller.workloads.workload import Workload, identity_of
from moorage.framework.host import LAST_APPLIED

_FIRST = ("Namespace", "CustomResourceDefinition")
_SET_BY_A_SERVER = ("uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink")
_check_annotations = record({"metadata": record({"annotations": mapping(text)}, others=True)}, others=True)


class Key(NamedTuple):
    group: str
    kind: str
    namespace: str
    name: str

    @property
    def digest(self) -> str:
        """Fits in a label. Delivered objects carry it, so it must never change."""
        return hashlib.sha256("/".join(self).encode()).hexdigest()[:12]

    @property
    def is_custom(self) -> bool:
        return _is_custom_group(self.group)


class Item(NamedTuple):
    key: Key
    obj: Json
    found: Found
    needs_binding: bool
    """Whether it may run something, so that it must not just be copied to wherever its neighbours go."""

    @property
    def stage(self) -> int:
        """What others need is applied before them."""
        return 0 if self.key.kind in _FIRST else 2 if self.needs_binding else 1

    def says(self, words: str) -> str:
        return str(self.found.error((), words))


def deliverable(objects: Sequence[Found], namespace: str, note: Callable[[str], None]) -> list[Item]:
    scopes, items, skipped = Scopes(found.obj for found in objects), dict[Key, Item](), []
    policies = Policies()
    for found in filter(is_policy, objects):
        policies.add(found, scopes.namespace_of(found.obj, namespace), note)
    for found in filterfalse(is_policy, objects):
        # The checks normalise what they read, and the output must be as it was written.
        checked = Workload(replace(found, obj=copy.deepcopy(found.obj)), scopes.namespace_of(found.obj, namespace))
        if checked.is_left_out or found.obj["apiVersion"].partition("/")[0].endswith(".karmada.io"):
            skipped.append(found)
            continue
        if not checked.name and checked.metadata.get("generateName"):
            note(f"{checked.title} is not rendered: it has a generateName, and no name")
            continue
        if found.obj["apiVersion"].startswith("kustomize.config.k8s.io/"):
            raise found.error((), "render does not run Kustomize. Pipe the output of `kustomize build` into `-f -`.")
        checked.check_kind()
        checked.check()
        with found.blamed():
            _check_annotations(checked.obj)
        key = Key(*identity_of(checked.reference))
        item = Item(key, _as_wanted(found.obj, key.namespace), found, _needs_binding(checked, policies))
        if (first := items.setdefault(key, item)).obj != item.obj:
            raise found.error((), f"duplicate object, first defined at {first.found.where}. Remove or rename one.")
    why = "Karmada's own kinds, hooks for a test, deletion or rollback, and what has an owner are not rendered"
    note_skipped(skipped, why, note)
    return sorted(items.values(), key=lambda item: item.stage)


def _is_custom_group(group: str) -> bool:
    return "." in group and not group.endswith(".k8s.io")


def _needs_binding(workload: Workload, policies: Policies) -> bool:
    is_custom = _is_custom_group(workload.obj["apiVersion"].rpartition("/")[0])
    has_pods = shape_of(workload.obj) or object_at(workload.obj, "spec", "template", "spec").get("containers")
    return bool(has_pods or (is_custom and policies.choose(workload)))


def _as_wanted(obj: Json, namespace: str) -> Json:
    """Without what another server has stored in it."""
    metadata = {name: value for name, value in obj["metadata"].items() if name not in _SET_BY_A_SERVER}
    if LAST_APPLIED in object_at(metadata, "annotations"):
        metadata["annotations"] = {key: value for key, value in metadata["annotations"].items() if key != LAST_APPLIED}
    if namespace:
        metadata["namespace"] = namespace
    return {name: value for name, value in obj.items() if name != "status"} | {"metadata": metadata}
