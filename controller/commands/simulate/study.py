"""One run of `moorage simulate`: settle the input, take clusters away, try each failure."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property

from moorage.controller.commands.simulate.failures import (
    Failure,
    Witness,
    clusters_in,
    domains,
    explain_anew,
    lose,
    rank_failures,
)
from moorage.controller.config.loader import Configuration
from moorage.controller.errors import UserError
from moorage.controller.output.progress import progress
from moorage.controller.snapshot.comparison import Comparison, State
from moorage.controller.snapshot.course import Course, look_ahead
from moorage.controller.snapshot.objects import Note, Snapshot
from moorage.controller.snapshot.use import ClusterUse, use_per_cluster
from moorage.framework.host import Checkpoint, Monitor, Running, Simulation


@dataclass(frozen=True, kw_only=True)
class Question:
    now: float
    without_clusters: Sequence[str] = ()
    without_regions: Sequence[str] = ()
    each_failure: str = ""
    """`cluster`, `region` or empty."""


# asyncio.run takes the repr of its result, which would spell out every binding.
@dataclass(frozen=True, repr=False)
class Study:
    question: Question
    simulation: Simulation
    """Once every move has ended, as in `comparison`."""
    at_once: Checkpoint
    """What a scheduler would store before any new replica is ready."""
    course: Course
    stored: State
    running: dict[str, Running]
    """By key, what the reports in the input say of its placements."""
    comparison: Comparison
    failures: list[Failure]

    @cached_property
    def use(self) -> list[ClusterUse]:
        return use_per_cluster(self.stored, self.comparison.before, self.comparison.after, self.question.now)

    @property
    def shortcoming(self) -> str:
        """Empty if every binding is placed, after each failure too."""
        if not self.simulation.bindings:
            return "there is no binding to place"
        if unplaced := self.comparison.unplaced:
            return f"{len(unplaced)} binding(s) unplaced, such as {unplaced[0].binding.key}"
        if fatal := [failure.name for failure in self.failures if failure.broken]:
            return f"{len(fatal)} failure(s) would leave bindings unplaced, such as that of {fatal[0]}"
        return ""


async def run_study(
    question: Question,
    live: Snapshot | None,
    files: Snapshot,
    configuration: Configuration,
    note: Note,
    witness: Witness | None = None,
) -> Study:
    """Empties the snapshots' lists of bindings."""
    snapshot = live.overlaid(files) if live else files
    simulation = snapshot.simulation(configuration, question.now, note, monitor=_Faults(note), consume=True)
    stored = State.stored_in(live) if live and (files.clusters or files.bindings) else State.of(simulation)
    for source in filter(None, (live, files)):
        source.bindings.clear()
    lost = clusters_in(simulation.clusters, "cluster", question.without_clusters)
    lost |= clusters_in(simulation.clusters, "region", question.without_regions)
    survivors = {name: cluster for name, cluster in simulation.clusters.items() if name not in lost}
    groups = domains(survivors, question.each_failure) if question.each_failure else {}
    if question.each_failure and not groups:
        raise UserError(f"--each-failure: the input has no {question.each_failure} to lose.")

    await simulation.take_in()
    scheduler, course = simulation.scheduler, Course(simulation)
    running = {key: found for key, b in scheduler.handle.bindings.items() if (found := scheduler.running_for(b))}
    with _deciding(simulation, "Deciding") as step:
        await course.settle(step)
    # Files may hold bindings that were never placed, and a loss says nothing about those until they are.
    before = State(dict(simulation.clusters), await look_ahead(simulation)) if lost and not live else stored
    if lost:
        with _deciding(simulation, "Moving") as step:
            await lose(simulation, course, lost, step)
            await explain_anew(simulation, course, before)
    at_once = simulation.checkpoint()
    await course.run_out()
    names = frozenset(profile.scheduler_name for profile in configuration.profiles)
    comparison = Comparison(before, State.of(simulation), snapshot.accepts, names)
    if witness:
        witness("", simulation, course, comparison)

    failures: list[Failure] = []
    if groups:
        with progress(f"Losing each {question.each_failure}", lambda _: len(groups)) as step:
            failures = await rank_failures(simulation, at_once, comparison, groups, step, witness)
    return Study(question, simulation, at_once, course, stored, running, comparison, failures)


def _deciding(simulation: Simulation, label: str) -> AbstractContextManager[Callable[[], None]]:
    return progress(label, lambda done: done + simulation.scheduler.queue_depths()["active"])


class _Faults(Monitor):
    def __init__(self, note: Note) -> None:
        self._note = note
        self._seen: set[str] = set()

    def faulted(self, error: BaseException) -> None:
        if (text := str(error)) not in self._seen:
            self._seen.add(text)
            self._note(f"a plugin failed: {text}")
