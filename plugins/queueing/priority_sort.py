"""Serves higher priorities first, then whatever has waited longest. The members of a gang go together."""

from moorage.framework import Event, Handle, PluginArgs, QueuedBinding
from moorage.plugins.lib.roster import GangId, Rosters, gang_of, is_tentative


class PrioritySort:
    name = "PrioritySort"

    class Args(PluginArgs):
        ignore_priority: bool = False
        """Serves in order of arrival alone, as Karmada does with its PriorityBasedScheduling gate off."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._sign = 0 if args.ignore_priority else -1
        self._rosters = Rosters(handle)
        self._arrivals: dict[GangId, int] = {}

    def sort_key(self, queued: QueuedBinding) -> tuple[int, ...]:
        binding = queued.binding
        if binding.scheduling.gang is None or (gang := gang_of(binding)) is None:
            return 1, self._sign * binding.priority, queued.arrival
        roster = self._rosters[gang]
        # A gang that a crash left half written goes before all else, while its room is still there.
        rank = 0 if roster.is_forming or is_tentative(binding) else 1
        arrival = self._arrivals.setdefault(gang, queued.arrival)
        priority = max([binding.priority, *roster.priorities])
        return rank, self._sign * priority, arrival, len(binding.scheduling.depends_on or ())

    def observe(self, event: Event) -> None:
        binding = event.old_binding or event.binding
        if self._arrivals and binding and (gang := gang_of(binding)) and not self._rosters[gang].size:
            self._arrivals.pop(gang, None)
