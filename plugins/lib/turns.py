"""A move that is allowed, but has to wait for others."""

from moorage.framework import PlacementError, Reason, TrialResult


class NotItsTurn(PlacementError):
    """Whoever raises it also sees to it that the binding is woken."""

    def __init__(self, message: str) -> None:
        super().__init__(message, Reason.WAITING)


def waits_its_turn(result: TrialResult) -> bool:
    return isinstance(result.error, NotItsTurn)
