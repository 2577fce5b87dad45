"""Set MOORAGE_STORIES to try more seeds than the suite has time for."""

import os

import pytest

from tests.rules.story import Story


@pytest.mark.parametrize("seed", range(int(os.environ.get("MOORAGE_STORIES", "15"))))
async def test_the_rules_hold_at_every_step(seed):
    story = Story(seed)

    await story.tell()

    assert story.writes
