"""The stories of tests/rules, told of a fleet that is too small. Set MOORAGE_STORIES to try more seeds."""

import os

import pytest

from tests.rules.scarce import PREEMPTS, gang, own_object
from tests.rules.story import Story

GANGS = {"pair": 2, "trio": 3}
QUEUES = ("red", "blue")


class ScarceStory(Story):
    most_workloads = 8

    def __init__(self, seed):
        super().__init__(seed)
        self.queues = {}
        self._unpaid = {}
        """The nominees that have cost someone replicas, and have not been placed yet."""
        self._half_placed, self._cut_members = set(), set()
        for name in QUEUES:
            self._set_queue(name)

    def steps(self):
        return super().steps() | {self.add_workload: 10, self.add_cluster: 1, self.change_queue: 1, self.add_gang: 4}

    def new_workload(self, name):
        rng, work = self.rng, super().new_workload(name)
        if rng.random() < 0.7:
            work.spread, work.terms, work.overflow, work.soft = {}, (), False, False
        work.replicas = min(work.replicas, self.rng.choice([2, 4, 6]))
        work.priority = rng.choice([0, 10, 20])
        choices = (
            (0.6, PREEMPTS),
            (0.2, {"minAvailable": rng.randint(1, 2)}),
            (0.5, {"queue": rng.choice(QUEUES)}),
        )
        for chance, fields in choices:
            work.scheduling |= fields if rng.random() < chance else {}
        return work

    def add_gang(self):
        name = self.rng.choice(sorted(GANGS))
        for _ in range(self.rng.randint(1, 3)):
            known = set(self.workloads)
            self.add_workload()
            for work in (self.workloads[new] for new in self.workloads.keys() - known):
                work.scheduling["gang"] = gang(GANGS[name], name)
                self.submit(work)

    def change_queue(self):
        self._set_queue(self.rng.choice(QUEUES))

    def _set_queue(self, name):
        guaranteed = self.rng.randint(0, 6)
        self.queues[name] = guaranteed, most = guaranteed, guaranteed + self.rng.randint(2, 10)
        manifest = own_object("Queue", name, {"guaranteed": {"cpu": guaranteed}, "max": {"cpu": most}})
        self.simulation.apply(self.simulation.objects["Queue"].get(name, {}) | manifest)
        self.log.append(f"  {name}: {guaranteed} to {most}")

    def used_by(self, queue):
        members = (work for work in self.workloads.values() if work.scheduling.get("queue") == queue)
        return sum(work.cpus * count for work in members for count in self.placement(work).values())

    def fellows(self, work):
        return [other for other in self.workloads.values() if other.scheduling.get("gang") == work.scheduling["gang"]]

    def gang_of(self, work):
        """How many of its gang are placed, and how many must be."""
        placed = sum(bool(self.placement(each)) or not each.replicas for each in self.fellows(work))
        return placed, work.scheduling["gang"]["minMembers"]

    # Checks.

    def _written(self, update):
        old, new = update.binding.record, update.record
        self._cut_for, self._is_first = None, not old.clusters
        # Its quota is its own until it is placed again.
        self._lost_a_cluster = bool(old.clusters.keys() - self.members.keys())
        if set(new.notes.get("preemptedFor", "").split()) - set(old.notes.get("preemptedFor", "").split()):
            self._cut_for = self.workloads.get(new.message.partition("default/")[2].partition(" ")[0])
        self._undone = "gangForming" in old.notes and new.reason == "Waiting" and not new.clusters
        super()._written(update)

    def check_write(self, write):
        super().check_write(write)
        work, grew = write.work, sum(write.after.values()) > sum(write.before.values())
        # A gang's victims are cut in the name of one member, which may itself be content with a part.
        if write.reason == "Success" or (grew and "gang" in work.scheduling):
            self._unpaid.pop(work.name, None)
        if grew and (queue := work.scheduling.get("queue")) and not self._lists_deleted_clusters():
            assert self.used_by(queue) <= self.queues[queue][1], f"{queue} passed its maximum"
        if grew and self._is_first and "gang" in work.scheduling:
            self._half_placed.add(work.name)

    def check_nothing_is_lost(self, write):
        if self._cut_for:
            self.check_eviction(write, self._cut_for)
        elif not self._undone:
            super().check_nothing_is_lost(write)

    def check_eviction(self, write, nominee):
        victim, theirs, ours = write.work, write.work.scheduling, nominee.scheduling
        assert "nominated" in self.stored(nominee)["status"], "it was cut before the nomination was stored"
        assert all(count <= write.before[name] for name, count in write.after.items())
        assert sum(write.after.values()) >= theirs.get("minAvailable", 0)
        if not victim.divided:
            assert write.after.items() <= write.before.items(), "a copy was cut in part"
        askers = self.fellows(nominee) if "gang" in ours else [nominee]
        assert any(_may_take(asker, victim) for asker in askers), "it had no right to these replicas"
        self._unpaid[nominee.name] = victim.name
        if "gang" in theirs:
            self._cut_members.add(victim.name)

    async def settle(self, crash_after=None):
        """Nothing changes while the scheduler settles, so whatever it starts here it must finish."""
        self._unpaid.clear()
        self._half_placed.clear()
        self._cut_members.clear()
        await super().settle(crash_after)
        for work in filter(None, map(self.workloads.get, self._half_placed)):
            placed, needed = self.gang_of(work)
            assert placed >= needed or not self.placement(work), f"{work.name} is placed without its gang"
        for work in filter(None, map(self.workloads.get, self._cut_members)):
            placed, needed = self.gang_of(work)
            assert placed >= needed or not any(map(self.placement, self.fellows(work))), "a gang was left too small"
        if self._unpaid:
            await self.check_evictions_pay_off()

    async def check_evictions_pay_off(self):
        """Reported clusters have yet to show the room, and recent promises may hide it until they end."""
        for seconds in (1, 300) * len(self.workloads):
            self.report_everything()
            await super().settle()
            if not self._unpaid:
                return
            self.let_time_pass(seconds)
        raise AssertionError(f"evictions led to no placement: {self._unpaid}")

    def check_at_rest(self):
        super().check_at_rest()
        for work in self.workloads.values():
            status = self.stored(work)["status"]
            assert "nominated" not in status, f"{work.name} still holds room"
            assert "gangForming" not in status.get("appliedPlacement", {}).get("notes", {}), "a gang stays half made"
        for name in QUEUES:
            assert self.simulation.objects["Queue"][name]["status"]["used"]["cpu"] == str(self.used_by(name))

    def may_wait(self, work):
        if "gang" in work.scheduling and not self.placement(work):
            placed, needed = self.gang_of(work)
            if placed < needed:
                return True
        if queue := work.scheduling.get("queue"):
            others = self.used_by(queue) - work.cpus * sum(self.placement(work).values())
            copies = 1 if work.divided else len(self.members)
            if others + work.cpus * work.replicas * copies > self.queues[queue][1]:
                return True
        return super().may_wait(work)

    def _lists_deleted_clusters(self):
        listed = (self.placement(work).keys() - self.members.keys() for work in self.workloads.values())
        return self._lost_a_cluster or any(listed)


def _may_take(asker, victim):
    queues = {work.scheduling.get("queue") for work in (asker, victim)}
    return queues == set(QUEUES) or ("preemptionPolicy" in asker.scheduling and asker.priority > victim.priority)


@pytest.mark.parametrize("seed", range(int(os.environ.get("MOORAGE_STORIES", "8"))))
async def test_a_scarce_fleet_is_shared_by_the_rules(seed):
    story = ScarceStory(seed)

    await story.tell(40)

    assert story.writes
