"""The live rig with two schedulers and two collectors, and a link to each member that can be cut."""

from contextlib import suppress

import urllib3

from moorage.controller.local import free_port
from tests.controller.scheduler.support import QUICK_BACKOFF, QUICK_LEASE
from tests.live.controller import Controller
from tests.live.fault_proxy import FaultProxy
from tests.live.rig import Rig
from tests.live.soak.fleet import NODES
from tests.live.waiting import wait_for

_PLUGIN_ARGS = {"StuckReplicas": {"afterSeconds": 2}, "Brake": {"readySeconds": 3, "intervalSeconds": 1}}
_COLLECTOR_FLAGS = ("--period-seconds=0.5", "--grace-seconds=1", "--evict-after-seconds=3")
# Longer than a pod's time stamp is coarse, so that an old pod which goes too early leaves a gap.
_SECONDS_TO_READY = 1.5
_GAUGES = {"scheduler": "moorage_leader", "collector": "moorage_collector_leader"}


class SoakRig(Rig):
    def __init__(self):
        super().__init__(NODES, _PLUGIN_ARGS)
        self.links = {}
        self._replicas = {role: {} for role in _GAUGES}  # process -> where its metrics are

    def __enter__(self):
        super().__enter__()
        for name, member in self.members.items():
            member.make_pods_ready_after(_SECONDS_TO_READY)
            self.links[name] = self._stack.enter_context(FaultProxy(member))
            self.server.patch("Cluster", name, {"spec": {"apiEndpoint": self.links[name].url}})
        self.start_collector()
        self.start_controller()
        return self

    def start_collector(self):
        address = f"127.0.0.1:{free_port()}"
        super().start_collector(*_COLLECTOR_FLAGS, f"--metrics-bind-address={address}")
        self._replicas["collector"][self.collector] = address

    def start_controller(self):
        """It does not wait, as the other one is there to take over."""
        address = f"127.0.0.1:{free_port()}"
        flags = (f"--config={self.config}", f"--metrics-bind-address={address}", *QUICK_LEASE, *QUICK_BACKOFF)
        controller = Controller(self.hub.processes, "controller", flags, self.hub.kubeconfig)
        self._replicas["scheduler"][controller.process] = address

    def leader(self, role):
        """The process that holds the role's Lease, or None. No replica may have ended by itself."""
        self.hub.processes.check_running(*self._replicas[role])
        for process, address in self._replicas[role].items():
            with suppress(urllib3.exceptions.HTTPError):
                metrics = urllib3.request("GET", f"http://{address}/metrics", timeout=5, retries=False).data.decode()
                if f"{_GAUGES[role]} 1.0" in metrics.splitlines():
                    return process
        return None

    def end_leader(self, role, signal):
        """A new replica takes its place, as in a Deployment."""
        process = wait_for(lambda: self.leader(role), f"a leading {role}", timeout=120)
        process.send_signal(signal)
        process.wait(120)
        del self._replicas[role][process]
        self.start_controller() if role == "scheduler" else self.start_collector()
