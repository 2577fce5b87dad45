"""What `kubectl apply` would make of stored objects."""

from typing import Any

import orjson

from moorage.controller.kube.resources import Json, object_key
from moorage.framework.host import LAST_APPLIED, apply_patch


def laid_over(stored: list[Json], files: list[Json]) -> list[Json]:
    objects = {object_key(obj): obj for obj in stored}
    for obj in files:
        key = object_key(obj)
        objects[key] = _applied(objects[key], obj) if key in objects else obj
    return list(objects.values())


def _applied(stored: Json, file: Json) -> Json:
    """Status and the placement in `spec.clusters` are the controllers', so a file changes neither."""
    old_spec = stored.get("spec") or {}
    metadata = {name: file["metadata"].get(name, {}) for name in ("labels", "annotations")}
    # With no record of what the last apply owned, the file speaks for the whole spec.
    owned = _last_applied(stored) or {"spec": old_spec}
    result: Json = apply_patch(stored, _three_way(owned, {"metadata": metadata, "spec": file.get("spec", {})}))
    result["spec"].pop("clusters", None)
    if "clusters" in old_spec:
        result["spec"]["clusters"] = old_spec["clusters"]
    result["metadata"]["generation"] = stored["metadata"].get("generation", 1) + (result["spec"] != old_spec)
    return result


def _last_applied(stored: Json) -> Json | None:
    try:
        last = orjson.loads(stored["metadata"]["annotations"][LAST_APPLIED])
        metadata = {name: last["metadata"].get(name) for name in ("labels", "annotations")}
        return {"metadata": metadata, "spec": last.get("spec")}
    except LookupError, TypeError, AttributeError, ValueError:
        return None


def _three_way(last: Any, new: Any) -> Any:
    """A merge patch that sets what is in `new`, and removes what only `last` had."""
    if not (isinstance(last, dict) and isinstance(new, dict)):
        return new
    return dict.fromkeys(last) | {key: _three_way(last.get(key), value) for key, value in new.items()}
