"""The sandbox leaves nothing on the host, however the test process ends."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.e2e.harness import host
from tests.e2e.harness.sandbox import Sandbox
from tests.live.waiting import wait_for
from tests.repo import ROOT, still_running

pytestmark = pytest.mark.live

# Starts a detached process in a nested cgroup, as containerd does, and raises an exception after one line of input.
OWNER_SCRIPT = """
import json
import signal
from tests.e2e.harness.packages import install_tools
from tests.e2e.harness.sandbox import Sandbox

signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job inherits SIG_IGN.
with Sandbox(install_tools()) as sandbox:
    sandbox.run_script(
        "mkdir /sys/fs/cgroup/memory/nested /var/lib/volume",
        "mount -t tmpfs tmpfs /var/lib/volume",
        "setsid catatonit -P >/dev/null 2>&1 &",
        "echo $! >/sys/fs/cgroup/memory/nested/cgroup.procs",
    )
    paths = [str(path) for path in (sandbox.directory, *sandbox.cgroups.values())]
    print(json.dumps([sandbox.init_pid, paths]), flush=True)
    raise RuntimeError(input())
"""


@pytest.mark.usefixtures("tools")
@pytest.mark.parametrize("stop_signal", [None, signal.SIGINT, signal.SIGKILL], ids=["exception", "SIGINT", "SIGKILL"])
def test_teardown_leaves_no_process_mount_or_cgroup(stop_signal):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", OWNER_SCRIPT], cwd=ROOT, process_group=0, **pipes) as owner:
        init_pid, paths = json.loads(owner.stdout.readline())
        processes = psutil.Process(owner.pid).children(recursive=True)
        assert psutil.Process(init_pid).children()[0] in processes
        assert all(Path(path).exists() for path in paths)
        assert Path(paths[0]).name not in Path("/proc/self/mountinfo").read_text()

        if stop_signal:
            os.killpg(owner.pid, stop_signal)
        else:
            owner.communicate(b"test failure\n")

        assert owner.wait(300) != 0

    wait_for(lambda: not still_running(processes), "the sandbox's processes to exit", 300)
    assert [path for path in paths if Path(path).exists()] == []


def test_the_hosts_sysctls_are_not_writable(tools):
    with Sandbox(tools) as sandbox:
        # Only access is checked: a write would reach the host if the isolation were broken.
        writable_paths = sandbox.run("find", "/proc/sys/vm", "/proc/sys/kernel", "-writable").stdout.split()
        file_systems = sandbox.run("stat", "--file-system", "--format=%T", *writable_paths).stdout.split()

    assert set(writable_paths) == {f"/proc/sys/{name}" for name in host.KUBELET_SYSCTLS}
    assert "proc" not in file_systems
