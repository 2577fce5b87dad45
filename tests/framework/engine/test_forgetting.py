"""Nothing that a tenant named outlives its bindings, in any table of the scheduler or of a built-in plugin."""

import gc
from types import FunctionType, ModuleType

import pytest

from moorage.framework.testing import Simulation, binding_object, cluster_object
from moorage.plugins.presets import PRESETS
from tests.framework.engine.test_policies import policy

MARK = "tenant"


def marked_texts(root):
    found, seen, frontier = set(), set(), [root]
    while frontier:
        if id(part := frontier.pop()) in seen or isinstance(part, type | ModuleType | FunctionType):
            continue
        seen.add(id(part))
        if isinstance(part, str) and MARK in part:
            found.add(part)
        frontier += [*gc.get_referents(part), *(part if isinstance(part, dict) else ())]
    return found


def binding(name, cpu, **fields):
    return binding_object(
        name,
        replicas=1,
        requests={"cpu": cpu} | {f"{MARK}/{name}-{number}": 1 for number in range(31)},
        labels={f"{MARK}-key": f"{MARK}-value"},
        workloadAffinityGroups={"antiAffinityGroup": f"{MARK}-group-{name}"},
        **fields,
    )


@pytest.mark.parametrize("preset", PRESETS)
async def test_names_go_with_their_bindings(preset):
    simulation = Simulation([PRESETS[preset]])
    clusters = [
        cluster_object("sized", capacity={"cpu": 2}),
        cluster_object("sizeless", annotations={"moorage.dev/usage": "Reported", "moorage.dev/max-placed": "cpu=9"}),
    ]
    sized_only = {"clusterAffinity": {"clusterNames": ["sized"]}}
    simulation.apply(
        *clusters,
        {"kind": "Queue", "metadata": {"name": "shared"}, "spec": {"max": {"cpu": 100}}},
        policy("a", {"matchLabels": {f"{MARK}-key": f"{MARK}-value"}}, queue="shared"),
        binding("placed", 1),
        binding("waiting", 5, placement=sized_only),
        binding("lost", 1, previous={f"{MARK}-cluster": 1}, schedulerName="other", scheduling={"queue": f"{MARK}-q"}),
        binding("lonely", 1, scheduling={"gang": {"name": f"{MARK}-gang", "minMembers": 2}}),
        binding("dependent", 1, scheduling={"dependsOn": [{"name": f"{MARK}-db"}]}),
    )
    await simulation.settle()
    assert marked_texts(simulation.scheduler)

    for key in list(simulation.bindings):
        simulation.delete("ResourceBinding", key)
    simulation.delete("SchedulingPolicy", "default/a")
    simulation.apply(*clusters * 3)
    await simulation.settle()

    assert marked_texts(simulation.scheduler) == set()
