"""The rules of moves, judged by the story's own pods and never by what moorage says of them."""

from dataclasses import replace

from moorage.framework import api
from moorage.plugins.moves.moves import Moves
from moorage.plugins.presets import PRESETS
from tests.rules import oracle
from tests.rules.model import SET
from tests.rules.running_story import NOT_READY, REBALANCE, RunningStory

MOST_IN_FLIGHT = 2
UNPACED = ("Failover", "StuckReplicas")


class MovingStory(RunningStory):
    profiles = (PRESETS["default"].with_plugin(Moves, args={"maxInFlight": MOST_IN_FLIGHT}),)

    def __init__(self, seed):
        super().__init__(seed)
        self._paced = set()
        self._braked_at = 0
        self._owed = {}
        """For a workload in mid-move, how many ready replicas it is to keep."""

    def _written(self, update):
        self._old, self._new = update.binding.record, update.record
        super()._written(update)

    def check_write(self, write):
        work = write.work
        self._ready_before, self._leaving_before = self.ready(work), self.leaving(work)
        self._ran = {name: len(pods) for name, pods in self.pods[work.name].items()}
        self._reports = self.stored(work)["status"].get("aggregatedStatus", ())
        self.deliver(work)
        if self._new.move or self._new.notes != self._old.notes:
            self.log.append(f"     leaving {self.leaving(work)}, {self._new.notes}, {self._new.move}")
        super().check_write(write)
        self.check_what_leaves(write)
        self.check_pace(write)
        self.check_the_brake(write)
        if not self._is_taken(write):
            self.check_it_may_move(write)
            self.check_it_serves_on(write)

    def check_room(self, write):
        runs = {name: count for name, count in self.runs(write.work).items() if name in self.members}
        super().check_room(replace(write, before=self._ran, after=runs))

    def check_little_moves(self, write):
        if not (self._leaving_before or self._is_forced(write) or self._is_invited(write)):
            super().check_little_moves(write)

    def check_what_leaves(self, write):
        work, leaving = write.work, self.leaving(write.work)
        assert work.kind != "Job" or not leaving, "a Job runs twice at once"
        assert all(self.runs(work)[name] <= self._ran.get(name, 0) for name in leaving if name in self.members), (
            "replicas were started on a cluster that they are leaving"
        )
        if any(count > self._leaving_before.get(name, 0) for name, count in leaving.items()):
            assert not self._is_taken(write), "a preemption left replicas running"
            has_cause = self._is_forced(write) or self._is_invited(write) or self._leaving_before
            assert _gains(write.before, write.after) or has_cause, "a scale-down left replicas running"

    def check_pace(self, write):
        name, move = write.work.name, self._new.move
        if move and move.reason == "Failover" and not (self._old.move and self._old.move.reason == "Failover"):
            sources = map(self.members.get, self._old.runs)
            assert any(m is None or self.is_evicting(write.work, m) for m in sources), "a failover without a failure"
        self._paced = self._paced & self.workloads.keys() - {name}
        if move and move.reason not in UNPACED:
            self._paced.add(name)
            assert len(self._paced) <= MOST_IN_FLIGHT, "too many moves are under way"

    def check_the_brake(self, write):
        work, members = write.work, self.members
        failed = [members[name] for name in write.before if self.is_evicting(work, members[name])]
        targets = [members[name] for name, count in write.after.items() if count > self._ran.get(name, 0)]
        is_asked = self._is_rescheduled(work) or self._is_rebalanced() or self.drains(work) & self._ran.keys()
        has_failed_for_sure = self._old.runs.keys() - members.keys() or any(m.taint_key != NOT_READY for m in failed)
        if failed and targets and not (is_asked or has_failed_for_sure):
            just_back = api.format_time(self.now - 60)
            assert all(member.ready_since <= just_back for member in targets), "it failed over to a cluster just back"
            most_are_out = 2 * sum(not member.ready for member in members.values()) > len(members) >= 3
            if most_are_out and "gang" not in work.scheduling:
                assert self.now >= self._braked_at + 10, "a hub that cannot see moved two at once"
                self._braked_at = self.now

    def check_it_may_move(self, write):
        work, policy = write.work, policy_of(write.work)
        before = work.counted(self._old.clusters)
        lost = _gains(write.after, before) if work.divided else before.keys() - write.after.keys()
        # Going back to replicas that still run starts none.
        if not (lost and _gains(self._ran, write.after)) or policy == "Always" or self._is_rescheduled(work):
            return
        assert policy != "Never", "it moved although it never may"
        assert self._is_forced(write) or self._leaving_before, "it moved although nothing had failed"

    def check_it_serves_on(self, write):
        work, ready = write.work, sum(self.ready(write.work).values())
        is_cast_out = not self._was_sound(write) or self.drains(work) & write.before.keys() - write.after.keys()
        has_cause = is_cast_out or self._is_invited(write) or self._is_rescheduled(work)
        is_move = _gains(write.before, write.after) or self._leaving_before or self.leaving(work) or has_cause
        # Nothing says beforehand that a kind of someone else's will be reported on.
        if work.kind == "Job" or (work.kind == SET and not self._reports) or not is_move:
            return
        if work.divided:
            # What was short before its move is owed what it had.
            served = sum(self._ready_before.values())
            asked = min(self._owed.get(work.name, 0) if self._leaving_before else served, work.replicas)
            self._owed[work.name] = asked
        else:
            served = sum(min(count, work.replicas) for count in self._ready_before.values())
            if not self._leaving_before or write.after != write.before:
                keeps_count = len(write.after) >= len(write.before) and not self._leaving_before
                self._owed[work.name] = served if keeps_count else work.replicas
            asked = min(self._owed[work.name], sum(write.after.values()) or work.replicas)
        assert ready >= min(served, asked), f"a move left {ready} ready of {served}, with {asked} asked for"

    async def come_to_rest(self):
        """Half of the time pods go on failing, which must be as quiet."""
        if self.rng.random() < 0.5:
            self.log.append("the pods heal")
            self.heal_pods()
        await super().come_to_rest()

    def check_at_rest(self):
        super().check_at_rest()
        for work in self.workloads.values():
            placed, ready = self.placement(work), self.ready(work)
            is_up = all(ready.get(name, 0) >= n and self.members[name].ready for name, n in placed.items())
            if is_up and self.reason(work) == "Success":
                assert not self.leaving(work), f"the move of {work.name} never ends"
            if not self._is_line_full():
                assert not self._awaits_rebalance(work) or self.reason(work) != "Success", f"{work.name} lost its turn"
                assert not self._could_be_drained(work), f"{work.name} was not drained"

    def may_wait(self, work):
        is_held = self.placement(work) and (policy_of(work) != "Always" or self._is_line_full())
        # The brake gives up no copy for others that are out of sight too.
        kept = (self.members.get(name) for name in self.placement(work))
        if not work.divided and self.placement(work) and not any(member and member.ready for member in kept):
            is_held = is_held or not any(self.is_open(work, member) for member in self.members.values())
        return is_held or work.group or "stuck" in self.notes(work) or super().may_wait(work)

    def _could_be_drained(self, work):
        placed, drained = self.placement(work), self.drains(work) & self.placement(work).keys()
        is_simple = not (work.group or work.scheduling.keys() & {"gang", "queue"} or "stuck" in self.notes(work))
        if len(drained) != 1 or policy_of(work) == "Never" or self.reason(work) != "Success" or not is_simple:
            return False
        terms = oracle.terms_of(work)
        others = ([m for m in self.allowed(work, term, placed) if m.name not in drained] for term in terms)
        return any(oracle.exists(work, members, self.capacity(work)) for members in others)

    def _is_line_full(self):
        return len(self._paced & self.workloads.keys()) >= MOST_IN_FLIGHT

    def _awaits_rebalance(self, work):
        return work.annotations.get(REBALANCE) not in (None, self.notes(work).get("rebalanced"))

    def _is_taken(self, write):
        """By preemption, or because its gang came to nothing."""
        return write.reason in ("Preempted", "Waiting") and _gains(write.after, write.before)

    def _is_rescheduled(self, work):
        return work.rescheduled_at and self._old.notes.get("rescheduledAt") != self._new.notes.get("rescheduledAt")

    def _is_rebalanced(self):
        return self._old.notes.get("rebalanced") != self._new.notes.get("rebalanced")

    def _was_sound(self, write):
        return self.is_sound(write.work, write.before, write.term_before)

    def _is_forced(self, write):
        """Whether it has a cause that `OnFailure` allows."""
        work = write.work
        has_new_rules = work.name in self._free_to_move or work.group or work.soft or (work.floor and work.weights)
        is_drained = self.drains(work) & write.before.keys()
        is_stuck = any(item["status"]["unschedulable"] for item in self._reports)
        has_new_rules = has_new_rules or (work.floor and sum(write.before.values()) > work.replicas)
        return has_new_rules or is_drained or is_stuck or not self._was_sound(write)

    def _is_invited(self, write):
        """Whether it has a cause that only `Always` allows."""
        return self._is_rebalanced() or write.term != write.term_before


def policy_of(work):
    return work.scheduling.get("move", "Always" if work.kind == "Deployment" else "OnFailure")


def _gains(before, after):
    return any(count > before.get(name, 0) for name, count in after.items())
