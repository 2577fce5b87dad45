"""Which plugins run at a point, and in what order: kube-scheduler's rules, with a preset for its defaults."""

from collections.abc import Sequence
from dataclasses import dataclass

from moorage.framework.host import Point

EVERY = "*"


@dataclass(frozen=True, slots=True)
class Switches:
    enabled: Sequence[str] = ()
    disabled: Sequence[str] = ()

    def spare(self, names: Sequence[str]) -> list[str]:
        return [] if EVERY in self.disabled else [name for name in names if name not in self.disabled]


def merged(point: Point, preset: Sequence[str], multi: Switches, own: Switches, *, keep_places: bool) -> list[str]:
    """`multi` enables only plugins that can serve the point. Unless `keep_places`, one enabled again moves first."""
    kept = multi.spare(preset)
    inherited = own.spare(_extended(point, kept, [name for name in multi.enabled if name not in kept]))
    if not keep_places:
        restated = [name for name in own.enabled if name in inherited]
        inherited = restated + [name for name in inherited if name not in restated]
    return _extended(point, inherited, [name for name in own.enabled if name not in inherited])


def _extended(point: Point, names: list[str], added: list[str]) -> list[str]:
    if added and point.name == "queueSort":
        return added
    return added + names if point.added_first else names + added
