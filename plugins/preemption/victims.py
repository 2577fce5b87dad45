"""Finds the fewest replicas to evict: cut in order until the binding fits, then give back all that it can spare."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from moorage.framework import Binding, Handle, Targets, Trial, Victim
from moorage.plugins.preemption.budgets import Cut, smallest_remainder

Bundle = Sequence[Cut]
"""Cuts that are made all together or not at all."""


class VictimSearch:
    def __init__(self, handle: Handle, trial: Trial, accepts: Callable[[Targets], bool]) -> None:
        self._ledger = handle.ledger
        self._trial = trial
        self._accepts = accepts
        self._before: dict[str, tuple[Binding, Targets]] = {}
        self._taken: dict[str, Counter[str]] = {}

    async def run(self, bundles: Iterable[Bundle]) -> tuple[Victim, ...] | None:
        """Leaves the trial with the victims cut. Each bundle is drawn only when those before it have been cut."""
        made: list[Bundle] = []
        remaining = filter(None, bundles)
        while not await self._fits():
            count = len(made)
            # Doubling keeps the searches few, and whatever it overshoots is given back.
            for bundle in itertools.islice(remaining, max(1, count)):
                self._take([bundle], 1)
                made.append(bundle)
            if len(made) == count:
                return None
        # Highest priority first, and within one the last that was cut.
        await self._give_back(sorted(made, key=lambda bundle: max(c.binding.priority for c in bundle))[::-1])
        cut = sorted(key for key, taken in self._taken.items() if any(taken.values()))
        return tuple(Victim(key, self._before[key][0].uid, self._ledger.placed(key)) for key in cut)

    async def _give_back(self, bundles: Sequence[Bundle]) -> None:
        """The most deserving first, and by halves, so that a long run of needless cuts costs one search."""
        if not bundles or await self._can_spare(bundles):
            return
        if len(bundles) > 1:
            await self._give_back(bundles[: len(bundles) // 2])
            await self._give_back(bundles[len(bundles) // 2 :])
        elif len(bundles[0]) == 1:
            await self._give_back_part(bundles[0][0])

    async def _give_back_part(self, cut: Cut) -> None:
        binding, before = self._before[cut.binding.key]
        had = binding.units(before[cut.cluster])
        least = max(1, smallest_remainder(binding, had) - (had - self._taken[binding.key][cut.cluster]))
        if least >= cut.units or not await self._can_spare([[cut._replace(units=least)]]):
            return
        unsure = cut.units - least - 1
        while unsure:
            half = (unsure + 1) // 2
            unsure = unsure - half if await self._can_spare([[cut._replace(units=half)]]) else half - 1

    async def _can_spare(self, bundles: Sequence[Bundle]) -> bool:
        """If so, they stay given back."""
        self._take(bundles, -1)
        if await self._fits():
            return True
        self._take(bundles, 1)
        return False

    async def _fits(self) -> bool:
        result = await self._trial.retry()
        return result.error is None and result.targets is not None and self._accepts(result.targets)

    def _take(self, bundles: Sequence[Bundle], sign: int) -> None:
        touched = {}
        for binding, cluster, units in itertools.chain.from_iterable(bundles):
            touched[binding.key] = self._before.setdefault(binding.key, (binding, self._ledger.placed(binding.key)))
            self._taken.setdefault(binding.key, Counter())[cluster] += sign * units
        for binding, before in touched.values():
            taken = self._taken[binding.key]
            keep = {name: n - taken[name] for name, n in before.items() if not taken[name] or n > taken[name]}
            self._trial.place(binding, keep)
