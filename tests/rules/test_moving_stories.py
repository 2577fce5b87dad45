"""The stories of tests/rules, with pods that run and move. Set MOORAGE_STORIES to try more seeds."""

import os

import pytest

from tests.rules.moving_story import MovingStory
from tests.rules.test_scarce_stories import ScarceStory


class ScarceMovingStory(MovingStory, ScarceStory):
    pass


class BlindStory(MovingStory):
    """Little happens but that the hub loses sight of its members."""

    def steps(self):
        common = (self.add_workload, self.run_smoothly, self.let_time_pass, self.reconnect)
        return dict.fromkeys(common, 3) | {self.partition: 2, self.add_cluster: 1, self.simulation.restart: 1}


@pytest.mark.parametrize("kind", [MovingStory, ScarceMovingStory, BlindStory])
@pytest.mark.parametrize("seed", range(int(os.environ.get("MOORAGE_STORIES", "5"))))
async def test_moves_keep_what_serves(kind, seed):
    story = kind(seed)

    await story.tell()

    assert story.writes
