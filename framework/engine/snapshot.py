"""A copy of what plugins read, for a search that goes on while the live world changes."""

import copy
from typing import Any

from moorage.framework.engine.cache import BindingCache, Index
from moorage.framework.engine.world import World
from moorage.framework.fleet.columns import Column
from moorage.framework.fleet.fleet import LiveFleet
from moorage.framework.fleet.ledger import Ledger
from moorage.framework.fleet.node_ledger import NodeLedger
from moorage.framework.fleet.node_room import NodeView
from moorage.framework.fleet.packing import Packing
from moorage.framework.fleet.promises import Promises
from moorage.framework.fleet.tally import GroupTotals

# Bindings, clusters and claims are immutable, so they are shared.
_STATEFUL = (BindingCache, GroupTotals, Index, Ledger, LiveFleet, NodeLedger, NodeView, Packing, Promises)
_CHANGING = (dict, list, set, *_STATEFUL)


QUEUES = 0
"""The key of the Queues, which are replaced whole and so have no lasting id."""


def snapshot_of(world: World) -> dict[int, Any]:
    """The copy of each object, by the id of the live one."""
    copies: dict[int, Any] = {QUEUES: dict(world.queues)}
    with world.ledger.outside_trials():
        for live in (world.ledger, world.cache):
            _copied(live, copies)
    return copies


def _copied(live: Any, copies: dict[int, Any]) -> Any:
    if id(live) in copies:
        return copies[id(live)]
    twin = copies[id(live)] = copy.copy(live)
    if isinstance(twin, list):
        twin[:] = [_copied(part, copies) if isinstance(part, _CHANGING) else part for part in live]
    elif not isinstance(twin, set):
        parts = twin if isinstance(twin, dict) else vars(twin)
        for key, part in list(parts.items()):
            if isinstance(part, _CHANGING):
                parts[key] = _copied(part, copies)
            elif isinstance(part, Column):
                parts[key] = part.frozen()
    return twin
