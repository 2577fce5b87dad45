"""Describes the checkout in the form of the recordings. The tests and record.py both use it."""

import dataclasses
import enum
import functools
import inspect
import json
import re
from inspect import Parameter

import typer.main

from moorage import framework
from moorage.controller.cli import app
from moorage.framework import api, testing
from moorage.plugins.presets import PRESETS
from tests.released.plugin import REFUSED, ClusterByCluster, exercised
from tests.released.support import ROOT, documents, output_of

CHART = ROOT / "charts" / "moorage"
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


@functools.cache
def specimens():
    """By class name. Some members exist only on an instance, and a protocol says nothing of what a plugin gets."""
    simulation = exercised(ClusterByCluster)
    probe = simulation.plugin("Probe")
    state, binding, scores = probe.calls["normalize_score"]
    error = probe.calls["post_filter"][-1]
    return {
        "Bench": testing.Bench(ClusterByCluster, args={"waitSeconds": 1}),
        "Binding": binding,
        "Budget": probe.handle.budget,
        "Candidates": scores.candidates,
        "Categories": probe.handle.fleet.label("tier"),
        "Cluster": probe.calls["filter"][-1],
        "ClusterInfo": probe.handle.cluster_info("alder"),
        "ClusterScore": scores[0],
        "ClusterScoreList": scores,
        "CycleState": state,
        "Diagnosis": error.diagnosis,
        "Event": probe.calls["observe"][0],
        "FitError": error,
        "Fleet": probe.handle.fleet,
        "Framework": framework.Framework(PRESETS["karmada"], probe.handle),
        "Handle": probe.handle,
        "Handle.ledger": probe.handle.ledger,
        "InvalidObject": api.InvalidObject(("spec",), "is wrong"),
        "LedgerView": probe.handle.ledger,
        "NodeView": probe.handle.ledger.nodes,
        "Nomination": framework.Nomination({"alder": 1}, 0),
        "PlacementError": framework.PlacementError("no", framework.Reason.UNSCHEDULABLE),
        "Plan": state.plan,
        "Profile": PRESETS["default"],
        "QueuedBinding": probe.calls["less"][0],
        "Result": REFUSED,
        "Simulation": simulation,
        "Tally": probe.tally,
        "Trial": probe.trial,
        "TrialResult": probe.trial_result,
        "Verdicts": framework.Verdicts.refusing((probe.handle.fleet.named(["alder"]), REFUSED)),
        "Victim": framework.Victim("default/web", "uid", {}),
        "WaitingBinding": probe.waiting,
        "WriteRefused": framework.WriteRefused("no"),
    }


