"""An extender as a plugin. It is enabled only at the points that the extender has a verb for."""

import numpy as np
from pydantic import Field, InstanceOf

from moorage.controller.extenders.extender import Extender
from moorage.framework import (
    Binding,
    Candidates,
    CycleState,
    Fleet,
    Handle,
    Ints,
    PluginArgs,
    Result,
    Targets,
    Verdicts,
)


class ExtenderPlugin:
    class Args(PluginArgs):
        extender: InstanceOf[Extender] = Field(exclude=True)

    def __init__(self, args: Args, handle: Handle) -> None:
        self._extender = args.extender
        self._extender.handle = self._handle = handle

    def pre_filter(self, state: CycleState, binding: Binding) -> Result | None:
        return None if self._extender.is_interested_in(binding) else Result.skip()

    async def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts | None:
        clusters = [fleet.clusters[row] for row in state.feasible.nonzero()[0].tolist()]
        refused = await self._extender.filter(binding, clusters) if clusters else None
        if not refused:
            return None
        codes = np.zeros(len(fleet), np.intp)
        distinct: dict[Result | None, int] = {None: 0}
        for name, result in refused.items():
            codes[fleet.rows[name]] = distinct.setdefault(result, len(distinct))
        return Verdicts(codes, list(distinct))

    async def score_clusters(self, state: CycleState, binding: Binding, candidates: Candidates) -> Ints | None:
        if not self._extender.is_interested_in(binding):
            return None
        scores = await self._extender.prioritize(binding, list(candidates))
        return None if scores is None else np.array(scores, np.int64)

    async def bind(self, state: CycleState, binding: Binding, targets: Targets) -> Result:
        if self._handle.dry_run or not self._extender.is_interested_in(binding):
            return Result.skip()
        return await self._extender.bind(binding, targets) or Result.skip()
