"""A story whose members run `clusters` plus `leaving`, and report on their pods. It adds steps, and no rules."""

from collections import Counter, deque

from moorage.framework import api
from tests.rules.model import DUPLICATED, SET
from tests.rules.pods import AILMENTS, Pods, missing, out_of_sight
from tests.rules.story import Story

NOT_READY = "cluster.karmada.io/not-ready"
DRAIN, REBALANCE = "moorage.dev/drain", "moorage.dev/rebalance"
# moorage takes a report to be less than 30 seconds late.
LATEST_REPORT = 25


class RunningStory(Story):
    def __init__(self, seed):
        super().__init__(seed)
        self.pods = {}
        """By workload, then member."""
        self.ailments = {}
        """What becomes of the pods that start on a member."""
        self._leaving, self._late, self._was_ready = {}, {}, {}

    def steps(self):
        return super().steps() | {
            self.change_cluster: 3,
            self.add_workload: 8,
            self.change_policy: 3,
            self.reschedule: 2,
            self.scale: 5,
            self.drain: 5,
            self.uncordon: 5,
            self.rebalance: 3,
            self.start_pods: 8,
            self.run_smoothly: 7,
            self.ail: 2,
            self.crash_pods: 1,
            self.partition: 1,
            self.reconnect: 4,
        }

    async def tell(self, length=60):
        for _ in range(2):
            self.add_cluster()
            self.add_workload()
        await super().tell(length)

    def new_member(self, name):
        member = super().new_member(name)
        member.collected, member.cpus = True, member.cpus + self.rng.choice([0, 8, 16])
        self._late[name] = deque()
        return member

    def new_workload(self, name):
        rng, work = self.rng, super().new_workload(name)
        if rng.random() < 0.6:
            work.spread, work.soft = rng.choice([{}, {"cluster": (1, 1)}]), False
        work.kind = rng.choice(["Deployment"] * 5 + ["StatefulSet", "Job", SET])
        work.group = "friends" * (rng.random() < 0.15)
        if rng.random() < 0.3:
            work.scheduling["move"] = rng.choice(["Always", "OnFailure", "Never"])
        if rng.random() < 0.3:
            work.scheduling["failBackAfterSeconds"] = rng.choice([0, 60])
        self.pods[name] = {}
        return work

    # What runs.

    def leaving(self, work):
        return self._leaving.get(work.name, {})

    def runs(self, work):
        return dict(Counter(self.placement(work)) + Counter(self.leaving(work)))

    def ready(self, work):
        return {name: pods.ready for name, pods in self.pods[work.name].items()}

    def is_open(self, work, member):
        return super().is_open(work, member) and not member.cordon

    def drains(self, work):
        """The clusters that it is asked to leave."""
        asked = dict(entry.split("=") for entry in work.annotations.get(DRAIN, "").split(",") if entry)
        return {name for name, member in self.members.items() if member.cordon == asked.get(name)}

    def notes(self, work):
        return self.stored(work).get("status", {}).get("appliedPlacement", {}).get("notes", {})

    def deliver(self, work):
        """Reads the stored object, as a pipeline would."""
        status, pods = self.stored(work)["status"], self.pods[work.name]
        leaving = {each["name"]: each.get("replicas", 0) for each in status.get("leaving", ())}
        self._leaving[work.name] = work.counted(leaving)
        runs = self.runs(work)
        self._shrank([name for name in pods if len(pods[name]) > runs.get(name, 0)])
        self.pods[work.name] = {name: pods.get(name, Pods()) for name in runs if name in self.members}
        for name, each in self.pods[work.name].items():
            each.scale_to(runs[name])

    # Steps.

    def show(self, member):
        if self._was_ready.setdefault(member.name, member.ready) != member.ready:
            self._was_ready[member.name], member.ready_since = member.ready, api.format_time(self.now)
        if member.taint_key == NOT_READY and (member.ready or not member.taint):
            member.taint, member.taint_key = "", "trouble"
        super().show(member)

    def submit(self, work):
        if work.kind == SET:
            work.strategy, work.replicas, work.cpus, work.weights = DUPLICATED, 1, 2, {}
            work.floor, work.ceiling, work.partial, work.overflow = 0, 0, False, False
        if work.group:
            work.weights = {}  # The oracle cannot tell when a partner rules out all that they name.
        super().submit(work)

    def remove_cluster(self):
        super().remove_cluster()
        for name, pods in self.pods.items():
            self.pods[name] = {cluster: each for cluster, each in pods.items() if cluster in self.members}

    def drain(self):
        for member in self.any_of({name: member for name, member in self.members.items() if self.in_use(member)}):
            member.cordon = member.cordon or f"cordon-{len(self.log)}"
            self.show(member)
            for work in self.workloads.values():
                if member.name in self.placement(work):
                    names = sorted({member.name, *self.drains(work)})
                    work.annotations[DRAIN] = ",".join(f"{name}={self.members[name].cordon}" for name in names)
                    self.submit(work)

    def uncordon(self):
        for member in self.any_of({name: member for name, member in self.members.items() if member.cordon}):
            member.cordon = ""
            self.show(member)

    def rebalance(self):
        for work in self.workloads.values():
            if self.rng.random() < 0.5:
                work.annotations[REBALANCE] = f"request-{len(self.log)}"
                self.submit(work)

    def start_pods(self, most=3):
        for work in self.workloads.values():
            for name, pods in self.pods[work.name].items():
                pods.start(most if most > 3 else self.rng.randint(0, most), self.ailments.get(name), self.now)
        if self.rng.random() < 0.5:
            self.report_everything()

    def run_smoothly(self):
        self.start_pods(most=1000)
        self.report_everything()

    def ail(self):
        for member in self.any_of(self.members):
            self.ailments[member.name] = self.rng.choice([*AILMENTS, None])
            self.log.append(f"  {member.name}: {self.ailments[member.name]}")

    def crash_pods(self):
        """It is reported at once, as nobody could allow for a crash that they have not heard of."""
        for work in self.any_of(self.workloads):
            for pods in self.any_of(self.pods[work.name]):
                lost = self.rng.randint(0, pods.ready)
                pods.ready, pods.crashing = pods.ready - lost, pods.crashing + lost
        self.report_everything()

    def heal_pods(self):
        self.ailments.clear()
        for work in self.workloads.values():
            for pods in self.pods[work.name].values():
                pods.heal()

    def partition(self):
        """The hub loses sight of most members, whose pods run on."""
        for member in self.members.values():
            first_seen = self.simulation.objects["Cluster"][member.name]["status"].get("taintsFirstSeen")
            if not (member.taint or first_seen) and self.rng.random() < 0.7:
                member.ready, member.taint, member.taint_key, member.tainted_at = False, "NoExecute", NOT_READY, None
                self.show(member)

    def reconnect(self):
        for member in self.members.values():
            if not member.ready and self.rng.random() < 0.7:
                member.ready = True
                self.show(member)

    def take_report(self):
        for member in self.any_of(self.members):
            self._late[member.name].append(self._look_at(member))

    def deliver_report(self):
        for member in self.members.values():
            if late := self._late[member.name]:
                self._tell(member, *late.popleft())

    def report_everything(self):
        self._last_full_report = self.now
        for member in self.members.values():
            self._late[member.name].clear()
            self._tell(member, *self._look_at(member))

    def let_time_pass(self, seconds=None):
        seconds = seconds or self.rng.choice([1, 5, 20, 70, 200])
        if seconds > 200:
            self.start_pods(most=1000)
        if self.now + seconds - self._last_full_report > LATEST_REPORT:
            self.report_everything()
        super().let_time_pass(seconds)

    def _look_at(self, member):
        items = {}
        for work in self.workloads.values():
            if member.name in self.pods[work.name]:
                items[work.name] = self.pods[work.name][member.name].report(work)
        return self.in_use(member), items

    def _tell(self, member, in_use, items):
        if member.reported and member.shown != in_use:
            # The ledger dates promises by the second, and figures take that long at least.
            self.simulation.clock.advance(1)
            member.shown = in_use
            self.show(member)
        for work in self.workloads.values():
            stored = self.stored(work).get("status", {}).get("aggregatedStatus", ())
            old = {item["clusterName"]: item for item in stored}
            new = {name: item for name, item in old.items() if name != member.name and name in self.members}
            item = items.get(work.name) or (missing() if member.name in self.runs(work) else None)
            if not member.ready:
                item = out_of_sight(old[member.name]) if member.name in old else None
            if item:
                new[member.name] = item | {"clusterName": member.name}
            if new != old:
                self.simulation.edit("ResourceBinding", work.key, {"status": {"aggregatedStatus": [*new.values()]}})
                self.log.append(f"  {work.name} on {member.name}: {item and (item['health'], item['status'])}")

    def _shrank(self, names):
        for name in names:
            self._late.get(name, deque()).clear()

    def _state(self):
        yield from super()._state()
        yield from (f"{w.name} leaves {self.leaving(w)}: {self.pods[w.name]}" for w in self.workloads.values())
