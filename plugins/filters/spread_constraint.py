"""Refuses clusters that belong to no group of something that the binding spreads by."""

from moorage.framework import Binding, ClusterEvent, CycleState, Fleet, PluginArgs, Result, Verdicts

LACKS_FIELD = {
    "provider": Result.unresolvable("cluster(s) did not have provider property"),
    "region": Result.unresolvable("cluster(s) did not have region property"),
    "zone": Result.unresolvable("cluster(s) did not have zones property"),
}


class SpreadConstraint:
    name = "SpreadConstraint"
    retry_on = ClusterEvent.LABELS_CHANGED | ClusterEvent.SPEC_CHANGED

    class Args(PluginArgs):
        require_labels: bool = False
        """Whether `spreadByLabel` refuses clusters that lack the label."""
        honour_soft_spread: bool = False
        """Whether `softSpread` lets clusters in that belong to no group."""

    def __init__(self, args: Args) -> None:
        self._args = args

    def applies_to(self, binding: Binding) -> bool:
        return bool(binding.placement.spread_constraints)

    def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts | None:
        if binding.scheduling.soft_spread and self._args.honour_soft_spread:
            return None
        refusals = []
        for rule in binding.placement.spread_constraints:
            if rule.spread_by_field in LACKS_FIELD:
                refusals.append((fleet.field(rule.spread_by_field).among([()]), LACKS_FIELD[rule.spread_by_field]))
            elif rule.spread_by_label and self._args.require_labels:
                lacks_label = Result.unresolvable(f"cluster(s) did not have the label {rule.spread_by_label}")
                refusals.append((fleet.label(rule.spread_by_label).among([()]), lacks_label))
        return Verdicts.refusing(*refusals) if refusals else None
