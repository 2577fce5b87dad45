"""Whether what was found on a snapshot is still true of the live world."""

import copy
from collections.abc import Iterable

import numpy as np

from moorage.framework import api
from moorage.framework.cycle.revision import revised_record
from moorage.framework.cycle.trial import LedgerTrial
from moorage.framework.engine.side_line import Finding
from moorage.framework.engine.world import World
from moorage.framework.errors import PlacementError, PluginError
from moorage.framework.events import ClusterEvent, cluster_changes
from moorage.framework.extension.framework import Framework
from moorage.framework.extension.state import CycleState
from moorage.framework.fleet.columns import Ints
from moorage.framework.fleet.fleet import UNLIMITED, Fleet
from moorage.framework.fleet.ledger import Ledger
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.record import Nomination

_FREQUENT = (
    ClusterEvent.CAPACITY_CHANGED
    | ClusterEvent.ROOM_FREED
    | ClusterEvent.BINDING_CHANGED
    | ClusterEvent.BINDING_REMOVED
)
# On a busy cluster the room is never just what it was, so after this many tries a cut need not be the smallest.
_TRIES_AT_THE_SMALLEST_CUT = 3


def is_overtaken(finding: Finding, world: World, missed_room: bool, failed_checks: int) -> bool:
    """Whether something that it rests on has changed. One that takes replicas away is held to more."""
    then, now, outcome = finding.binding, world.bindings[finding.binding.key], finding.outcome
    if not then.asks_the_same(now) or (then.generation, then.record) != (now.generation, now.record):
        return True
    if then.finished != now.finished:
        return True
    nomination, entry = outcome.nomination, finding.search.entry
    chosen = {*(outcome.targets or ()), *(nomination.clusters if nomination else ())}
    if any(_has_changed(name, finding.fleet, world.fleet) for name in {*then.previous, *chosen}):
        return True
    # Someone else's rule that is too slow to ask again may turn on who is there.
    unasked = any(hook.is_foreign and hook.point in ("preFilter", "filter", "room") for hook in finding.slow_hooks)
    if unasked and any(_has_newcomers(name, finding, world) for name in chosen - then.previous.keys()):
        return True
    kept = revised_record(now, outcome, world.fleet, world.ledger, world.clock.now()).clusters
    has_victims = bool(nomination and nomination.victims)
    if not has_victims and all(kept.get(name, -1) >= count for name, count in then.previous.items()):
        return False
    if entry.woken or world.queue.heard_in_flight(entry) & outcome.state.wakeup.events & ~_FREQUENT:
        return True
    return bool(
        nomination and has_victims and (missed_room or not _cuts_stand(finding, nomination, world, failed_checks))
    )


async def still_fits(finding: Finding, world: World) -> bool:
    """Asks the plugins again, about the chosen clusters alone. Those that were slow are taken at their word."""
    framework, outcome = copy.copy(finding.framework), finding.outcome
    framework.hooks = {
        point: [h for h in hooks if h not in finding.slow_hooks or (point in ("room", "assign") and not h.is_foreign)]
        for point, hooks in framework.hooks.items()
    }
    try:
        # Karmada's victims are chosen by an estimator, whose answer no trial on the ledger can confirm.
        nomination = outcome.nomination if outcome.attempts and not outcome.state.plan.karmada_preemption else None
        if nomination and not await _cuts_make_room(finding, nomination, framework, world):
            return False
        return await _targets_fit(finding, framework, world)
    except PlacementError, PluginError, api.InvalidObject:
        return False


async def _targets_fit(finding: Finding, framework: Framework, world: World) -> bool:
    outcome, binding, fleet = finding.outcome, world.bindings[finding.binding.key], world.fleet
    if not (outcome.targets and outcome.decisive and (offered := outcome.decisive.candidates)):
        return True
    binding = outcome.state.plan.decide_as or binding
    # Another move may have taken its turn.
    for hook in framework.hooks["reviewMove"] if outcome.decisive.move else ():
        hook.now(outcome.state, binding, outcome.targets)
    state, names = outcome.state, sorted(outcome.targets.keys() - outcome.finished.keys())
    rows = np.array([fleet.rows[name] for name in names])
    state.narrowed = {"its search": fleet.named(names)}
    state.skipped_filters -= {hook.plugin for hook in framework.hooks["preFilter"]}
    await framework.run_pre_filter_plugins(state, binding, fleet)
    if not (await framework.run_filter_plugins(state, binding, fleet)).feasible[rows].all():
        return False
    limits = await framework.run_room_plugins(state, binding, fleet, rows)
    had = dict(zip(offered.names, offered.room.tolist(), strict=True))
    # A preset may place more than there is room for, so no less room than it saw will do.
    needed = [min(had[name], _growth(binding, name, outcome.targets[name])) for name in names]
    return all((limit >= needed).all() for limit in limits.values())


