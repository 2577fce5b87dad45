"""The process that owns a sandbox: it creates the namespaces, and removes everything when its standard input closes.

The kernel closes that pipe however the test process exits, so success, failure, SIGINT and SIGKILL share one teardown.
Usage: supervisor.py DIRECTORY INIT_PROGRAM UNSHARE_FLAGS [CGROUP...]
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

CGROUP_REMOVAL_TIMEOUT = 120


def create_cgroup(cgroup):
    cgroup.mkdir()
    # A cpuset accepts no process until both files are set.
    for name in ("cpuset.cpus", "cpuset.mems"):
        if (cgroup / name).exists():
            (cgroup / name).write_text((cgroup.parent / name).read_text())


def remove_cgroup(cgroup):
    """Removes `cgroup` and its descendants, and retries while their processes are still exiting."""
    deadline = time.monotonic() + CGROUP_REMOVAL_TIMEOUT
    while cgroup.exists():
        try:
            for directory, _, _ in cgroup.walk(top_down=False):
                directory.rmdir()
        except OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def join_cgroups(cgroups):
    for cgroup in cgroups:
        (cgroup / "cgroup.procs").write_text(str(os.getpid()))


def supervise_sandbox(directory, init_program, unshare_flags, cgroups):
    with contextlib.ExitStack() as teardown:
        teardown.callback(shutil.rmtree, directory)
        for cgroup in cgroups:
            teardown.callback(remove_cgroup, cgroup)
            create_cgroup(cgroup)
        # /proc is still the host's at this point, so /proc/self resolves to the PID in the host's namespace.
        script = 'read -r pid rest </proc/self/stat && mount -t proc proc /proc && echo "$pid" && exec "$0" -P'
        command = ["unshare", "--mount", "--pid", "--fork", "--kill-child", *unshare_flags]
        with subprocess.Popen(
            [*command, "sh", "-c", script, init_program],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: join_cgroups(cgroups),
        ) as unshare:
            init_pid = int(unshare.stdout.readline())
            try:
                print(init_pid, flush=True)
                sys.stdin.read()
            finally:
                # When PID 1 exits, the kernel kills every process in its namespace, which releases every mount.
                if unshare.poll() is None:
                    os.kill(init_pid, signal.SIGKILL)


if __name__ == "__main__":
    supervise_sandbox(sys.argv[1], sys.argv[2], sys.argv[3].split(), [Path(path) for path in sys.argv[4:]])
