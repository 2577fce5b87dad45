"""The same stories, with searches that leave the main line at random. Set MOORAGE_STORIES to try more seeds."""

import asyncio
import os
import random

import pytest

from moorage.framework.host import Settings
from moorage.framework.testing import Simulation
from tests.plugins.moves.support import COLLECTED, only, serving
from tests.plugins.running.support import NOW, cluster
from tests.rules.moving_story import MOST_IN_FLIGHT, MovingStory
from tests.rules.story import Story
from tests.rules.test_scarce_stories import ScarceStory

BUDGET = 0.25
SETTINGS = Settings(dry_run=True, retry_faults=False, decision_budget=BUDGET)


def slowed(kind, seed):
    dice, aside = random.Random(seed), []

    class Dawdles:
        def __init__(self, handle):
            self.handle = handle

        async def filter_clusters(self, state, binding, fleet):
            if self.handle.budget.on_snapshot:
                aside.append(binding.key)
                for _ in range(dice.randrange(12)):
                    await asyncio.sleep(0)
            elif dice.random() < 0.3:
                story.simulation.clock.skip_to(story.simulation.clock.monotonic() + BUDGET)

    class Slowed(kind):
        profiles = (kind.profiles[0].with_plugin(Dawdles),)
        settings = SETTINGS

    story = Slowed(seed)
    return story, aside


@pytest.mark.parametrize("kind", [Story, ScarceStory, MovingStory])
@pytest.mark.parametrize("seed", range(int(os.environ.get("MOORAGE_STORIES", "2"))))
async def test_what_is_found_on_a_snapshot_obeys_the_rules(kind, seed):
    story, aside = slowed(kind, seed)

    await story.tell(40)

    assert story.writes
    assert aside


async def test_slow_searches_do_not_all_take_the_last_turn_to_move():
    aside, all_aside = set(), asyncio.Event()

    class Dawdles:
        def __init__(self, handle):
            self.handle = handle

        async def filter_clusters(self, state, binding, fleet):
            if self.handle.budget.on_snapshot:
                aside.add(binding.key)
                if len(aside) == 5:
                    all_aside.set()
                await all_aside.wait()
            elif binding.key not in aside:
                world.clock.skip_to(world.clock.monotonic() + BUDGET)

    world = Simulation([MovingStory.profiles[0].with_plugin(Dawdles)], NOW, settings=SETTINGS)
    world.apply(cluster("alder", status=COLLECTED), cluster("birch", status=COLLECTED))
    world.apply(*(serving({"alder": 2}, name=f"web-{n}", rules=only("birch")) for n in range(5)))

    await world.settle()

    assert sum("leaving" in each["status"] for each in world.bindings.values()) == MOST_IN_FLIGHT
