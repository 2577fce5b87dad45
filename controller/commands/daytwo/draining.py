"""Cordon, uncordon and drain."""

from moorage.controller.commands.daytwo.follow import Options, ask, follow
from moorage.controller.commands.daytwo.moves import Errand, Moves, plan_moves
from moorage.controller.commands.daytwo.requests import Annotations, annotating, is_token, new_token, set_cordon
from moorage.controller.commands.daytwo.text import print_plan
from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import NotFound
from moorage.controller.kube.resources import CLUSTER
from moorage.controller.output.terminal import Page
from moorage.controller.output.text import counted, some_of
from moorage.controller.snapshot.objects import read_live
from moorage.controller.snapshot.view import Rules, View, require_cluster, viewing
from moorage.framework import Binding
from moorage.framework.host import apply_patch, read_cluster
from moorage.plugins.operations.cordon import CORDONED, Cordon, cordon_of
from moorage.plugins.operations.drain import DRAIN, Drain, drain_request, requested_drains


async def cordon(client: Client, name: str, rules: Rules, page: Page) -> None:
    async with viewing(await read_live(client, rules.mode), rules) as view:
        require_cluster(name, view.simulation.clusters)
        view.require(Cordon.name)
        already = cordon_of(view.simulation.clusters[name])
        if not already:
            await set_cordon(client, name, new_token())
        staying = sum(_is_placed_on(binding, name) for binding in view.stored.values())
    kept = f" It keeps its {counted(staying, 'binding')} until you drain it." if staying else ""
    page.line(f"{name} is {'already ' if already else ''}cordoned, and gets no new replicas.{kept}")


async def uncordon(client: Client, name: str, page: Page) -> None:
    try:
        cluster = read_cluster(await client.get(CLUSTER, name))
    except NotFound:
        require_cluster(name, [obj["metadata"]["name"] for obj in await client.list(CLUSTER)])
        raise
    if not cordon_of(cluster):
        page.line(f"{name} is not cordoned.")
        return
    await set_cordon(client, name, None)
    page.line(f"{name} is uncordoned. Divided work that left comes back only with `moorage rebalance`.")


async def drain(client: Client, name: str, rules: Rules, options: Options, page: Page) -> bool:
    """False if it waited, and something that should have left is still there."""
    seen: set[str] | None = None
    while True:
        async with viewing(await read_live(client, rules.mode), rules) as view:
            require_cluster(name, view.simulation.clusters)
            if seen is None:
                view.require(Cordon.name, Drain.name)
                view.check_estimator()
            bindings = _bindings_on(view, name)
            keys = {binding.key for binding in bindings}
            # A decision made just before the cordon can land after it, so a finished drain is looked at again.
            # And what could not move may have begun to since.
            only_stuck = seen is not None and all(b.key in seen and _is_placed_on(b, name) for b in bindings)
            if seen is not None and (only_stuck or not cordon_of(view.simulation.clusters[name])):
                left = f"still has {counted(len(keys), 'binding')}: {some_of(sorted(keys))}" if keys else "is drained"
                page.line(f"{name} {left}.")
                return not keys
            seen = keys | (seen or set())
            moves, finished = await _drain_once(client, view, name, bindings, options, page)
        if options.dry_run or options.deadline is None:
            return True
        if not finished or moves.untried:
            return finished and not moves.stuck


async def _drain_once(
    client: Client, view: View, name: str, bindings: list[Binding], options: Options, page: Page
) -> tuple[Moves, bool]:
    token = cordon_of(view.simulation.clusters[name])
    # A value written by hand, such as "true", may come again, and would bring old requests back to life.
    if not is_token(token):
        token = new_token()
        view.simulation.apply(apply_patch(view.simulation.objects["Cluster"][name], annotating({CORDONED: token})))
        if not options.dry_run:
            await set_cordon(client, name, token)
    state = "would be cordoned" if options.dry_run else "is cordoned"
    page.line(f"{name} {state}, and has {counted(len(bindings), 'binding')}.")
    errand = _leaving(name, token)
    placed = [binding for binding in bindings if _is_placed_on(binding, name)]
    # These are asked too, or a scheduler that found their old replicas welcome would take them back.
    under_way = [binding.key for binding in bindings if not _is_placed_on(binding, name)]
    if under_way:
        page.line(f"Already leaving it: {some_of(under_way)}.")
    moves = await plan_moves(view, placed, errand, options.max_moves)
    print_plan(page, moves, dry_run=options.dry_run)
    if options.dry_run:
        page.line("This was a dry run: nothing was changed.")
        return moves, True
    moving = [*under_way, *(move.binding.key for move in moves.planned)]
    # Under a limit, a request left standing could later take the moves past it.
    standing = list(moves.stuck) if options.max_moves is None else []
    await ask(client, view, errand, [*moving, *standing])
    if standing:
        page.line("What cannot move keeps running, and leaves as soon as it can. `moorage explain` says more.")

    async def is_uncordoned() -> bool:
        try:
            return not cordon_of(read_cluster(await client.get(CLUSTER, name)))
        except NotFound:
            return False

    return moves, await follow(client, view, errand, moving, options, page, moves.course.waited, is_uncordoned)


def _leaving(name: str, token: str) -> Errand:
    def request(binding: Binding) -> Annotations:
        others = {other: cordon for other, cordon in requested_drains(binding).items() if other in binding.record.runs}
        return {DRAIN: drain_request(others | {name: token})}

    def is_moved(binding: Binding) -> bool:
        return not _is_placed_on(binding, name)

    def has_left(binding: Binding) -> bool:
        return not _is_at_work(binding, name)

    return Errand(Drain.name, [name], request, lambda _, now: is_moved(now), is_moved, has_left, may_preempt=True)


def _bindings_on(view: View, name: str) -> list[Binding]:
    return [binding for binding in view.stored.values() if _is_at_work(binding, name)]


def _is_at_work(binding: Binding, name: str) -> bool:
    """A finished Job stays listed on its cluster, and has nothing there to lose."""
    return name in binding.record.runs and name not in binding.finished


def _is_placed_on(binding: Binding, name: str) -> bool:
    return name in binding.previous and _is_at_work(binding, name)