async def _cuts_make_room(finding: Finding, nomination: Nomination, framework: Framework, world: World) -> bool:
    binding, ledger, state = world.bindings[finding.binding.key], world.ledger, finding.outcome.state
    if not any(
        victim.key in world.bindings and victim.keep != ledger.placed(victim.key) for victim in nomination.victims
    ):
        return True  # There are none, or they have been made already.
    state.narrowed = {"its nomination": world.fleet.named(nomination.clusters)}
    with ledger.what_if():
        trial = LedgerTrial(lambda _: framework, world.fleet, ledger, state, binding)
        trial.release(binding)
        for victim in nomination.victims:
            if placed := ledger.placed(victim.key):
                keep = {name: min(count, victim.keep[name]) for name, count in placed.items() if name in victim.keep}
                trial.place(world.bindings[victim.key], keep)
        return (await trial.retry()).error is None


def has_gained_room(finding: Finding, fleet: Fleet) -> bool:
    """Whether the room that it is to wait for came while it searched. Also turns that wait to the live fleet's rows."""
    state: CycleState = finding.outcome.state
    if (rows := state.wakeup.room_rows) is None:
        return False
    names = [name for row in np.asarray(rows).tolist() if (name := finding.fleet.names[row]) in fleet]
    state.wakeup.room_rows = np.array([fleet.rows[name] for name in names], np.int64)
    gain = _fits(finding.binding, fleet, names) - _fits(finding.binding, finding.fleet, names)
    state.wakeup.room_missing -= int(gain.clip(min=0).sum())
    return state.wakeup.room_missing <= 0


def _has_changed(name: str, then: Fleet, now: Fleet) -> bool:
    old, new = then.get(name), now.get(name)
    if old is None or new is None:
        return old is not new
    return old.uid != new.uid or bool(cluster_changes(old, new) & ~ClusterEvent.CAPACITY_CHANGED)


def _has_newcomers(cluster: str, finding: Finding, world: World) -> bool:
    def placed(ledger: Ledger, key: str) -> int:
        return ledger.placed(key).get(cluster, -1)

    return any(placed(world.ledger, key) > placed(finding.ledger, key) for key in world.ledger.claimants_of(cluster))


def _cuts_stand(finding: Finding, nomination: Nomination, world: World, failed_checks: int) -> bool:
    """Whether the victims and their budgets are as they were, and no smaller cut has become possible."""
    for victim in nomination.victims:
        old, new = finding.ledger.claim(victim.key), world.ledger.claim(victim.key)
        if not (old is new or (old and new and old.placed == new.placed and old.binding.asks_the_same(new.binding))):
            return False
    specs = [{name: queue.spec for name, queue in queues.items()} for queues in (finding.queues, world.queues)]
    nominations = ((finding.ledger.nomination(b.key), world.ledger.nomination(b.key)) for b in world.ledger.nominees())
    if specs[0] != specs[1] or any(new and new.victims and new != old for old, new in nominations):
        return False
    names = [name for name in nomination.clusters if name in world.fleet]
    gained = _fits(finding.binding, world.fleet, names) > _fits(finding.binding, finding.fleet, names)
    return failed_checks >= _TRIES_AT_THE_SMALLEST_CUT or not gained.any()


def _growth(binding: Binding, cluster: str, replicas: int) -> int:
    before = binding.units(binding.previous[cluster]) if cluster in binding.previous else 0
    return binding.units(replicas) - before


def _fits(binding: Binding, fleet: Fleet, names: Iterable[str]) -> Ints:
    rows = np.array([fleet.rows[name] for name in names], np.int64)
    fits = np.full(len(rows), UNLIMITED)
    for resource, amount in binding.requests.items():
        np.minimum(fits, fleet.free(resource)[rows] // amount, out=fits)
    return fits.clip(min=-UNLIMITED)
