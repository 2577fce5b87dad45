"""What a soak is judged on: the life of every pod, and what was done to the fleet. Times are the wall clock's."""

import math
from dataclasses import dataclass, field
from itertools import pairwise

NEVER = math.inf


@dataclass
class Pod:
    workload: str
    member: str
    made: float
    ready: float = NEVER
    stopped: float = NEVER
    succeeded: float = NEVER
    node: str = ""
    lost: bool = False
    """It was stopped by the loss of its node."""

    @property
    def place(self):
        return self.member, self.node

    def is_live(self, at):
        return self.made <= at < min(self.stopped, self.succeeded)

    def is_ready(self, at):
        return self.ready <= at < min(self.stopped, self.succeeded)


@dataclass(frozen=True)
class Ask:
    """From now on, a workload is to have this many pods in all."""

    workload: str
    pods: int
    is_job: bool = False
    scarce: bool = False
    """It competes with others like it for room that is short. There is always room for the rest."""
    preempts: bool = False


@dataclass(frozen=True)
class Happening:
    at: float
    words: str
    ask: Ask | None = None
    upsets: bool = False
    """Whether it is a reason for any workload to move."""


@dataclass(frozen=True)
class Calm:
    """Every trouble is over, and the fleet has had its time. The claims are moorage's, and are what is on trial."""

    at: float
    placed: dict[str, dict[str, int]]
    scheduled: set[str]


@dataclass
class History:
    pods: list[Pod] = field(default_factory=list)
    happenings: list[Happening] = field(default_factory=list)
    calms: list[Calm] = field(default_factory=list)
    scarce_room: int = 1
    """How many scarce pods the fleet holds when it is calm."""

    def asks(self, at=NEVER):
        """The last one for each workload."""
        return {each.ask.workload: each.ask for each in self.happenings if each.ask and each.at <= at}

    def pods_of(self, workload):
        return [pod for pod in self.pods if pod.workload == workload]

    def stretches(self):
        """From each calm to the next: its start, its end and its happenings."""
        for start, end in pairwise([-NEVER, *(calm.at for calm in self.calms), NEVER]):
            yield start, end, [each for each in self.happenings if start < each.at <= end]
