"""What the suite requires of the host, and the host state that it must leave unchanged."""

import os
import platform
import shutil
from pathlib import Path

from tests.e2e.harness.commands import run_command

CGROUP_ROOT = Path("/sys/fs/cgroup")
# The kubelet writes these values at start. No namespace isolates them.
KUBELET_SYSCTLS = {
    "vm/overcommit_memory": 1,
    "vm/panic_on_oom": 0,
    "kernel/panic": 10,
    "kernel/panic_on_oops": 1,
    "kernel/keys/root_maxkeys": 1_000_000,
    "kernel/keys/root_maxbytes": 25_000_000,
}
_REQUIRED_PROGRAMS = ("apt-get", "dpkg-deb", "git", "nsenter", "unshare")


def find_unmet_requirement():
    """Returns why the suite cannot run on this host, or None."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        return "requires Linux on x86_64"
    if os.geteuid() != 0:
        return "requires root, to create namespaces and cgroups"
    if missing := [name for name in _REQUIRED_PROGRAMS if not shutil.which(name)]:
        return f"requires {', '.join(missing)} on PATH"
    result = run_command("unshare", "--mount", "--net", "--pid", "--cgroup", "--fork", "true", check=False)
    if result.returncode:
        return f"requires permission to create namespaces ({result.stderr.strip()})"
    if not os.access(get_cgroups().get("memory", ""), os.W_OK):
        return f"requires writable cgroup v1 hierarchies under {CGROUP_ROOT}; cgroup v2 is not supported"
    return None


def get_cgroups():
    """Returns this process's cgroup directory in each v1 hierarchy, keyed by the hierarchy's controller list."""
    entries = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    return {
        controllers: CGROUP_ROOT / controllers.removeprefix("name=") / path.lstrip("/")
        for _, controllers, path in entries
        if controllers
    }


def read_sysctls():
    return {name: Path("/proc/sys", name).read_text().strip() for name in KUBELET_SYSCTLS}
