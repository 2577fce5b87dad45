from typing import NamedTuple

from moorage.framework.testing import binding_object, placement_of
from tests.live.server import scheduled_condition

ONE_CLUSTER = {"spreadConstraints": [{"spreadByField": "cluster", "minGroups": 1, "maxGroups": 1}]}
EVERYWHERE = {"alder": 1, "birch": 1, "cedar": 1}


class Decision(NamedTuple):
    clusters: dict
    reason: str
    message: str


def decision_on(simulation, name="web"):
    binding = simulation.bindings[f"default/{name}"]
    condition = scheduled_condition(binding)
    return Decision(placement_of(binding), condition["reason"], condition["message"])


async def decide(simulation, name="web", **fields):
    defaults = {"replicas": 1, "placement": {"replicaScheduling": {"replicaSchedulingType": "Duplicated"}}}
    simulation.apply(binding_object(name, **defaults | fields))
    await simulation.settle()
    return decision_on(simulation, name)
