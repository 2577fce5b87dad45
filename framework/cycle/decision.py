"""`status.decision`: the explanation of an outcome in a few KiB, whatever the fleet's size."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from moorage.framework.cycle.attempt import Attempt
from moorage.framework.cycle.search import Outcome
from moorage.framework.errors import PlacementError
from moorage.framework.extension.candidates import Candidates
from moorage.framework.extension.framework import Framework
from moorage.framework.extension.verdicts import Refusal
from moorage.framework.fleet.fleet import UNLIMITED, Fleet
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.record import Targets
from moorage.framework.results import Result

_SUMMARY_CLUSTERS = 6
_CHOSEN_SCORES = 3
_RUNNER_UP_SCORES = 2
_REJECTIONS = 8
_NAMES_PER_REJECTION = 5
_TEXT_LENGTH = 250

_SHORT_OF_ROOM = Result.unschedulable("cluster(s) did not have enough room")


def placement_json(binding: Binding, clusters: Targets) -> dict[str, Any]:
    """The part of a decision that needs no search."""
    largest = sorted(clusters)
    if len(largest) > _SUMMARY_CLUSTERS:
        largest = sorted(sorted(largest, key=clusters.__getitem__, reverse=True)[:_SUMMARY_CLUSTERS])
    parts = [f"{name}={clusters[name]}" if clusters[name] or binding.has_replicas else name for name in largest]
    if len(clusters) > len(largest):
        parts.append(f"+{len(clusters) - len(largest)} more")
    return {"summary": ",".join(parts), "unplacedReplicas": binding.unplaced(clusters)}


def search_json(framework: Framework, outcome: Outcome, binding: Binding, fleet: Fleet) -> dict[str, Any]:
    attempt = outcome.decisive
    rejections = []
    if attempt and attempt.filtered is not None:
        refusals = [*attempt.filtered.refusals(), *(short_of_room(attempt, binding) if attempt.error else ())]
        rejections = [_rejection(framework, outcome, binding, fleet, refusal) for refusal in _largest(refusals)]
    elif outcome.error and outcome.error.plugin:
        rejections = [verdict_json(outcome.error)]
    parts: dict[str, Any] = {"scores": _scores(attempt) if attempt else [], "rejections": rejections}
    parts["notes"] = unchecked(outcome, binding, fleet)
    parts["move"] = clipped(attempt.move[1], 2 * _TEXT_LENGTH) if attempt and attempt.move else ""
    return {name: part for name, part in parts.items() if part}


def unchecked(outcome: Outcome, binding: Binding, fleet: Fleet) -> list[str]:
    """Says so if a chosen cluster may have no node that the pods select."""
    if not any(group.rules.is_selective for group in binding.pod_groups):
        return []
    counted = outcome.state.room_sources.values()
    chosen = sorted(outcome.targets or ()) if outcome.decisive and outcome.decisive.candidates else []
    blind = [name for name in chosen if not any(mask[fleet.rows[name]] for mask in counted)]
    more = f" and {len(blind) - _NAMES_PER_REJECTION} more" if len(blind) > _NAMES_PER_REJECTION else ""
    names = ", ".join(blind[:_NAMES_PER_REJECTION])
    return [f"its nodeClaim could not be checked on {names}{more}, where room is not counted by node"] if blind else []


def verdict_json(verdict: PlacementError) -> dict[str, Any]:
    """The rejection of the binding as a whole."""
    return {"plugin": verdict.plugin, "reason": clipped(str(verdict), _TEXT_LENGTH)}


def short_of_room(attempt: Attempt, binding: Binding) -> Iterator[Refusal]:
    """The clusters that could not hold the whole workload, each under the plugin that gave it the least room."""
    candidates = attempt.candidates
    if candidates is None:
        return
    short = candidates.capacity < binding.replicas if binding.has_replicas else candidates.room + candidates.placed < 1
    for plugin, limit in attempt.limits.items():
        blamed = short & (limit == candidates.room)
        short = short & ~blamed
        if blamed.any():
            roomiest_first = np.argsort(-candidates.room[blamed], kind="stable")
            yield Refusal(plugin, _SHORT_OF_ROOM, candidates.rows[blamed][roomiest_first])


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def _largest(refusals: list[Refusal]) -> list[Refusal]:
    """In the order that the plugins ran."""
    if len(refusals) <= _REJECTIONS:
        return refusals
    kept = sorted(range(len(refusals)), key=lambda index: -len(refusals[index].rows))[:_REJECTIONS]
    return [refusals[index] for index in sorted(kept)]


def _rejection(
    framework: Framework, outcome: Outcome, binding: Binding, fleet: Fleet, refusal: Refusal
) -> dict[str, Any]:
    rows = refusal.rows[:_NAMES_PER_REJECTION].tolist()
    first = fleet.clusters[rows[0]]
    rejection = {
        "plugin": refusal.plugin,
        "reason": clipped(refusal.result.message or "cluster(s) were being deleted", _TEXT_LENGTH),
        "count": len(refusal.rows),
        "clusters": [fleet.names[row] for row in rows],
    }
    if detail := framework.describe(refusal.plugin, outcome.state, binding, first):
        rejection["detail"] = clipped(f"{first.name}: {detail}", _TEXT_LENGTH)
    return rejection


def _scores(attempt: Attempt) -> list[dict[str, Any]]:
    candidates = attempt.candidates
    if candidates is None:
        return []
    entries = []
    for position in _worth_showing(candidates, attempt.targets or {}):
        row, room = candidates.rows.item(position), candidates.room.item(position)
        entry: dict[str, Any] = {"cluster": candidates.fleet.names[row], "total": candidates.scores.item(position)}
        if room < UNLIMITED:
            entry["room"] = room
        entry["plugins"] = by_plugin = {}
        for plugin, scores in attempt.scores.items():
            all_scored = scores.candidates is candidates
            by_plugin[plugin] = scores.values.item(position) if all_scored else scores.at(np.array([row]))[0]
        entries.append(entry)
    return entries


def _worth_showing(candidates: Candidates, targets: Targets) -> list[int]:
    """The positions of the chosen clusters that got the most, by score among equals; then of the best of the others."""
    remaining, names = candidates.scores.copy(), sorted(targets)
    chosen = candidates.rows.searchsorted([*map(candidates.fleet.rows.__getitem__, names)])
    shares = dict(zip(chosen.tolist(), map(targets.__getitem__, names), strict=True))
    shown: list[int] = sorted(shares, key=lambda at: (shares[at], remaining.item(at)), reverse=True)[:_CHOSEN_SCORES]
    remaining[chosen] = -1
    for _ in range(min(_RUNNER_UP_SCORES, len(remaining) - len(chosen))):
        shown.append(int(remaining.argmax()))
        remaining[shown[-1]] = -1
    return shown
