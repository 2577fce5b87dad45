"""An example moorage plugin that uses every extension point."""

from moorage_seats.plugin import Seats

__all__ = ["Seats"]
