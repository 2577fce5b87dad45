"""The API server's rules for `metadata`, which no CRD spells out."""

import functools
import re
from typing import Any

from moorage.controller.manifests.checks import Check, anything, array, compile_check, mapping, record, refusal, text
from moorage.controller.manifests.checks import timestamp as check_time
from moorage.controller.manifests.limits import MAX_ANNOTATION_BYTES
from moorage.framework.api import InvalidObject

_DNS_LABEL = r"[a-z0-9]([a-z0-9-]*[a-z0-9])?"
_SUBDOMAIN = rf"(?=[^/]{{1,253}}(/|$)){_DNS_LABEL}(\.{_DNS_LABEL})*"
_WORD = r"[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?"
_ENDS = "starting and ending with a letter or digit"
_WORD_RULE = f"at most 63 letters, digits, '-', '_' or '.', {_ENDS}"


def _named(pattern: str, rule: str) -> Check:
    matches = functools.lru_cache(maxsize=1024)(re.compile(pattern, re.ASCII).fullmatch)

    def check(value: Any) -> Any:
        if not matches(text(value)):
            raise refusal(rule, value)
        return value

    return check


_key = _named(rf"({_SUBDOMAIN}/)?{_WORD}", f"the key must be {_WORD_RULE}, after an optional prefix like example.com/")
_label_values = mapping(_named(f"({_WORD})?", f"must be {_WORD_RULE}"))
_annotation_values = mapping(text)


def check_labels(value: Any) -> Any:
    _check_keys(_label_values(value), fold_case=False)
    return value


def _annotations(value: Any) -> Any:
    _check_keys(_annotation_values(value), fold_case=True)
    size = sum(len(key) + len(item.encode()) for key, item in value.items())
    if size > MAX_ANNOTATION_BYTES:
        raise InvalidObject((), f"must total at most {MAX_ANNOTATION_BYTES} bytes, found {size}")
    return value


def _check_keys(value: dict[str, str], *, fold_case: bool) -> None:
    for key in value:
        try:
            _key(key.lower() if fold_case else key)
        except InvalidObject as error:
            raise InvalidObject((key,), error.problem) from None


_whole = compile_check({"type": "integer"})
_flag = compile_check({"type": "boolean"})
_OWNER_IDENTITY = ("apiVersion", "kind", "name", "uid")
_owner = record(
    dict.fromkeys(_OWNER_IDENTITY, text) | {"controller": _flag, "blockOwnerDeletion": _flag}, _OWNER_IDENTITY
)

check_namespace = _named(
    rf"((?=.{{1,63}}$){_DNS_LABEL})?", f"must be at most 63 lower-case letters, digits or '-', {_ENDS}"
)
check_metadata = record(
    {
        "name": _named(_SUBDOMAIN, f"must be at most 253 lower-case letters, digits, '-' or '.', {_ENDS}"),
        "namespace": check_namespace,
        "labels": check_labels,
        "annotations": _annotations,
        **dict.fromkeys(("uid", "resourceVersion", "generateName", "selfLink"), text),
        **dict.fromkeys(("creationTimestamp", "deletionTimestamp"), check_time),
        **dict.fromkeys(("generation", "deletionGracePeriodSeconds"), _whole),
        "finalizers": array(text),
        "ownerReferences": array(_owner),
        "managedFields": anything,
    },
    required=("name",),
)
