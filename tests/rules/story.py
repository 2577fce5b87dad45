"""A seeded story of a fleet: things come, go and change, and every write of the real scheduler is judged.

Room is judged by the story's own members, never by the scheduler's ledger. To add a feature, subclass `Story` and
extend `steps`, `new_workload`, `check_write` (or one of the checks that it calls), `may_wait` and `check_at_rest`.
"""

import random
from collections import deque
from dataclasses import dataclass

from moorage.framework import api
from moorage.framework.testing import Simulation
from moorage.plugins.presets import PRESETS
from tests.rules import oracle
from tests.rules.model import TIERS, Workload, random_member, random_workload

START = 1_800_000_000.0
CLUSTER_NAMES = ("alder", "birch", "cedar", "elm", "fir", "hazel")
PLACED = ("Success", "PartiallyScheduled")
# Members report more often than promises expire, as the ledger assumes.
LONGEST_SILENCE = 240
MOST_WRITES_A_STEP = 200
MOST_DECISIONS_A_STEP = 500


@dataclass
class Write:
    work: Workload
    before: dict
    """The stored placement, less the clusters that no longer exist."""
    after: dict
    reason: str
    term_before: str
    term: str


class Crash(Exception):
    """Stops the scheduler between two decisions."""


class WatchedSimulation(Simulation):
    def __init__(self, profiles, settings):
        super().__init__(profiles, START, settings=settings)
        self.on_write, self.conditions_written = None, 0

    async def write(self, update):
        await super().write(update)
        self.on_write(update)

    async def write_running(self, binding, running):
        await super().write_running(binding, running)
        self.conditions_written += 1


