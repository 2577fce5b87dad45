"""One run of the soak: it keeps the history, waits for calm, and calls the judge."""

import random
import time
from dataclasses import replace

from moorage.plugins.operations.rebalance import REBALANCE
from tests.live.rig import condition
from tests.live.server import placement, scheduled_condition
from tests.live.soak.fleet import HOME, ask_for, instance
from tests.live.soak.history import NEVER, Calm, Happening
from tests.live.soak.judge import shortfalls, verdict
from tests.live.waiting import wait_for

_PATIENCE_SECONDS = 180
_QUIET_SECONDS = 1


class Run:
    def __init__(self, rig, history, lost_nodes, seed):
        self.rig, self.history, self.lost_nodes = rig, history, lost_nodes
        self.workloads = {}
        self.began = time.time()
        self._random = random.Random(seed)

    def pick(self, options):
        """It draws once however many there are, so that a seed's schedule survives a different placement."""
        options, share = list(options), self._random.random()
        return options[int(share * len(options))] if options else None

    def shuffled(self, options):
        return self._random.sample(options, len(options))

    def note(self, words, **fields):
        """Call it before the deed, whose effects must come later in the history."""
        self.history.happenings.append(Happening(time.time(), words, **fields))
        print(f"{time.time() - self.began:7.1f} s  {words}", flush=True)

    def add(self, shape, replicas):
        workload = instance(shape, len(self.history.asks()), replicas)
        self.submit(workload, "arrival")
        return workload.name

    def submit(self, workload, kind):
        self.note(f"{kind}: {workload.name}={workload.replicas}", ask=ask_for(workload))
        self.workloads[workload.name] = workload
        self.rig.submit(workload)

    def remove(self, name):
        self.note(f"departure: {name}", ask=ask_for(replace(self.workloads.pop(name), replicas=0)))
        self.rig.server.delete("ResourceBinding", name)

    def ready_pods(self, name=None):
        now = time.time()
        return [pod for pod in self.history.pods if pod.is_ready(now) and name in (None, pod.workload)]

    def is_finished(self, name):
        return any(pod.succeeded < NEVER for pod in self.history.pods_of(name))

    def wait_for(self, reached, what):
        try:
            wait_for(reached, what, _PATIENCE_SECONDS)
        finally:
            self.judge()

    def calm_down(self):
        """A fleet that never gets there is judged as it stands."""
        last = []

        def is_calm():
            last[:] = [self._claims()]
            assert not [*shortfalls(self.history, last[0])]
            assert self._is_at_rest()
            changes = (at for pod in self.history.pods for at in (pod.made, pod.stopped) if at < NEVER)
            return last[0].at > max([self.history.happenings[-1].at, *changes]) + _QUIET_SECONDS

        try:
            wait_for(is_calm, "calm", _PATIENCE_SECONDS)
        finally:
            self.history.calms += last
            self.judge()
        print(f"{time.time() - self.began:7.1f} s  calm", flush=True)

    def judge(self):
        breaches = [f"{at - self.began:7.1f} s  {complaint}" for at, complaint in verdict(self.history)]
        assert not breaches, "\n".join(["the members' pods break the rules:", *breaches])

    def _claims(self):
        bindings = {each["metadata"]["name"]: each for each in self.rig.server.list("ResourceBinding")}
        scheduled = {name for name, each in bindings.items() if scheduled_condition(each).get("status") == "True"}
        return Calm(time.time(), {name: placement(each) for name, each in bindings.items()}, scheduled)

    def _is_at_rest(self):
        """Whether moorage has nothing left to react to. This sets the pace, and excuses nothing."""
        for cluster in self.rig.server.list("Cluster"):
            assert condition(cluster, "Ready").get("status") == "True", cluster["metadata"]["name"]
            assert not cluster["spec"].get("taints"), cluster["spec"]
        for binding in self.rig.server.list("ResourceBinding"):
            name, status = binding["metadata"]["name"], binding.get("status", {})
            assert scheduled_condition(binding).get("observedGeneration") == binding["metadata"]["generation"], name
            assert not status.get("leaving"), (name, status)
            served = status.get("appliedPlacement", {}).get("notes", {}).get("rebalanced")
            assert binding["metadata"].get("annotations", {}).get(REBALANCE) in (None, served), (name, status)
            reported = {item["clusterName"]: item.get("status", {}) for item in status.get("aggregatedStatus", ())}
            counts = {
                member: sum(each.get(count, 0) for count in ("readyReplicas", "ready", "succeeded"))
                for member, each in reported.items()
            }
            assert counts == placement(binding), (name, status)
            assert not name.startswith("homing") or set(placement(binding)) <= {HOME}, (name, status)
        return self.rig.leader("scheduler") and self.rig.leader("collector")
