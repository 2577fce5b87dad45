"""What a waiter costs the table, and when a cluster's gain wakes it."""

import numpy as np
import pytest

from moorage.framework.api import MAX_COUNT
from moorage.framework.engine.room_waiters import UNLISTED, RoomWaiters


def table(**requests):
    waiters = RoomWaiters()
    waiters.insert_cluster(0)
    for key, each in requests.items():
        waiters.add(key, each, np.array([0]), 1)
    return waiters


@pytest.mark.parametrize(("unlisted", "woken"), [(0, ["plain"]), (MAX_COUNT, ["plain", "exotic"])])
def test_a_resource_that_the_cluster_does_not_list(unlisted, woken):
    waiters = table(plain={"cpu": 2}, exotic={"cpu": 2, "example.com/a": 1}, large={"cpu": 3})

    assert waiters.satisfied_by(0, {"cpu": 1, UNLISTED: unlisted}, {"cpu": 2, UNLISTED: unlisted}) == woken


def test_a_resource_name_goes_with_its_last_waiter():
    waiters = table(plain={"cpu": 2}, exotic={"cpu": 2, "example.com/a": 1})

    waiters.discard("exotic")

    assert waiters.wanted_among(["cpu", "example.com/a"]) == {"cpu", UNLISTED}
