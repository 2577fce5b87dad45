"""Taking clusters away from a settled simulation."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from moorage.controller.errors import UserError
from moorage.controller.kube.resources import Json
from moorage.controller.manifests.checks import nearest
from moorage.controller.snapshot.comparison import Comparison, State, Unplaced, is_placed, missing_replicas
from moorage.controller.snapshot.course import Course
from moorage.framework import Cluster, Reason
from moorage.framework.host import SCHEDULED, Checkpoint, Simulation, Update
from moorage.plugins.moves.moves import Moves
from moorage.plugins.moves.reasons import policy_of

_NAMES_SHOWN = 10
_NO_FIT = (Reason.NO_CLUSTER_FIT, Reason.UNSCHEDULABLE, Reason.PARTIALLY_SCHEDULED)

Witness = Callable[[str, Simulation, Course, Comparison], None]
"""Is shown each outcome while the simulation is still in it, with the name of its failure if it has one."""


class Failure(NamedTuple):
    name: str
    clusters: int
    moved: int
    broken: list[Unplaced]
    replicas_lost: int
    leave_state: list[str]
    """The keys of the moved bindings that leave their state behind."""


def domains(clusters: Mapping[str, Cluster], kind: str) -> dict[str, list[str]]:
    """The clusters that fail together, by the name of each `cluster` or `region`."""
    found = defaultdict(list)
    for name, cluster in sorted(clusters.items()):
        if domain := cluster.region if kind == "region" else name:
            found[domain].append(name)
    return dict(found)


def clusters_in(clusters: Mapping[str, Cluster], kind: str, names: Sequence[str]) -> set[str]:
    known = domains(clusters, kind) if names else {}
    for name in names:
        if name not in known:
            close = nearest(name, known)
            some = ", ".join(sorted(known)[:_NAMES_SHOWN]) + (", ..." if len(known) > _NAMES_SHOWN else "")
            advice = f"Did you mean {close!r}?" if close else f"The input has: {some or 'none'}."
            raise UserError(f"--without-{kind}: no {kind} is named {name!r}. {advice}")
    return {cluster for name in names for cluster in known[name]}


async def lose(
    simulation: Simulation, course: Course, lost: Collection[str], on_step: Callable[[], None] | None = None
) -> None:
    for name in sorted(lost):
        simulation.delete("Cluster", name)
    await course.settle(on_step)
    # Karmada's scheduler leaves a dead cluster in a placement until another controller evicts from it. Play that part.
    handle = simulation.scheduler.handle
    on_lost = (binding for name in lost for binding in handle.ledger.bindings_on(name))
    stranded = {b.key for b in on_lost if policy_of(b) != "Never" or Moves.name not in handle.plugins_for(b)}
    simulation.load(_evicted(simulation.bindings[key], lost) for key in sorted(stranded))
    await course.settle(on_step)


async def explain_anew(simulation: Simulation, course: Course, before: State) -> None:
    """A binding that did not fit before a loss keeps its message, which names clusters that are gone."""
    handle = simulation.scheduler.handle
    for key, binding in simulation.bindings.parsed().items():
        old, record = before.bindings.get(key), binding.record
        if record.reason in _NO_FIT and not (old and is_placed(old)) and handle.plugins_for(binding):
            # Counted as not looked at, it is written again even if the cause is the same.
            await simulation.write(Update(binding, record._replace(generation=0), None, binding.running))
            handle.wake([key])
    await course.settle()


async def rank_failures(
    simulation: Simulation,
    start: Checkpoint,
    settled: Comparison,
    groups: Mapping[str, list[str]],
    on_failure: Callable[[], None],
    witness: Witness | None,
) -> list[Failure]:
    """The worst comes first. Each loss strikes at `start`, when a move under way can still turn back to its source."""
    end, failures = simulation.checkpoint(), []
    for name, lost in groups.items():
        simulation.restore(start)
        await simulation.settle()
        course = Course(simulation)
        await lose(simulation, course, set(lost))
        await course.run_out()
        outcome = replace(settled, before=settled.after, after=State.of(simulation))
        was_missing = sum(missing_replicas(outcome.before.bindings[each.binding.key]) for each in outcome.broken)
        replicas_lost = sum(each.missing for each in outcome.broken) - was_missing
        leave_state = [move.binding.key for move in outcome.moves if course.leaves_state(move)]
        failures.append(Failure(name, len(lost), len(outcome.moves), outcome.broken, replicas_lost, leave_state))
        if witness:
            witness(name, simulation, course, outcome)
        on_failure()
    simulation.restore(end)
    await simulation.settle()
    return sorted(failures, key=lambda each: (-len(each.broken), -each.replicas_lost, -each.moved, each.name))


def _evicted(obj: Json, lost: Collection[str]) -> Json:
    status = obj.get("status") or {}
    for section in (obj.get("spec") or {}, status):
        if section.get("clusters"):
            section["clusters"] = [target for target in section["clusters"] if target.get("name") not in lost]
    # These spoke of the whole placement.
    status.pop("decision", None)
    if status.get("conditions"):
        status["conditions"] = [condition for condition in status["conditions"] if condition.get("type") != SCHEDULED]
    return obj
