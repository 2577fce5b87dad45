"""What the scheduler has stored about a binding, whichever fields hold it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

from moorage.framework import api
from moorage.framework.errors import Reason
from moorage.framework.objects.cluster import Resources

Targets = Mapping[str, int]
"""Replicas by cluster name. Whatever is not counted in replicas is listed with 0."""

NOTHING: Mapping[str, Any] = MappingProxyType({})


class Promise(NamedTuple):
    """Replicas added to a Reported cluster, which its figures may not include yet."""

    cluster: str
    replicas: int
    since: int
    used: tuple[tuple[str, int], ...] = ()
    """The use that the cluster had reported or been promised before it. Version 1 of the format did not store it."""


@dataclass(frozen=True, slots=True)
class Victim:
    """A binding to be shrunk."""

    key: str
    uid: str
    keep: Targets
    """Its whole placement afterwards."""


@dataclass(frozen=True, slots=True)
class Nomination:
    """Room held for a binding that could not be placed yet. It is stored before any victim is shrunk."""

    clusters: Targets
    expires: float
    victims: tuple[Victim, ...] = ()

    def __post_init__(self) -> None:
        countable = all(isinstance(name, str) and count >= 0 for name, count in self.clusters.items())
        if not (countable and math.isfinite(self.expires)):
            raise ValueError("a nomination needs replicas by cluster name, and a time at which it expires")
        # Whole seconds, as stored, so that one read back equals the one written.
        object.__setattr__(self, "expires", self.expires // 1)


class Leaving(NamedTuple):
    replicas: int
    since: int


class Move(NamedTuple):
    """Replicas that have another cluster, and keep running where they were until they are ready there."""

    reason: str
    leaving: Mapping[str, Leaving]
    """By cluster, on top of its share if it still has one."""
    replicas: int
    """How many must be ready on the chosen clusters for the last to go."""
    not_before: int = 0


class Record(NamedTuple):
    clusters: Targets = NOTHING
    reason: str = ""
    """Of the Scheduled condition; empty if there is none."""
    message: str = ""
    transition_at: float | None = None
    generation: int = 0
    """The generation last looked at, whatever came of it."""
    observed_generation: int = 0
    """The generation last placed."""
    term: str = ""
    scheduled_at: float | None = None
    applied_placement: str = ""
    requests: Resources = NOTHING
    """What one replica was counted as when it was placed."""
    promises: tuple[Promise, ...] = ()
    notes: Mapping[str, str] = NOTHING
    nomination: Nomination | None = None
    restates: str | None = None
    """The stored message, if `message` gives its cause in other figures or words. This is not stored itself."""
    move: Move | None = None
    components: tuple[api.TargetComponent, ...] = ()
    """The component list of its cluster entry: what was placed, which the spec may since have outgrown."""

    @property
    def runs(self) -> Targets:
        """What should be running: the placement, and what is leaving."""
        if self.move is None:
            return self.clusters
        both = {name: self.clusters.get(name, 0) + each.replicas for name, each in self.move.leaving.items()}
        return {**self.clusters, **both}

    @property
    def scheduled(self) -> bool:
        return self.reason == Reason.SUCCESS

    def says_the_same(self, other: Record) -> bool:
        """Whether writing this over the other can be spared. Times and a message's figures never justify it."""
        return self._substance() == other._substance() and self.has_the_cause_of(other)

    def has_the_cause_of(self, other: Record) -> bool:
        return self.scheduled or other.message in (self.message, self.restates)

    def _substance(self) -> tuple[object, ...]:
        generations = (self.generation, self.observed_generation)
        decided_for = (self.term, self.applied_placement, self.requests, self.notes)
        placement = (self.clusters, self.components if self.clusters else ())
        return (placement, self.reason, generations, decided_for, self.nomination, self.move)


NO_RECORD = Record()
