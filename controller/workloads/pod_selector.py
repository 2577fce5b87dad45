"""A binding's `spec.podSelector`, as Karmada's detector derives it."""

from moorage.controller.workloads.kinds import Json, object_at
from moorage.framework import api
from moorage.framework.host import selector_problems


def read_pod_selector(obj: Json) -> Json:
    """Returns a Deployment's selector. It is empty for another kind, and if it is invalid or would select every pod."""
    if (obj["apiVersion"], obj["kind"]) != ("apps/v1", "Deployment"):
        return {}
    try:
        selector = api.parse(api.LabelSelector, object_at(obj, "spec", "selector"))
    except api.InvalidObject:
        return {}
    return {} if any(selector_problems(selector)) else api.dump(selector)
