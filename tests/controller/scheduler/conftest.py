import json

import pytest
import yaml

from moorage.controller.local import ProcessGroup
from tests.controller.scheduler.support import QUICK_BACKOFF, wait_empty
from tests.live.controller import Controller
from tests.live.fault_proxy import FaultProxy
from tests.repo import ROOT

CONFIG = {
    "apiVersion": "moorage.dev/v1alpha1",
    "kind": "SchedulerConfiguration",
    "profiles": [{"plugins": {"filter": {"enabled": [{"name": "tests.controller.scheduler.plugins:Brittle"}]}}}],
}


@pytest.fixture(scope="module")
def module_controller(control_plane):
    """One standalone controller for a module, behind `.proxy`. Each use of its credential plugin adds to `.logins`."""
    with FaultProxy(control_plane) as proxy, ProcessGroup() as processes:
        config, logins = processes.folder / "config.json", processes.folder / "logins"
        config.write_text(json.dumps(CONFIG))
        _use_exec_plugin(proxy.kubeconfig, logins)
        flags = (f"--config={config}", *QUICK_BACKOFF)
        controller = Controller(processes, "controller", flags, proxy.kubeconfig, {"PYTHONPATH": str(ROOT)})
        controller.proxy, controller.logins = proxy, logins
        controller.wait_ready()
        yield controller


@pytest.fixture
def controller(module_controller, server):
    wait_empty(module_controller)
    module_controller.proxy.requests.clear()
    earlier = len(module_controller.log)
    yield module_controller
    module_controller.proxy.end_faults()
    print(module_controller.log[earlier:])


def _use_exec_plugin(kubeconfig, logins):
    config = yaml.safe_load(kubeconfig.read_text())
    user, version = config["users"][0], "client.authentication.k8s.io/v1"
    answer = json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": {"token": user["user"]["token"]}})
    args = ["-c", 'echo login >> "$1"; echo "$2"', "plugin", str(logins), answer]
    user["user"] = {"exec": {"apiVersion": version, "command": "/bin/sh", "args": args}}
    kubeconfig.write_text(json.dumps(config))
