import asyncio

import pytest

from moorage.controller.extenders.breaker import OPEN_SECONDS, Breaker
from moorage.controller.extenders.transport import ExtenderError, NoAnswerError

CHECK = "check"


class Verb:
    """It times out at once on the keys in `stuck`, and waits for `release` on those in `held`."""

    def __init__(self, stuck=(), *, checked=True):
        self.now, self.down, self.stuck, self.held = 1000.0, False, set(stuck), set()
        self.sent, self.release = [], asyncio.Event()
        self._breaker = Breaker(lambda: self.now)
        self._check = (lambda: self._send(CHECK)) if checked else None

    async def _send(self, key):
        self.sent.append(key)
        if key in self.held:
            await self.release.wait()
        if self.down or key in self.stuck:
            raise NoAnswerError

    async def answered(self, keys):
        passed = []
        for key in keys:
            try:
                await self._breaker.call(key, lambda key=key: self._send(key), self._check)
                passed.append(key)
            except ExtenderError:
                pass
        return passed

    async def round(self, keys, seconds=10):
        self.now += seconds
        return await self.answered(keys)

    async def begin(self, key):
        task = asyncio.create_task(self.answered([key]))
        await asyncio.sleep(0)
        return task

    async def cancel(self, key, held=None):
        self.held = {held or key}
        task = await self.begin(key)
        self.held = set()
        assert task.cancel()
        await asyncio.wait([task])


@pytest.mark.parametrize("count", [1, 3, 4, 200])
async def test_stuck_bindings_cost_only_themselves_and_ever_fewer_timeouts(count):
    verb = Verb(range(count))
    for number in range(3):
        assert await verb.round([*range(count), f"new-{number}"]) == [f"new-{number}"]
    verb.sent.clear()

    for _ in range(9):
        assert await verb.round([*range(count), "other"]) == ["other"]

    assert [key for key in verb.sent if key != "other"] == [turn % count for turn in range(3)]


async def test_a_mend_frees_all_stuck_bindings_at_once():
    verb = Verb("abcde")
    for _ in range(3):
        await verb.round("abcde")
    verb.stuck.clear()

    assert await verb.round("abcde", OPEN_SECONDS) == list("abcde")


async def test_an_outage_costs_one_trial_and_one_check_for_each_pause():
    verb = Verb()
    verb.down = True
    for _ in range(7):
        await verb.round(range(100))

    assert verb.sent == [0, 1, 2, CHECK, 3, CHECK, 4, CHECK]


async def test_an_outage_ends_even_if_its_trial_is_a_stuck_binding():
    verb = Verb("d")
    verb.down = True
    await verb.round("abc")
    verb.down = False

    assert await verb.round("dabc", OPEN_SECONDS) == list("abc")


async def test_without_a_check_the_trial_goes_to_who_never_failed():
    verb = Verb("abc", checked=False)

    assert await verb.round("abcz") == []
    assert await verb.round("abcz", OPEN_SECONDS) == ["z"]
    assert await verb.round("abcz") == ["z"]


async def test_a_binding_that_is_gone_does_not_keep_its_turn():
    verb = Verb("abc", checked=False)
    await verb.round("abcz")
    verb.stuck.clear()

    assert [await verb.round("a", OPEN_SECONDS) for _ in range(2)] == [[], ["a"]]


async def test_an_answer_while_calls_hang_shows_that_the_extender_is_up():
    verb = Verb("abc", checked=False)
    verb.held = set("abc")
    hanging = [await verb.begin(key) for key in "abc"]
    await verb.answered("y")
    verb.release.set()
    await asyncio.wait(hanging)

    assert await verb.answered("z") == ["z"]


async def test_a_cancelled_call_is_neither_a_failure_nor_an_answer():
    verb = Verb()
    verb.down = True
    await verb.answered("ab")
    for key in "vwxxxx":
        await verb.cancel(key)
    verb.sent.clear()

    await verb.answered("xy")

    assert verb.sent == ["x", CHECK]


async def test_a_cancelled_trial_or_check_is_made_again():
    verb = Verb()
    verb.down = True
    await verb.answered("ab")
    await verb.cancel("c", held=CHECK)
    await verb.answered("c")
    verb.now += OPEN_SECONDS
    await verb.cancel("d")
    verb.down = False

    assert await verb.answered("edf") == ["d", "f"]


async def test_a_clock_set_back_does_not_lengthen_a_pause():
    verb = Verb("abc", checked=False)
    await verb.round("abc")

    assert await verb.round("d", -500) == ["d"]
