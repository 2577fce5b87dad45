"""A wrong plugin or profile fails at start, and says what to change."""

from dataclasses import replace

import pytest

from moorage.framework import ClusterEvent, ConfigError, PluginArgs
from moorage.framework.testing import Simulation
from tests.framework.support import plugin, profile


class Tunable:
    class Args(PluginArgs):
        max_price: int = 1

    def __init__(self, args, handle):
        self.given = args.max_price, handle.now()

    def plan(self, state, binding):
        pass


class Needy(Tunable):
    def __init__(self, database):
        pass


async def asynchronous(*_):
    pass


def with_points(**points):
    return replace(profile(), points={**profile().points, **points})


MISTAKES = {
    "too few parameters": (
        lambda: [profile(plugin(filter=lambda binding, cluster: None))],
        "plugin Probe: must have filter(self, state, binding, cluster), found filter(self, binding, cluster)",
    ),
    "a companion's parameters": (
        lambda: [profile(plugin(score=lambda *_: 0, normalize_score=lambda scores: None))],
        "must have normalize_score(self, state, binding, scores)",
    ),
    "async where nothing may wait": (
        lambda: [profile(plugin(pre_enqueue=asynchronous))],
        "pre_enqueue cannot be async",
    ),
    "no point at all": (lambda: [profile(plugin(filtre=asynchronous))], "has the method of no extension point"),
    "events in a list": (
        lambda: [profile(plugin(plan=asynchronous, retry_on=[ClusterEvent.ADDED]))],
        "plugin Probe: retry_on must be",
    ),
    "a misspelt plugin": (lambda: [with_points(filter=["ClusterAfinity"])], "Did you mean 'ClusterAffinity'?"),
    "a misspelt point": (lambda: [with_points(prefilter=[])], "Did you mean 'preFilter'?"),
    "a point that it cannot serve": (lambda: [with_points(permit=["Pack"])], "plugin Pack: cannot serve permit"),
    "a misspelt arg": (lambda: [profile().with_plugin(Tunable, args={"maxPrize": 2})], "Did you mean 'maxPrice'?"),
    "an arg of the wrong type": (lambda: [profile().with_plugin(Tunable, args={"maxPrice": "x"})], "args.maxPrice: "),
    "args for a plugin with none": (lambda: [profile().with_args("Pack", {"a": 1})], "takes no args, found a"),
    "a constructor that wants more": (lambda: [profile(Needy)], "plugin Needy: could not be built"),
    "nothing to assign with": (lambda: [with_points(assign=[])], "needs a plugin at assign"),
    "one name twice": (lambda: [profile(), profile()], "each with its own schedulerName"),
    "two ways to sort one queue": (
        lambda: [profile(), replace(profile(plugin(less=lambda *_: True)), scheduler_name="other")],
        "all need the same one queueSort plugin",
    ),
}


@pytest.mark.parametrize(("profiles", "said"), MISTAKES.values(), ids=MISTAKES)
def test_mistakes(profiles, said):
    with pytest.raises(ConfigError) as caught:
        Simulation(profiles())

    assert said in str(caught.value)


def test_a_plugin_is_built_from_its_args_and_the_handle():
    simulation = Simulation([profile().with_plugin(Tunable, args={"maxPrice": 7})], now=1000)

    assert simulation.plugin("Tunable").given == (7, 1000)
