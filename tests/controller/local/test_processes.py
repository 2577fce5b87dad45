import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from moorage.controller.errors import UserError
from moorage.controller.local import ProcessGroup, free_port
from tests.live.waiting import wait_for
from tests.repo import still_running

PARENT = """
import signal, sys
from moorage.controller.local import ProcessGroup
signal.signal(signal.SIGINT, signal.default_int_handler)
with ProcessGroup() as group:
    group.start("running", ["sleep", "600"])
    group.start("frozen", ["sleep", "600"]).send_signal(signal.SIGSTOP)
    print(group.folder, flush=True)
    sys.stdin.read()
"""
ENDINGS = {"a normal exit": None, "Ctrl-C": signal.SIGINT, "SIGTERM": signal.SIGTERM, "kill -9": signal.SIGKILL}


@pytest.mark.parametrize("ending", ENDINGS.values(), ids=ENDINGS.keys())
def test_no_process_or_file_outlives_the_parent(ending):
    with subprocess.Popen([sys.executable, "-c", PARENT], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        folder = Path(parent.stdout.readline().decode().strip())
        children = psutil.Process(parent.pid).children()
        assert len(children) == 3  # with the watchdog
        assert folder.is_dir()
        if ending:
            parent.send_signal(ending)
            parent.wait(60)

    wait_for(lambda: not still_running(children), "the children to end")
    assert not folder.exists()


def test_a_child_that_ends_early_is_reported_with_its_log():
    with ProcessGroup() as group:
        child = group.start("etcd", ["sh", "-c", "echo unknown flag >&2; exit 3"])

        with pytest.raises(UserError, match=r"etcd ended with code 3\.\nThe log of etcd ends:\nunknown flag"):
            group.wait_until(lambda: False, "etcd to listen", child)


def test_a_wait_that_runs_out_says_what_it_was_for():
    with ProcessGroup() as group, pytest.raises(UserError, match="Waited 0 s for etcd to listen"):
        group.wait_until(lambda: False, "etcd to listen", timeout=0)


def test_a_port_that_was_handed_out_is_kept_for_its_server():
    address = ("127.0.0.1", free_port())

    with socket.socket() as rival, pytest.raises(OSError, match="in use"):
        rival.bind(address)
    with socket.create_server(address) as server:
        assert server.getsockname() == address
