"""Real Kubernetes control planes on this machine, for the demo, the tests and the benchmarks."""

from moorage.controller.local.control_plane import ControlPlane, together
from moorage.controller.local.member import FakeNode, MemberCluster
from moorage.controller.local.pipeline import Delivery, Pipeline
from moorage.controller.local.processes import ProcessGroup, free_port
from moorage.controller.local.programs import Programs, ProgramsUnavailableError, find_programs

__all__ = [
    "ControlPlane",
    "Delivery",
    "FakeNode",
    "MemberCluster",
    "Pipeline",
    "ProcessGroup",
    "Programs",
    "ProgramsUnavailableError",
    "find_programs",
    "free_port",
    "together",
]
