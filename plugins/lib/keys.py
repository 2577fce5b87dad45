"""The keys of the notes and cycle-state entries that one plugin writes and another reads."""

RESCHEDULED = "rescheduledAt"
"""Both presets keep this note, so a switch between them serves no request twice."""

MUST_NOT_PREEMPT = "preemption/forbidden"
"""Set in the cycle's state by a plugin that knows that room alone would not get the binding placed."""
COMPANIONS = "preemption/companions"
"""The least use of the bindings of its queue that have yet to be placed for this one's placement to stand."""

ASSUMPTIONS = "OvercommitProtection"
"""The pods that Karmada's overcommit protection takes to be on their way. Absent if that is off."""

LEAVING = "Drain"
"""The clusters that the binding must leave in this search."""
REBALANCING = "Rebalance"
"""True in a search that serves a request to rebalance."""
FAILING_BACK = "FailBack/returning"
"""Set in a search that tries earlier terms first."""
STUCK = "StuckReplicas/most"
"""Set if replicas have been stuck for long enough to move: the most that each of their clusters may end up with."""
FOLLOWERS = "Drain/followers"
"""The keys of the bindings that it leaves behind there, and that would have to come after it."""