def signature(function):
    """Such as `async (binding, /, fleet=, *, terms=)`, where `=` marks what is optional."""
    parameters = [
        each.replace(annotation=Parameter.empty, default=each.default if each.default is Parameter.empty else 0)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return "async " * inspect.iscoroutinefunction(function) + str(inspect.Signature(parameters)).replace("=0", "=")


def member(owner, name):
    if not hasattr(owner, name):
        return None
    value = getattr(owner, name)
    if isinstance(value, enum.Enum) and isinstance(owner, type):
        return value.value
    return signature(value) if inspect.isroutine(value) else "attribute"


def python_name(module, name, members, constructed):
    value = getattr(module, name)
    if inspect.isroutine(value):
        return {"call": signature(value)}
    if isinstance(value, int):
        return {"value": value}
    if not isinstance(value, type):
        return {}
    found = {"call": signature(value)} if constructed else {}
    if bases := [base.__name__ for base in value.__mro__[1:] if _is_public(base)]:
        found["bases"] = bases
    if module is api and name not in ("Kind", "InvalidObject"):
        return found | {"fields": _model_fields(value)}
    owner = specimens().get(name, value)
    return found | ({"members": {each: member(owner, each) for each in members}} if members else {})


def _is_public(base):
    ours = any(getattr(module, base.__name__, None) is base for module in (framework, api))
    return ours or base in (Exception, ValueError, dict, str, tuple) or base.__name__ in ("Mapping", "BaseModel")


def _model_fields(model):
    return (
        [field.name for field in dataclasses.fields(model)]
        if dataclasses.is_dataclass(model)
        else [*model.model_fields]
    )


def commands():
    """Arguments go by position, since a user never types their names."""
    found = {}
    for name, command in typer.main.get_command(app).commands.items():
        context = command.context_class(command)
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        found[name] = {f"argument {index}": _parameter(each, context) for index, each in enumerate(arguments, 1)}
        for option in (each for each in command.params if each not in arguments):
            found[name] |= {
                spelling: _parameter(option, context) for spelling in (*option.opts, *option.secondary_opts)
            }
    return found


def _parameter(parameter, context):
    # From the help, since typer keeps choices in another place in each version.
    usage, _ = parameter.get_help_record(context) or ("", "")
    choices = re.search(r"[\w-]+(\|[\w-]+)+", usage)
    facts = {
        "value": not getattr(parameter, "is_flag", False),
        "required": parameter.required,
        "repeats": parameter.multiple,
        "choices": choices and choices[0].split("|"),
    }
    return {fact: value for fact, value in facts.items() if value}


def schema_fields(schema, path="", root=None, required=False):
    """Each field by its path, where `[]` is an item of a list and `*` a value of a map."""
    root = root or schema
    if "$ref" in schema:
        schema = functools.reduce(dict.get, schema["$ref"].split("/")[1:], root)
    types = schema.get("type") or [each["type"] for each in schema.get("anyOf", ()) if "type" in each]
    facts = {"type": types} if types else {}
    facts |= {key: schema[key] for key in ("enum", *LOWER_BOUNDS, *UPPER_BOUNDS) if key in schema}
    facts |= {"required": True} if required else {}
    facts |= {"open": True} if schema.get("x-kubernetes-preserve-unknown-fields") else {}
    facts |= {"closed": True} if schema.get("additionalProperties") is False else {}
    found = {path: facts} if path else {}
    for name, child in schema.get("properties", {}).items():
        found |= schema_fields(child, f"{path}.{name}", root, name in schema.get("required", ()))
    for key, step in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(schema.get(key), dict):
            found |= schema_fields(schema[key], path + step, root)
    return found


def crds():
    found = {}
    for crd in documents(output_of("crds")):
        spec = crd["spec"]
        for version in (each for each in spec["versions"] if each["served"]):
            found[f"{crd['metadata']['name']}/{version['name']}"] = {
                "names": {key: name for key, name in spec["names"].items() if isinstance(name, str)},
                "scope": spec["scope"],
                "shortNames": spec["names"].get("shortNames", []),
                "categories": spec["names"].get("categories", []),
                "subresources": list(version.get("subresources", ())),
                "fields": schema_fields(version["schema"]["openAPIV3Schema"]),
            }
    return found


def chart():
    [values] = documents((CHART / "values.yaml").read_text())
    return {"values": values, "schema": schema_fields(json.loads((CHART / "values.schema.json").read_text()))}


def preset(name):
    profile = PRESETS[name]
    return {
        "schedulerName": profile.scheduler_name,
        "percentageToScore": profile.percentage_to_score,
        "registry": sorted(profile.registry),
        "points": {point: list(plugins) for point, plugins in profile.points.items()},
        "weights": {plugin: profile.weights.get(plugin, 1) for plugin in profile.points["score"]},
        "args": {plugin: args for plugin in sorted(profile.registry) if (args := _effective_args(profile, plugin))},
    }


def _effective_args(profile, plugin):
    """Also of a plugin that is off, since a flag or a file that turns it on gets them."""
    model, given = getattr(profile.registry[plugin], "Args", None), profile.args.get(plugin, {})
    if model is None or (not given and any(field.is_required() for field in model.model_fields.values())):
        return {}
    return model.model_validate(given).model_dump(mode="json", by_alias=True)
