"""Keeps a workload off clusters that do not serve its kind. A gap in a report never removes it from one."""

from moorage.framework import (
    Binding,
    Cluster,
    ClusterEvent,
    CycleState,
    Fleet,
    Ints,
    Mask,
    PluginArgs,
    Result,
    Verdicts,
)
from moorage.plugins.lib.keeping import no_more_room, refuse_newcomers

MISSING = Result.unresolvable("cluster(s) did not have the API resource")


class APIEnablement:
    name = "APIEnablement"
    retry_on = ClusterEvent.APIS_CHANGED

    class Args(PluginArgs):
        pass_unreported: bool = False
        """Whether a cluster that lists no APIs at all is taken to have them."""
        freeze: bool = False
        """Whether a cluster that stops listing the API gets no more replicas."""

    def __init__(self, args: Args) -> None:
        self._args = args

    def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts | None:
        return refuse_newcomers(fleet, binding, self._lacking(fleet, binding), MISSING)

    def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        return no_more_room(binding, self._lacking(fleet, binding)) if self._args.freeze and binding.previous else None

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        workload = binding.spec.resource
        return f"it does not list {workload.api_version} {workload.kind}"

    def _lacking(self, fleet: Fleet, binding: Binding) -> Mask | None:
        wanted, lenient = (binding.spec.resource.api_version, binding.spec.resource.kind), self._args.pass_unreported
        return fleet.where(
            (self.name, wanted, lenient), lambda c: not lenient if c.apis is None else wanted not in c.apis
        )
