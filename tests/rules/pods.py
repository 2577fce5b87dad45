"""The pods of one workload on one imagined member, and what the collector says of them."""

from dataclasses import dataclass, field

from moorage.framework import api
from tests.rules.model import SET

CRASHING, UNBINDABLE = AILMENTS = ("crashing", "unbindable")


@dataclass
class Pods:
    ready: int = 0
    starting: int = 0
    crashing: int = 0
    refused_at: list = field(default_factory=list)
    """For each pod that no node takes, since when."""

    def __len__(self):
        return self.ready + self.starting + self.crashing + len(self.refused_at)

    def scale_to(self, count):
        """As a ReplicaSet does, it stops the ready ones last."""
        self.starting += max(0, count - len(self))
        del self.refused_at[max(0, len(self.refused_at) - (len(self) - count)) :]
        for state in ("crashing", "starting", "ready"):
            setattr(self, state, max(0, getattr(self, state) - (len(self) - count)))

    def start(self, count, ailment, now):
        count = min(count, self.starting)
        self.starting -= count
        if ailment == UNBINDABLE:
            self.refused_at += [now] * count
        elif ailment == CRASHING:
            self.crashing += count
        else:
            self.ready += count

    def heal(self):
        self.starting, self.crashing, self.refused_at = len(self) - self.ready, 0, []

    def report(self, work):
        each = work.cpus if work.kind == SET else 1
        waits = [{"since": api.format_time(t), "replicas": self.refused_at.count(t) * each} for t in {*self.refused_at}]
        causes = (("no node fits", waits), ("CrashLoopBackOff", self.crashing), ("ContainerCreating", self.starting))
        status = {"unschedulable": waits, "cause": next((cause for cause, applies in causes if applies), "")}
        if work.kind != SET:
            total, ready = ("active", "ready") if work.kind == "Job" else ("replicas", "readyReplicas")
            status |= {total: len(self), ready: self.ready}
        return {"applied": True, "health": "Healthy" if self.ready == len(self) else "Unhealthy", "status": status}


def missing():
    return {"applied": False, "appliedMessage": "not found", "health": "Unknown", "status": {"unschedulable": []}}


def out_of_sight(item):
    """The last counts stay."""
    return item | {"health": "Unknown", "status": item["status"] | {"unschedulable": [], "cause": "cannot be read"}}
