"""Checks a propagation policy, and fills in what Karmada's API server and its webhook would."""

import functools
from collections.abc import Callable
from typing import Any

from moorage.controller.manifests.checks import compile_check, nearest, record
from moorage.controller.manifests.found import Found
from moorage.controller.manifests.metadata import check_metadata
from moorage.controller.manifests.unknown_fields import find_unknown_fields, is_exported
from moorage.controller.workloads.kinds import Json
from moorage.framework import api
from moorage.framework.host import DEFAULT_SCHEDULER, JsonSchema, selector_problems, structural_schema

GROUP = "policy.karmada.io"
_API_VERSION = f"{GROUP}/v1alpha1"
_KINDS = ("PropagationPolicy", "ClusterPropagationPolicy")
_TEXT = {"type": "string"}

COPIED = (
    "placement",
    "schedulerName",
    "propagateDeps",
    "failover",
    "suspension",
    "conflictResolution",
    "preserveResourcesOnDeletion",
)
"""The fields that a policy's spec and a binding's have in common."""


def is_policy(found: Found) -> bool:
    """Refuses what was surely meant to be one."""
    api_version, kind = found.obj["apiVersion"], found.obj["kind"]
    if not nearest(api_version.partition("/")[0], (GROUP,), cutoff=0.8) and "." in api_version:
        return False
    if kind not in _KINDS:
        if close := nearest(kind, _KINDS, cutoff=0.85):
            raise found.error(("kind",), f"unknown kind {kind!r}. Did you mean {close!r}?")
        return False
    if api_version != _API_VERSION:
        raise found.error(("apiVersion",), f"must be {_API_VERSION} for a {kind}, found {api_version!r}")
    return True


def admit_policy(found: Found, namespace: str, note: Callable[[str], None]) -> Json:
    """Returns its spec. `namespace` is the policy's own, or empty."""
    with found.blamed():
        for unknown in find_unknown_fields(_schema(), found.obj.get("spec"), ("spec",)):
            # A misspelt or misplaced rule would send the workload anywhere.
            if (mistake := unknown.describe_error(scope_depth=0)) and not is_exported(found.obj):
                raise api.InvalidObject(unknown.location, mistake)
            if not unknown.is_value:
                fate = "copied to the binding as it is" if unknown.location[1] in COPIED else "ignored"
                note(str(found.error(unknown.location, f"unknown field, {fate}")))
        fields = {"metadata": check_metadata, "spec": compile_check(_schema(), others=True)}
        spec: Json = record(fields, fields, others=True)(found.obj)["spec"]
        _check_selectors(spec["resourceSelectors"], namespace)
        api.parse(api.Placement, spec.setdefault("placement", {}), "spec.placement")
        api.parse(api.Failover, spec.get("failover", {}), "spec.failover")
    _fill_in(spec)
    return spec | {field: _without_blanks(spec[field]) for field in COPIED if field in spec}


def _object(*required: str, **properties: JsonSchema) -> JsonSchema:
    return {"type": "object", "properties": properties, "required": required}


@functools.cache
def _schema() -> JsonSchema:
    binding = structural_schema(api.ResourceBinding, described=False)["properties"]["spec"]["properties"]
    labels = binding["placement"]["properties"]["clusterAffinity"]["properties"]["labelSelector"]
    names = dict.fromkeys(("apiVersion", "kind", "namespace", "name"), _TEXT)
    source: JsonSchema = {"type": "string", "enum": ["KubePriorityClass"]}
    return _object(
        "resourceSelectors",
        **{field: binding[field] for field in COPIED},
        resourceSelectors={"type": "array", "items": _object("apiVersion", "kind", **names, labelSelector=labels)},
        priority={"type": "integer"},
        schedulePriority=_object("priorityClassName", priorityClassSource=source, priorityClassName=_TEXT),
        # These say when and how Karmada's controllers act, and leave no mark on a binding.
        **{field: {} for field in ("activationPreference", "association", "dependentOverrides", "preemption")},
    )


def _check_selectors(selectors: list[Json], namespace: str) -> None:
    if not selectors:
        raise api.InvalidObject(("spec", "resourceSelectors"), "must not be empty")
    for index, selector in enumerate(selectors):
        at = ("spec", "resourceSelectors", index)
        if namespace and (selector.get("namespace") or namespace) != namespace:
            advice = "A ClusterPropagationPolicy can select in any namespace."
            problem = f"must be the policy's own, {namespace!r}, found {selector['namespace']!r}. {advice}"
            raise api.InvalidObject((*at, "namespace"), problem)
        labels = api.parse(api.LabelSelector, {} if selector.get("name") else selector.get("labelSelector", {}))
        for location, problem in selector_problems(labels):
            raise api.InvalidObject((*at, "labelSelector", *location), problem)


def _fill_in(spec: Json) -> None:
    spec["schedulerName"] = spec.get("schedulerName") or DEFAULT_SCHEDULER
    imports = any(each["kind"] == "ServiceImport" for each in spec["resourceSelectors"])
    if spec.pop("propagateDeps", False) or imports:
        spec["propagateDeps"] = True
    for constraint in spec["placement"].get("spreadConstraints", ()):
        if not constraint.get("spreadByLabel"):
            constraint.setdefault("spreadByField", "cluster")
        constraint["minGroups"] = constraint.get("minGroups") or 1
        if not constraint.get("maxGroups"):
            constraint.pop("maxGroups", None)
    division = spec["placement"].get("replicaScheduling", {})
    if division.get("replicaSchedulingType") == "Divided":
        division.setdefault("replicaDivisionPreference", "Weighted")
    failover = spec.get("failover", {}).get("application", {})
    if failover.get("purgeMode") in ("Gracefully", "Graciously"):
        failover.setdefault("gracePeriodSeconds", 600)


def _without_blanks(value: Any) -> Any:
    """Karmada stores no empty text, list or set of labels. A label's value may be empty."""
    if isinstance(value, list):
        return [_without_blanks(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        name: item if name == "matchLabels" else _without_blanks(item)
        for name, item in value.items()
        if item not in ("", []) and (name, item) != ("matchLabels", {})
    }
