"""Allows, paces and carries through each move."""

from pydantic import PositiveInt

from moorage.framework import (
    Binding,
    Candidates,
    ClusterEvent,
    CycleState,
    Event,
    Handle,
    Move,
    PluginArgs,
    Targets,
    UnschedulableError,
)
from moorage.plugins.lib.keys import MUST_NOT_PREEMPT
from moorage.plugins.lib.turns import NotItsTurn
from moorage.plugins.moves.handover import DOUBT, Handover
from moorage.plugins.moves.line import Line
from moorage.plugins.moves.reasons import (
    ALLOWED,
    VOLUNTARY,
    WORDS,
    Why,
    beyond,
    counted,
    has_state,
    policy_of,
    reasons_for,
    route,
    seen_in,
)
from moorage.plugins.moves.way_back import way_back

# A binding that stays counts as placed, so the queue's own retry of failures never reaches it.
_RETRY_SECONDS = 300


class Moves:
    name = "Moves"
    retry_on = ClusterEvent.NONE

    class Args(PluginArgs):
        max_in_flight: PositiveInt = 20
        """How many bindings may have replicas leaving at once, apart from failovers."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._most = args.max_in_flight
        self._handle = handle
        self._line = Line(handle)

    def applies_to(self, binding: Binding) -> bool:
        return bool(binding.previous or binding.record.move)

    async def plan(self, state: CycleState, binding: Binding) -> None:
        if policy_of(binding) == "Never":
            # With its cluster forgotten, it would count as never placed.
            state.plan.forget_deleted_clusters = False
        if self._handle.ledger.in_trial:
            return
        if self._line.answers(binding.key) and self._in_flight() < self._most:
            self._line.call_next()
        if binding.record.move:
            state.plan.decide_as = await way_back(self._handle, state, binding)

    def pre_score(self, state: CycleState, binding: Binding, candidates: Candidates) -> None:
        if binding.previous:
            seen_in(state).passed.update(candidates.take(candidates.placed).names)

    def review_move(self, state: CycleState, binding: Binding, targets: Targets) -> tuple[str, str] | None:
        handle, seen = self._handle, seen_in(state)
        seen.why, stored = None, handle.bindings.get(binding.key, binding)
        # The search may see more than is placed: see `way_back`.
        undone = None if binding.record.move else stored.record.move
        binding = stored if undone else binding
        if targets == binding.previous:
            return None
        if not (reasons := reasons_for(state, binding, targets, handle.fleet, handle.now())):
            return None
        if undone and not beyond(counted(binding, targets), counted(binding, binding.record.runs)):
            return undone.reason, f"{route(binding, targets)}, where its replicas still run"
        self._require_consent(state, binding, targets, reasons)
        seen.why = why = reasons[0]
        if why in VOLUNTARY:
            self._require_turn(state, binding, targets, why)
        left_behind = "; it leaves its state behind" if has_state(binding) and why is not Why.STUCK else ""
        return why, f"{route(binding, targets)}, for {WORDS[why]}{left_behind}"

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        state.notes.pop(DOUBT, None)
        if binding.reports:
            growth = beyond(counted(binding, targets), counted(binding, binding.record.runs))
            if until := Handover(binding, self._handle.fleet, self._handle.now()).doubted_until(growth):
                state.notes[DOUBT] = str(until)

    def hand_over(self, state: CycleState, binding: Binding, targets: Targets | None, reason: str) -> Move | None:
        if not (reason or binding.record.move):
            return None
        now = self._handle.now()
        # Stuck replicas serve nobody, and may be in the way of others.
        move = Handover(binding, self._handle.fleet, now).after(targets, "" if reason == Why.STUCK else str(reason))
        if move:
            state.retry_at(move.not_before or now + _RETRY_SECONDS)
        return move

    def observe(self, event: Event) -> None:
        handle, is_removed = self._handle, event.kind is ClusterEvent.BINDING_REMOVED
        old, new = (event.binding, None) if is_removed else (event.old_binding, event.binding)
        if old is None:
            return
        if (_is_paced(old) and not (new and _is_paced(new))) or (new is None and self._line.answers(old.key)):
            self._line.call_next()
        has_news = new and new.record.move and new.reports != old.reports and self.name in handle.plugins_for(new)
        if new and has_news and Handover(new, handle.fleet, handle.now()).after(None) != new.record.move:
            handle.wake([new.key])

    def _require_consent(self, state: CycleState, binding: Binding, targets: Targets, reasons: list[Why]) -> None:
        policy, fleet = policy_of(binding), self._handle.fleet
        if ALLOWED[policy].isdisjoint(reasons):
            if len(rows := fleet.named(binding.previous).nonzero()[0]):
                state.retry_on_room(rows, 1)
            setting = f"scheduling.move is {policy}" + ("" if binding.scheduling.move else " for its kind")
            raise UnschedulableError(
                f"it would have to move {route(binding, targets)} for {WORDS[reasons[0]]}, and {setting}"
            )

    def _require_turn(self, state: CycleState, binding: Binding, targets: Targets, why: Why) -> None:
        handle = self._handle
        if _is_paced(binding) or self._in_flight() < self._most:
            return
        if Handover(binding, handle.fleet, handle.now()).after(targets, why):
            self._line.join(binding)
            state[MUST_NOT_PREEMPT] = True
            state.retry_at(handle.now() + _RETRY_SECONDS)
            raise NotItsTurn(
                f"it waits for its turn to move, as the most that may be under way at once is {self._most}"
            )

    def _in_flight(self) -> int:
        return sum(len(self._handle.ledger.moving(why)) for why in VOLUNTARY)


def _is_paced(binding: Binding) -> bool:
    return bool(binding.record.move and binding.record.move.reason in VOLUNTARY)
