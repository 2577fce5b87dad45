from moorage.framework.testing import Simulation, placement_of
from moorage.plugins.presets import PRESETS
from tests.live.server import scheduled_condition

CORDONED, DRAIN, REBALANCE = "moorage.dev/cordoned", "moorage.dev/drain", "moorage.dev/rebalance"


class Fleet:
    def __init__(self, profile=PRESETS["default"]):
        self.simulation = Simulation([profile], now=1_800_000_000)

    async def apply(self, *objects):
        self.simulation.apply(*objects)
        await self.simulation.settle()

    async def cordon(self, name, token="one"):
        await self._edit("Cluster", name, {"metadata": {"annotations": {CORDONED: token}}})

    async def ask(self, annotations, name="web"):
        await self._edit("ResourceBinding", f"default/{name}", {"metadata": {"annotations": annotations}})

    async def scale(self, replicas):
        await self._edit("ResourceBinding", "default/web", {"spec": {"replicas": replicas}})

    def state(self, name="web"):
        obj = self.simulation.bindings[f"default/{name}"]
        return placement_of(obj), scheduled_condition(obj)["reason"]

    async def _edit(self, kind, key, patch):
        self.simulation.edit(kind, key, patch)
        await self.simulation.settle()
