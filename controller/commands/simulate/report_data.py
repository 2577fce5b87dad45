"""What the report's page shows, as `page/scenarios.js` reads it.

It has every binding once, and for each failure only what that changes. A placement is a flat list: a cluster's number,
its replicas, then the next cluster. That keeps the page small when each binding is on hundreds of clusters.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

from moorage.controller.commands.simulate import text
from moorage.controller.commands.simulate.study import Study
from moorage.controller.kube.resources import Json
from moorage.controller.snapshot.comparison import Comparison, Move, is_placed
from moorage.controller.snapshot.course import Course
from moorage.controller.snapshot.use import Use, resources_of, shift_in_use
from moorage.framework import Binding, Resources, api
from moorage.framework.host import Simulation

_REMOVED = -1
_NODE_RESOURCES = ("cpu", "memory")


class ReportData:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._fates: list[Json] = []
        self._nodes: dict[str, list[Json] | None] = {}
        self._failures: dict[str, Json] = {}

    def witness(self, failure: str, simulation: Simulation, course: Course, outcome: Comparison) -> None:
        if failure:
            self._failures[failure] = self._differences(simulation, course, outcome)
        else:
            self._fates = [self._fate(b, simulation, course, outcome) for b in outcome.after.bindings.values()]
            self._nodes = {name: _largest_nodes(simulation, name) for name in outcome.after.clusters}

    def of(self, study: Study) -> Json:
        bindings = [fate | self._input(study, fate["key"]) for fate in self._fates]
        return {
            "scenario": text.scenario(study.question),
            "time": api.format_time(study.question.now),
            "resources": resources_of(study.use),
            "clusters": [
                {
                    "name": name,
                    "region": region,
                    "before": _use(was),
                    "after": _use(use),
                    "nodes": self._nodes.get(name),
                }
                for name, region, was, use in study.use
            ],
            "bindings": bindings,
            "names": list(self._numbers),
            "eachFailure": study.question.each_failure,
            "failures": [
                {"name": failure.name, "replicasLost": failure.replicas_lost} | self._failures[failure.name]
                for failure in study.failures
            ],
        }

    def _differences(self, simulation: Simulation, course: Course, outcome: Comparison) -> Json:
        before, after = outcome.before, outcome.after
        changed = [b for b in outcome.changed if _standing(b) != _standing(before.bindings[b.key])]
        shifts = shift_in_use([before.bindings[b.key] for b in changed], changed, simulation.clock.now())
        return {
            "lost": [name for name in before.clusters if name not in after.clusters],
            "bindings": [self._fate(binding, simulation, course, outcome) for binding in changed],
            "shifts": [_shift(simulation, name, *shifts[name]) for name in sorted(shifts) if name in after.clusters],
        }

    def _fate(self, binding: Binding, simulation: Simulation, course: Course, outcome: Comparison) -> Json:
        move = Move(binding, outcome.was(binding))
        changes = self._flat((name, _REMOVED if now is None else now) for name, _, now in move.changes())
        return _without_blanks(
            key=binding.key,
            changes=changes,
            moved=bool(changes) and is_placed(binding),
            leaving=self._flat(sorted(course.leaving.get(binding.key, {}).items())),
            marks=course.marks(move) + ["stuck replicas move"] * (binding.key in course.were_stuck),
            standing="left alone" if outcome.is_exempt(binding) else "finished" if binding.is_over else "",
            unplaced=_shortfall(binding, simulation, outcome),
        )

    def _input(self, study: Study, key: str) -> Json:
        """Where the binding started, and what its clusters reported."""
        binding, running = study.comparison.after.bindings[key], study.running.get(key)
        waits = {name: report.unschedulable for name, report in sorted(binding.reports.items())}
        is_amiss = running and not running.holds and running.reason != "Completed"
        return _without_blanks(
            was=self._flat(sorted(study.comparison.was(binding).items())),
            ready=running and running.ready,
            notRunning=running and is_amiss and f"{running.reason}: {running.message}",
            stuck=self._flat((name, sum(pods for _, pods in each)) for name, each in waits.items() if each),
        )

    def _flat(self, shares: Iterable[tuple[str, int]]) -> list[int]:
        return [value for name, replicas in shares for value in (self._numbers[name], replicas)]


def _standing(binding: Binding) -> tuple[object, ...]:
    record = binding.record
    return (record.clusters,) if is_placed(binding) else (record.clusters, record.reason, record.message)


def _shortfall(binding: Binding, simulation: Simulation, outcome: Comparison) -> Json | None:
    if (unplaced := outcome.shortfall(binding)) is None:
        return None
    old = outcome.before.bindings.get(binding.key)
    return {
        "newly": unplaced.newly,
        "already": bool(old and old.record.reason) and not unplaced.newly,
        "replicas": binding.replicas,
        "missing": unplaced.missing,
        "reason": unplaced.reason,
        "message": unplaced.message,
        "rejections": list(text.rejections(simulation, binding)),
    }


def _shift(simulation: Simulation, cluster: str, used: Resources, bindings: int) -> Json:
    """`used` and `bindings` are changes, and the rest is as it ends up."""
    size, nodes = simulation.scheduler.ledger.size_of(cluster), _largest_nodes(simulation, cluster)
    return {"name": cluster, "used": _floats(used), "bindings": bindings, "size": _floats(size), "nodes": nodes}


def _largest_nodes(simulation: Simulation, cluster: str) -> list[Json] | None:
    """The node with the most CPU free, and that with the most memory if it is another. None if they are not known."""
    nodes = [simulation.scheduler.ledger.roomiest_node(cluster, resource) for resource in _NODE_RESOURCES]
    if None in nodes:
        return None
    shown = [_floats({name: max(0, node[name]) for name in _NODE_RESOURCES if name in node}) for node in nodes if node]
    return [node for at, node in enumerate(shown) if node not in shown[:at]]


def _use(use: Use | None) -> Json | None:
    return {"bindings": use.bindings, "used": _floats(use.used), "size": _floats(use.size)} if use else None


def _floats(amounts: Resources) -> Json:
    """A sum can be past the 64 bits that the encoder takes."""
    return {resource: float(amount) for resource, amount in sorted(amounts.items())}


def _without_blanks(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
