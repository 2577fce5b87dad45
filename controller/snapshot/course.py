"""Follows a simulation's moves to their end. No replica ever turns ready there, so none would end by itself."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from moorage.controller.snapshot.comparison import Move, leaving_of, missing_replicas
from moorage.framework import Binding, Targets
from moorage.framework.host import Simulation, Update
from moorage.plugins.moves.reasons import WORDS, Why, beyond, counted, has_state, is_divided, losses

WAITS = "waits its turn"
LEAVES_STATE = "leaves its state behind"

# A plugin that never makes up its mind must not keep a command from ending.
_MOVES_PER_BINDING = 5


class Course:
    """Settle the simulation through it, so that it sees each move begin."""

    def __init__(self, simulation: Simulation) -> None:
        self.leaving: dict[str, Targets] = {}
        """By key, what keeps running when the binding's move begins."""
        self.waited: set[str] = set()
        """The bindings that got their placement only once other moves had ended."""
        self.were_stuck: set[str] = set()
        """The bindings that moved because replicas of theirs were stuck."""
        self._simulation = simulation
        self._under_way: set[str] = set()
        self._ended = Counter[str]()
        for binding in simulation.bindings.parsed().values():
            self._note(binding)

    async def settle(self, on_step: Callable[[], None] | None = None) -> None:
        await self._simulation.settle(on_step=on_step, on_write=self._written)

    async def end_moves(self) -> bool:
        """As if the new replicas of those under way were ready. Says whether there were any."""
        shelf = self._simulation.bindings.items_by_key
        ending = [binding for key in sorted(self._under_way) if self._can_end(binding := shelf[key].binding)]
        for binding in ending:
            self._ended[binding.key] += 1
            self._under_way.remove(binding.key)
            await self._simulation.write(Update(binding, binding.record._replace(move=None), None, binding.running))
        if ending:
            await self.settle()
        return bool(ending)

    async def run_out(self) -> bool:
        """Also ends the moves that those make way for."""
        any_ended = False
        while await self.end_moves():
            any_ended = True
        return any_ended

    def leaves_state(self, move: Move) -> bool:
        """Judged by the placements, since a binding that is evicted first is not moved in one decision."""
        binding, now = move.binding, move.binding.previous
        if not has_state(binding) or binding.is_scaled_to_zero or binding.key in self.were_stuck:
            return False
        gains = beyond(counted(binding, now), counted(binding, move.was))
        as_it_was = replace(binding, record=binding.record._replace(clusters=move.was))
        return bool(losses(as_it_was, now) and (gains or not is_divided(binding)))

    def marks(self, move: Move) -> list[str]:
        return [WAITS] * (move.binding.key in self.waited) + [LEAVES_STATE] * self.leaves_state(move)

    def _written(self, update: Update) -> None:
        key = update.binding.key
        self._note(self._simulation.bindings.items_by_key[key].binding)
        if self._ended and update.record.clusters != update.binding.previous:
            self.waited.add(key)
        if WORDS[Why.STUCK] in (update.decision or {}).get("move", ""):
            self.were_stuck.add(key)

    def _note(self, binding: Binding) -> None:
        if binding.record.move:
            self._under_way.add(binding.key)
            self.leaving[binding.key] = leaving_of(binding)
        elif binding.key in self._under_way:
            self._under_way.remove(binding.key)
            del self.leaving[binding.key]

    def _can_end(self, binding: Binding) -> bool:
        """Not while the old replicas have nothing to replace them."""
        clusters = self._simulation.clusters
        has_targets = bool(binding.previous) and all(name in clusters for name in binding.previous)
        return has_targets and not missing_replicas(binding) and self._ended[binding.key] < _MOVES_PER_BINDING


async def look_ahead(simulation: Simulation) -> dict[str, Binding]:
    """The bindings once every move has ended. The simulation is settled, and is left as it was."""
    now = simulation.checkpoint()
    if not await Course(simulation).run_out():
        return simulation.bindings.parsed()
    ahead = simulation.bindings.parsed()
    simulation.restore(now)
    await simulation.settle()
    return ahead
