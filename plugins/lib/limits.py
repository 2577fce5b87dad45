"""What Room plugins tell the later steps, beyond their numbers."""

import numpy as np

from moorage.framework import Candidates, CycleState, Ints

_LIMITS = "room/limits"
_SURE = "room/sure"


def note_limit(state: CycleState, words: str, room: Ints) -> None:
    """`words` go before the names of the clusters where this is the least room, in a failure's message."""
    state[_LIMITS] = {**state.get(_LIMITS, {}), words: room}


def limits_in(state: CycleState) -> dict[str, Ints]:
    limits: dict[str, Ints] = state.get(_LIMITS, {})
    return limits


def note_sure_room(state: CycleState, plugin: str, sure: Ints | None) -> None:
    """The part of the room that is known to be there now. It is used first, and the rest only if that is not enough."""
    state[_SURE] = {**state.get(_SURE, {}), plugin: sure}


def sure_capacity(state: CycleState, candidates: Candidates) -> Ints | None:
    """Like `candidates.capacity`. None if there is no doubt about any of it."""
    noted = [sure[candidates.rows] for sure in state.get(_SURE, {}).values() if sure is not None]
    if not noted or not ((sure := np.min(noted, axis=0)) < candidates.room).any():
        return None
    capacity: Ints = np.maximum(np.minimum(sure, candidates.room) + candidates.previous, 0)
    return capacity
