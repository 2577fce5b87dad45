"""Where a workload has run to its end. A note keeps that, as the report goes with its Job or its cluster."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from moorage.framework import api
from moorage.framework.objects.record import NOTHING, Record
from moorage.framework.objects.reports import MemberReport

FINISHED = "finished"
"""A note: `alder=3 birch=2:Failed`."""


class End(NamedTuple):
    replicas: int
    failed: bool


def ends_of(spec: api.BindingSpec, record: Record, reports: Mapping[str, MemberReport]) -> Mapping[str, End]:
    ends = dict(_noted(entry) for entry in record.notes.get(FINISHED, "").split())
    # Karmada's controllers evict finished work too.
    evicted = {task.from_cluster: max(0, task.replicas) for task in spec.graceful_eviction_tasks}
    for name, report in reports.items():
        if report.finished and name in record.clusters:
            ends[name] = End(record.clusters[name], report.failed)
        elif report.finished and name in evicted:
            ends.setdefault(name, End(evicted[name], report.failed))
        elif report.pods:
            ends.pop(name, None)  # Someone has started it anew.
    return ends or NOTHING


def with_ends(notes: Mapping[str, str], ends: Mapping[str, End]) -> dict[str, str]:
    others = {name: value for name, value in notes.items() if name != FINISHED}
    entries = (f"{name}={end.replicas}{':Failed' * end.failed}" for name, end in sorted(ends.items()))
    return others | {FINISHED: " ".join(entries)} if ends else others


def rules_for_the_rest(placement: api.Placement, finished_copies: int) -> api.Placement:
    """The spread has had its effect once a part has finished, and nothing is to be started just to restore it."""
    rules = tuple(
        replace(rule, min_groups=1, max_groups=max(1, rule.max_groups - finished_copies))
        if rule.spread_by_field == "cluster" and rule.max_groups
        else replace(rule, min_groups=1)
        for rule in placement.spread_constraints
    )
    return replace(placement, spread_constraints=rules)


def _noted(entry: str) -> tuple[str, End]:
    name, _, end = entry.partition("=")
    replicas, _, failed = end.partition(":")
    return name, End(int(replicas[:9]) if replicas.isdecimal() else 0, bool(failed))
