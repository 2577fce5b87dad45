"""The Kubernetes rules for label selectors, on one object at a time."""

import re
from collections.abc import Iterator

from moorage.framework import api

Location = tuple[str | int, ...]

_NAME = re.compile(r"[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?")
_DOMAIN = re.compile(r"(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*")


def selector_problems(selector: api.LabelSelector) -> Iterator[tuple[Location, str]]:
    for key, value in selector.match_labels.items():
        if not _is_key(key):
            yield ("matchLabels",), f"{key!r} is not a valid label key"
        if not _is_value(value):
            yield ("matchLabels", key), f"{value!r} is not a valid label value"
    for index, requirement in enumerate(selector.match_expressions):
        for field, problem in requirement_problems(requirement):
            yield ("matchExpressions", index, field), problem


def requirement_problems(requirement: api.Requirement) -> Iterator[tuple[str, str]]:
    operator = requirement.operator
    if operator not in ("In", "NotIn", "Exists", "DoesNotExist"):
        yield "operator", f"must be In, NotIn, Exists or DoesNotExist, found {operator!r}"
    elif operator.endswith("In") != bool(requirement.values):
        yield "values", f"must {'be empty' if requirement.values else 'not be empty'} when the operator is {operator}"
    if not _is_key(requirement.key):
        yield "key", f"{requirement.key!r} is not a valid label key"
    for value in requirement.values:
        if not _is_value(value):
            yield "values", f"{value!r} is not a valid label value"


def requirements_of(selector: api.LabelSelector) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """Key, operator and values of everything that the selector demands."""
    for key, value in selector.match_labels.items():
        yield key, "In", (value,)
    for requirement in selector.match_expressions:
        yield requirement.key, requirement.operator, requirement.values


def holds(operator: str, values: tuple[str, ...], found: tuple[str, ...]) -> bool:
    """`found` is what the object has under the key: nothing, a label's value, or a cluster's zones."""
    present = any(value in values for value in found) if operator.endswith("In") else bool(found)
    return present == (operator in ("In", "Exists"))


def _is_key(key: str) -> bool:
    domain, slash, name = key.rpartition("/")
    return bool(_NAME.fullmatch(name) and (not slash or _DOMAIN.fullmatch(domain)))


def _is_value(value: str) -> bool:
    return not value or bool(_NAME.fullmatch(value))