class Story:
    profiles = (PRESETS["default"],)
    settings = None
    most_workloads = 6

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.members, self.workloads = {}, {}
        self.log = [f"seed {seed}"]
        self.writes = 0
        self.simulation = WatchedSimulation(self.profiles, self.settings)
        self.simulation.on_write = self._written
        # Those that have a cause to move, until they are next placed in full.
        self._free_to_move = set()
        self._reports_on_the_way = {}
        self._last_full_report = START
        self._placements = {}
        self._failures = []
        self._workloads_made = 0

    async def tell(self, length=60):
        try:
            for _ in range(3):
                self.add_cluster()
            for _ in range(length):
                steps = self.steps()
                for step in self.rng.choices(list(steps), list(steps.values()), k=self.rng.choice([1, 1, 1, 2, 4])):
                    self.log.append(step.__name__)
                    step()
                await self.settle(crash_after=self.rng.choice([None] * 9 + [self.rng.randint(1, 3)]))
                if self.rng.random() < 0.1:
                    await self.come_to_rest()
            await self.come_to_rest()
        except AssertionError as error:
            error.add_note("\n".join(map(str, [self.log[0], *self.log[1:][-25:], "", *self._state()])))
            raise

    def steps(self):
        """Each thing that can happen, and how likely it is."""
        return {
            self.add_cluster: 3,
            self.remove_cluster: 1,
            self.change_cluster: 6,
            self.add_workload: 5,
            self.remove_workload: 2,
            self.scale: 8,
            self.change_policy: 1,
            self.reschedule: 1,
            self.take_report: 3,
            self.deliver_report: 3,
            self.let_time_pass: 3,
            self.simulation.restart: 1,
        }

    def new_member(self, name):
        member = random_member(self.rng, name)
        member.reported = self.rng.random() < 0.5
        return member

    def new_workload(self, name):
        work = random_workload(self.rng, name, CLUSTER_NAMES)
        work.toleration_seconds = self.rng.choice([None, None, 0, 60])
        return work

    # What the members and the stored objects say.

    @property
    def now(self):
        return self.simulation.clock.now()

    def stored(self, work):
        return self.simulation.bindings[work.key]

    def placement(self, work):
        return self._placements.get(work.name, {})

    def runs(self, work):
        """What is delivered."""
        return self.placement(work)

    def reason(self, work):
        conditions = self.stored(work).get("status", {}).get("conditions", ())
        return next((each["reason"] for each in conditions if each["type"] == "Scheduled"), "")

    def in_use(self, member):
        return sum(self.runs(work).get(member.name, 0) * work.cpus for work in self.workloads.values())

    def is_evicting(self, work, member):
        return member.taint == "NoExecute" and self.now >= member.tainted_at + (work.toleration_seconds or 0)

    def is_open(self, work, member):
        return member.ready and member.has_api and member.taint != "NoSchedule" and not self.is_evicting(work, member)

    def allowed(self, work, term, placement):
        """The members that a term lets the workload use or stay on."""
        members = [m for m in self.members.values() if oracle.matches(work, m, term) and not self.is_evicting(work, m)]
        return oracle.weighted(work, [m for m in members if m.name in placement or self.is_open(work, m)])

    def capacity(self, work):
        own = self.placement(work)
        room = {m.name: max(0, m.cpus - self.in_use(m)) // work.cpus for m in self.members.values()}
        return {m.name: own.get(m.name, 0) + room[m.name] * self.is_open(work, m) for m in self.members.values()}

    def is_sound(self, work, placement, term):
        """Whether a placement obeys its policy, whatever its size."""
        allowed = self.allowed(work, term, placement)
        within = placement and placement.keys() <= {member.name for member in allowed}
        return bool(within) and oracle.obeys(work, placement, self.members)

    # Steps.

    def show(self, member):
        manifest = member.manifest()
        old = self.simulation.objects["Cluster"].get(member.name, {})
        self.simulation.apply(manifest | {"status": old.get("status", {}) | manifest["status"]})
        self.log.append(f"  {member}")

    def submit(self, work):
        status = self.simulation.bindings.get(work.key, {}).get("status")
        self.simulation.apply(work.manifest() | ({"status": status} if status else {}))
        self.log.append(f"  {work}")

    def any_of(self, things):
        """A list of one, or of none if there are none."""
        return self.rng.sample(list(things.values()), min(1, len(things)))

    def add_cluster(self):
        listed = {name for work in self.workloads.values() for name in self.runs(work)}
        if names := [name for name in CLUSTER_NAMES if name not in self.members and name not in listed]:
            member = self.new_member(self.rng.choice(names))
            self.members[member.name], self._reports_on_the_way[member.name] = member, deque()
            self.show(member)

    def remove_cluster(self):
        for member in self.any_of(self.members):
            self._free_to_move |= {w.name for w in self.workloads.values() if member.name in self.placement(w)}
            del self.members[member.name]
            self.simulation.delete("Cluster", member.name)
            self.log.append(f"  {member.name}")

    def change_cluster(self):
        rng = self.rng
        for member in self.any_of(self.members):
            change = rng.choice(["cpus", "cpus", "tier", "groups", "ready", "has_api", "taint", "heal", "heal"])
            if change == "heal":
                member.ready, member.has_api = True, True
            if change in ("taint", "heal"):
                # A taint that goes and comes back before the scheduler looks is the same taint to it.
                if member.taint or change == "heal":
                    member.taint = "NoSchedule" * (change == "taint")
                elif not self.simulation.objects["Cluster"][member.name]["status"].get("taintsFirstSeen"):
                    member.taint, member.tainted_at = rng.choice(["NoSchedule", "NoExecute", "NoExecute"]), None
            elif change in ("ready", "has_api"):
                setattr(member, change, not getattr(member, change))
            elif change == "tier":
                member.tier = rng.choice(TIERS)
            else:
                setattr(member, change, getattr(random_member(rng, member.name), change))
            self.show(member)

    def add_workload(self):
        if len(self.workloads) < self.most_workloads:
            self._workloads_made += 1
            work = self.new_workload(f"work-{self._workloads_made}")
            self.workloads[work.name] = work
            self._free_to_move.add(work.name)
            self.submit(work)

    def remove_workload(self):
        for work in self.any_of(self.workloads):
            self._shrank(self.runs(work))
            del self.workloads[work.name]
            self.simulation.delete("ResourceBinding", work.key)

    def scale(self):
        for work in self.any_of(self.workloads):
            work.replicas = max(0, work.replicas + self.rng.choice([-3, -2, -1, -1, 1, 1, 2, 3]))
            self.submit(work)

    def change_policy(self):
        for work in self.any_of(self.workloads):
            other = random_workload(self.rng, work.name, CLUSTER_NAMES)
            for name in ("strategy", "weights", "terms", "overflow", "spread", "floor", "ceiling", "partial", "soft"):
                setattr(work, name, getattr(other, name))
            self._free_to_move.add(work.name)
            self.submit(work)

    def reschedule(self):
        for work in self.any_of(self.workloads):
            work.rescheduled_at = max(self.now, (work.rescheduled_at or 0) + 1)
            self._free_to_move.add(work.name)
            self.submit(work)

    def take_report(self):
        for member in self.any_of(self.members):
            if member.reported:
                self._reports_on_the_way[member.name].append(self.in_use(member))

    def deliver_report(self):
        for member in self.members.values():
            if late := self._reports_on_the_way[member.name]:
                member.shown = late.popleft()
                self.show(member)

    def report_everything(self):
        self._last_full_report = self.now
        for member in self.members.values():
            self._reports_on_the_way[member.name].clear()
            if member.reported and member.shown != self.in_use(member):
                member.shown = self.in_use(member)
                self.show(member)

    def let_time_pass(self, seconds=None):
        seconds = seconds or self.rng.choice([1, 20, 70, 200])
        if self.now + seconds - self._last_full_report > LONGEST_SILENCE:
            self.report_everything()
        self.simulation.clock.advance(seconds)
        self.log.append(f"  {seconds}s pass")

    async def settle(self, crash_after=None):
        for member in self.members.values():
            member.tainted_at = member.tainted_at or self.now
        decisions, limit = 0, self.writes + MOST_WRITES_A_STEP

        def on_step():
            nonlocal decisions
            decisions += 1
            assert self.writes < limit, "the scheduler never comes to rest"
            assert decisions < MOST_DECISIONS_A_STEP, "the scheduler decides over and over"
            if decisions == crash_after:
                raise Crash

        try:
            await self.simulation.settle(on_step=on_step)
        except Crash:
            self.log.append("crash")
            self.simulation.restart()
            await self.settle()
        if self._failures:
            raise self._failures[0]

    async def come_to_rest(self):
        """Lets reports, promises and tolerations run their course. After that, not even a restart may write."""
        self.log.append("coming to rest")
        for _ in range(20):
            writes = self.writes
            self.let_time_pass(301)
            await self.settle()
            if self.writes == writes:
                break
        self.check_at_rest()
        self.log.append("restart at rest")
        conditions = self.simulation.conditions_written
        self.simulation.restart()
        await self.settle()
        assert self.writes == writes, "it wrote although nothing had changed"
        assert self.simulation.conditions_written == conditions, "it wrote Running although nothing had changed"

    # Checks.

    def check_write(self, write):
        assert write.reason not in ("SchedulerError", "InvalidSpec")
        self.check_nothing_is_lost(write)
        self.check_room(write)
        if write.reason in PLACED:
            self.check_rules_hold(write)
            self.check_little_moves(write)

    def check_nothing_is_lost(self, write):
        work, before, after = write.work, write.before, write.after
        if write.reason not in PLACED:
            assert after == before, "a failure changed the placement"
        elif write.reason != "Success":
            assert sum(after.values()) >= min(sum(before.values()), work.replicas), "a partial placement lost replicas"

    def check_room(self, write):
        for name, count in write.after.items():
            if count > write.before.get(name, 0):
                member = self.members[name]
                assert self.is_open(write.work, member), f"{name} is closed, and got new replicas"
                assert self.in_use(member) <= member.cpus, f"room on {name} was promised twice"

    def check_rules_hold(self, write):
        work, after = write.work, write.after
        if not work.replicas:
            assert not after, "scaled to zero, it still lists clusters"
            return
        if write.reason == "Success":
            sizes = {sum(after.values())} if work.divided else set(after.values())
            assert sizes == {work.replicas}, "the replicas do not add up"
        else:
            assert work.partial or not work.divided, "it is partial without leave"
        assert self.is_sound(work, after, write.term), "the placement breaks its rules"

    def check_little_moves(self, write):
        work, before, after = write.work, write.before, write.after
        if work.name in self._free_to_move or write.term != write.term_before or not work.replicas:
            return
        # A better spread, or a standby that can at last have its floor, is a cause to move.
        if not self.is_sound(work, before, write.term) or work.soft or (work.floor and work.weights):
            return
        gained = any(count > before.get(name, 0) for name, count in after.items())
        lost = any(count > after.get(name, 0) for name, count in before.items())
        if not work.divided:
            shrunk = [name for name, count in before.items() if after.get(name, 0) < min(count, work.replicas)]
            assert not shrunk, "a copy was cut or moved without cause"
        elif sum(before.values()) <= work.replicas:
            assert not lost, "replicas were taken from a cluster without cause"
        elif oracle.exists(work, self.allowed(work, write.term, before), before):
            assert not gained, "scaling down added replicas to a cluster"

    def check_at_rest(self):
        for work in self.workloads.values():
            if self.reason(work) != "Success":
                assert self.may_wait(work), f"{work.name} waits although it would fit"
            elif work.replicas:
                assert self.is_sound(work, self.placement(work), self._term(work)), f"{work.name} was not mended"

    def may_wait(self, work):
        placed, capacity = self.placement(work), self.capacity(work)
        if not work.replicas:
            return False
        for term in oracle.terms_of(work):
            if not work.divided and self.reason(work) == "PartiallyScheduled" and term != self._term(work):
                continue
            grows = self.is_sound(work, placed, term) and (not work.divided or sum(placed.values()) < work.replicas)
            least = {name: min(count, work.replicas) for name, count in placed.items()} if grows else None
            sizes = range(sum(placed.values()) + 1, work.replicas) if work.partial and term == self._term(work) else ()
            allowed = self.allowed(work, term, placed)
            if any(oracle.exists(work, allowed, capacity, least, size) for size in (work.replicas, *sizes)):
                return False
        return True

    def _term(self, work):
        return self.stored(work).get("status", {}).get("schedulerObservingAffinityName", "")

    def _written(self, update):
        """Runs inside the scheduler, which would take an exception for a failed write."""
        old, new = update.binding.record, update.record
        work = self.workloads[update.binding.name]
        before = {name: count for name, count in work.counted(old.clusters).items() if name in self.members}
        placed = self._placements[work.name] = work.counted(new.clusters)
        after = {name: count for name, count in placed.items() if name in self.members or new.scheduled}
        self.writes += 1
        self.log.append(f"  -> {work.name}: {dict(old.clusters)} to {after}, {new.term} {new.reason}: {new.message}")
        self._shrank(name for name, count in before.items() if after.get(name, 0) < count)
        try:
            self.check_write(Write(work, before, after, new.reason, old.term, new.term))
        except Exception as error:
            self._failures.append(error)
            self.log.append(f"  !! {error}")
        if not self.is_sound(work, before, old.term):
            self._free_to_move.add(work.name)
        if new.scheduled:
            self._free_to_move.discard(work.name)

    def _shrank(self, names):
        """A report of replicas that have since gone would be taken for those that came after them."""
        for name in names:
            self._reports_on_the_way.get(name, deque()).clear()

    def _state(self):
        yield f"at {api.format_time(self.now)}:"
        yield from (f"{member}, {self.in_use(member)} in use" for member in self.members.values())
        yield from (f"{work}: {self.placement(work)} {self.reason(work)}" for work in self.workloads.values())
