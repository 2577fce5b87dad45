"""A snapshot under the scheduler's configuration, as far as a command can know it."""

import time
from collections.abc import AsyncIterator, Callable, Collection, Iterable
from contextlib import aclosing, asynccontextmanager, closing
from dataclasses import dataclass, replace
from pathlib import Path

from moorage.controller.config.loader import Configuration
from moorage.controller.errors import UserError
from moorage.controller.estimator.options import ENABLE, NOTE, Options
from moorage.controller.modes.mode import KARMADA, Mode
from moorage.controller.output.text import note, some_of
from moorage.controller.snapshot.objects import Snapshot
from moorage.framework import Binding
from moorage.framework.host import Scheduler, Simulation, suggest

_SAME_FLAGS = "pass the --preset and --config that `moorage run` has"


@dataclass(frozen=True)
class Rules:
    """The flags that say how the scheduler decides."""

    config: Path | None = None
    preset: str | None = None
    mode: Mode | None = None
    """None for `auto`."""
    estimator: Options | None = None


@dataclass(frozen=True)
class View:
    simulation: Simulation
    stored: dict[str, Binding]
    """The bindings as they were read."""
    mode: Mode
    check_estimator: Callable[[], None]
    """For a command that counts room."""

    @property
    def scheduler(self) -> Scheduler:
        return self.simulation.scheduler

    def require(self, *plugins: str) -> None:
        """Refuses a request that no profile would act on."""
        frameworks = self.scheduler.frameworks
        deaf = [name for name, framework in frameworks.items() if not set(plugins) <= framework.plugins.keys()]
        needs = " and ".join(plugins)
        if len(deaf) == len(frameworks):
            raise UserError(
                f"nothing was changed, because the scheduler would not act: it needs {needs} enabled, and the karmada "
                f"preset leaves that out. Switch to --preset default or enable it in the scheduler's configuration; "
                f"if that is done already, {_SAME_FLAGS}."
            )
        if deaf:
            note(f"profile {some_of(deaf)} lacks {needs}, so its bindings take no notice of this.")
        self.check_preset()

    def check_preset(self) -> None:
        """No scheduler publishes its preset, but only the karmada one stores no replica size with a decision."""
        frameworks = self.scheduler.frameworks
        records = [
            binding.record
            for binding in self.stored.values()
            if binding.record.scheduled and binding.has_replicas and binding.scheduler_name in frameworks
        ]
        assumed = any("KarmadaRules" in framework.plugins for framework in frameworks.values())
        if records and not assumed and not any(record.requests for record in records):
            note(
                "the stored decisions were made by the karmada preset, which decides otherwise and ignores cordon, "
                f"drain and rebalance. If the scheduler still uses it, {_SAME_FLAGS}."
            )


@asynccontextmanager
async def viewing(snapshot: Snapshot, rules: Rules, now: float | None = None) -> AsyncIterator[View]:
    async with configured(snapshot, rules) as configuration:
        simulation = snapshot.simulation(configuration, time.time() if now is None else now, note, consume=True)
        stored = simulation.bindings.parsed()
        yield View(simulation, stored, snapshot.mode, lambda: check_estimator(snapshot, rules, stored.values()))


@asynccontextmanager
async def configured(snapshot: Snapshot, rules: Rules) -> AsyncIterator[Configuration]:
    """With the estimator on, the snapshot's client must stay open meanwhile."""
    async with aclosing(snapshot.mode.configuration(rules.config, rules.preset)) as configuration:
        if rules.estimator is None:
            yield configuration
            return
        if snapshot.client is None:
            raise UserError(f"--{ENABLE.name} needs a server, to find the estimators. Drop it, or read from one.")
        from moorage.controller.config.estimating import with_estimator
        from moorage.controller.estimator.estimators import Estimators

        with closing(Estimators(rules.estimator, snapshot.client, ask_once=True)) as estimators:
            yield replace(configuration, profiles=[with_estimator(each, estimators) for each in configuration.profiles])


def check_estimator(snapshot: Snapshot, rules: Rules, bindings: Iterable[Binding]) -> None:
    """No scheduler publishes its flags. Karmada's manifests turn the estimator on, and elsewhere a note tells."""
    on_karmada = snapshot.client and snapshot.mode is KARMADA
    if rules.estimator is None and (on_karmada or any(NOTE in binding.record.notes for binding in bindings)):
        note(f"no estimator was asked. A scheduler that runs with --{ENABLE.name} may find less room.")


def require_cluster(name: str, names: Collection[str]) -> None:
    if name not in names:
        advice = suggest(name, names)
        shorter = f"Known: {some_of(sorted(names), 8) or 'none'}." if advice.startswith("Known") else advice
        raise UserError(f"there is no cluster {name!r}. {shorter}")
