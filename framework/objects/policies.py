"""SchedulingPolicies: `spec.scheduling` for bindings that cannot carry it themselves."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

from moorage.framework import api
from moorage.framework.api.model import json_name
from moorage.framework.objects.binding import NO_SCHEDULING, Binding
from moorage.framework.objects.limits import within_limits
from moorage.framework.objects.selectors import selector_problems

FIELDS = tuple(field.name for field in dataclasses.fields(api.Scheduling))
_EVERYTHING = api.PolicySelector()


class Policy(NamedTuple):
    precedence: tuple[bool, bool, str]
    """Policies that name the workload come first, then those that name its kind, then the rest; ties go by name."""
    scheduling: api.Scheduling
    fields: tuple[str, ...]
    """Those that it sets."""
    problems: Mapping[str, str]
    """For each of them that is past a limit, and was cut."""

    @classmethod
    def of(cls, policy: api.SchedulingPolicy) -> Self:
        selector, scheduling = policy.spec.selector or _EVERYTHING, policy.spec.scheduling or NO_SCHEDULING
        fields = tuple(name for name in FIELDS if getattr(scheduling, name) is not None)
        cut, problems = {}, {}
        for name in fields:
            if isinstance(value := getattr(scheduling, name), tuple):
                written = {json_name(name): [api.dump(item) for item in value]}
                kept, excess = within_limits(api.Scheduling, written, "spec", "scheduling")
                if excess:
                    cut[name] = getattr(api.parse(api.Scheduling, kept), name)
                    problems[name] = f"SchedulingPolicy {policy.metadata.name}: {excess}"
        precedence = not selector.name, not selector.kind, policy.metadata.name
        return cls(precedence, dataclasses.replace(scheduling, **cut) if cut else scheduling, fields, problems)


def laid_over(binding: Binding, policies: Iterable[Policy]) -> Binding:
    """Each field comes from the binding itself, else from the first of the policies that sets it."""
    scheduling = binding.spec.scheduling or NO_SCHEDULING
    problem = own_problem = "" if binding.problem_is_inherited else binding.problem
    for policy in policies:
        taken = {name: getattr(policy.scheduling, name) for name in policy.fields if getattr(scheduling, name) is None}
        problem = problem or next((text for name, text in policy.problems.items() if name in taken), "")
        scheduling = policy.scheduling if scheduling is NO_SCHEDULING else dataclasses.replace(scheduling, **taken)
    if scheduling is binding.scheduling and problem == binding.problem:
        return binding
    return dataclasses.replace(
        binding, scheduling=scheduling, problem=problem, problem_is_inherited=problem != own_problem
    )


def _check_selector(policy: api.SchedulingPolicy) -> None:
    """A malformed selector would select nothing, and so drop the policy's budgets without a word."""
    selector = policy.spec.selector or _EVERYTHING
    for prefix, labels in (((), selector), (("labelSelector",), selector.label_selector)):
        for location, problem in selector_problems(labels) if labels else ():
            raise api.InvalidObject(("spec", "selector", *prefix, *location), problem)


def read_own_kind[OwnKind: api.KubernetesObject](model: type[OwnKind], obj: Mapping[str, Any]) -> OwnKind:
    """Raises `api.InvalidObject`."""
    parsed = api.parse(model, obj)
    if isinstance(parsed, api.SchedulingPolicy):
        if excess := within_limits(api.PolicySelector, obj["spec"].get("selector"), "spec", "selector")[1]:
            raise excess
        _check_selector(parsed)
    return parsed
