"""Rebalance."""

from dataclasses import dataclass

from moorage.controller.commands.daytwo.follow import Options, ask, follow
from moorage.controller.commands.daytwo.moves import Errand, plan_moves
from moorage.controller.commands.daytwo.requests import new_token
from moorage.controller.commands.daytwo.text import print_plan
from moorage.controller.kube.client import Client
from moorage.controller.kube.resources import CLUSTER_RESOURCE_BINDING, RESOURCE_BINDING, object_key
from moorage.controller.output.terminal import Page
from moorage.controller.output.text import counted
from moorage.controller.snapshot.objects import read_live
from moorage.controller.snapshot.view import Rules, viewing
from moorage.framework import Binding
from moorage.plugins.operations.rebalance import REBALANCE, Rebalance, is_requested


@dataclass(frozen=True)
class Scope:
    """With neither, every binding."""

    namespace: str | None = None
    selector: str | None = None


async def rebalance(client: Client, scope: Scope, rules: Rules, options: Options, page: Page) -> bool:
    """False if it waited in vain."""
    selected = await _selected(client, scope.selector) if scope.selector else None
    async with viewing(await read_live(client, rules.mode), rules) as view:
        view.require(Rebalance.name)
        view.check_estimator()
        bindings = [
            binding
            for key, binding in view.stored.items()
            if binding.previous
            and scope.namespace in (None, binding.namespace)
            and (selected is None or key in selected)
        ]
        page.line(f"Looking at {counted(len(bindings), 'placed binding')}.")
        annotations = {REBALANCE: new_token()}
        errand = Errand(Rebalance.name, True, lambda _: annotations, _has_moved, _is_served, _is_over)
        moves = await plan_moves(view, bindings, errand, options.max_moves)
        print_plan(page, moves, dry_run=options.dry_run)
        if not (moves.planned or moves.untried):
            page.line("There is nothing to move.")
        if options.dry_run:
            page.line("This was a dry run: nothing was changed.")
            return True
        # A request is tried once, so it must not be made while leaving replicas hold the room that it needs.
        earlier = [key for key, binding in view.stored.items() if binding.record.move]
        for number, keys in enumerate(moves.rounds, 1):
            later = sum(map(len, moves.rounds[number:]))
            await ask(client, view, errand, keys)
            followed = list(dict.fromkeys([*keys, *earlier])) if later and number == 1 else keys
            if not await follow(client, view, errand, followed, options, page, moves.course.waited):
                if later:
                    page.line(f"{counted(later, 'binding')} can move only after that: run this again, or use --wait.")
                return options.deadline is None
        return True


async def _selected(client: Client, selector: str) -> set[str]:
    """The server reads the selector, so that it means what it does to kubectl."""
    kinds = (RESOURCE_BINDING, CLUSTER_RESOURCE_BINDING)
    return {object_key(obj) for kind in kinds for obj in await client.list(kind, labelSelector=selector)}


def _is_served(binding: Binding) -> bool:
    return not is_requested(binding)


def _is_over(binding: Binding) -> bool:
    return _is_served(binding) and not binding.record.move


def _has_moved(old: Binding, new: Binding) -> bool:
    return (old.previous, old.record.term) != (new.previous, new.record.term)
