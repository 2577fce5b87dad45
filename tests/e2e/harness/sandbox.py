"""A set of Linux namespaces and cgroups in which commands run, and which leaves nothing on the host."""

import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.e2e.harness import host, supervisor
from tests.e2e.harness.commands import run_command
from tests.repo import ROOT


class Sandbox:
    def __init__(self, tools, *, host_network=False):
        """Without `host_network`, the sandbox has no route to the host or beyond it."""
        self.tools = tools
        self._namespace_flags = ["--cgroup", "--uts", "--ipc", *([] if host_network else ["--net"])]
        self._daemons = {}

    def __enter__(self):
        self._host_sysctls = host.read_sysctls()
        self.directory = Path(tempfile.mkdtemp(prefix="moorage-e2e-"))
        self.cgroups = {controllers: parent / self.directory.name for controllers, parent in host.get_cgroups().items()}
        self.environment = os.environ | dict.fromkeys(("HOME", "TMPDIR"), str(self.directory))
        self.environment["PATH"] = self.tools.search_path
        init_program = self.tools.debian_root / "usr/bin/catatonit"
        arguments = [self.directory, init_program, " ".join(self._namespace_flags), *self.cgroups.values()]
        self._supervisor = subprocess.Popen(
            [sys.executable, "-I", supervisor.__file__, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C must not interrupt the teardown.
        )
        try:
            self.init_pid = int(self._supervisor.stdout.readline())
            self._write_entry_script()
            self._mount_file_systems()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._supervisor.communicate(timeout=300)
        for daemon in self._daemons.values():
            daemon.wait(60)
        assert host.read_sysctls() == self._host_sysctls, "the sandbox changed the host's sysctls"
        assert [path for path in (self.directory, *self.cgroups.values()) if path.exists()] == []
        assert self._supervisor.returncode == 0

    def run(self, *arguments, cwd=ROOT, **options):
        """Like `run_command`, inside the sandbox."""
        return run_command(*self._wrap_command(arguments, cwd), env=self.environment, **options)

    def run_script(self, *lines, **options):
        return self.run("bash", "-e", "-o", "pipefail", "-c", "\n".join(lines), **options)

    def start_daemon(self, program, *arguments):
        with (self.directory / f"{program}.log").open("wb") as log_file:
            self._daemons[program] = subprocess.Popen(
                self._wrap_command([program, *arguments], self.directory),
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log_file,
                stderr=log_file,
                start_new_session=True,  # After Ctrl-C, the fixtures' teardown still needs the daemon.
            )

    def check_daemons(self):
        """Raises RuntimeError, with the end of its log, if a daemon has exited."""
        for program, daemon in self._daemons.items():
            if daemon.poll() is not None:
                log = (self.directory / f"{program}.log").read_text(errors="replace")
                raise RuntimeError(f"{program} exited with {daemon.returncode}:\n{log[-4000:]}")

    @contextmanager
    def enter_network(self):
        """Sockets that the calling thread opens inside the block belong to the sandbox's network namespace."""
        with Path("/proc/thread-self/ns/net").open() as original, Path(f"/proc/{self.init_pid}/ns/net").open() as own:
            try:
                os.setns(own, os.CLONE_NEWNET)
                yield
            finally:
                os.setns(original, os.CLONE_NEWNET)

    def _wrap_command(self, arguments, cwd):
        return ["sh", self.directory / "enter.sh", f"--chdir={cwd}", *arguments]

    def _write_entry_script(self):
        joins = [f"echo $$ >{shlex.quote(str(cgroup / 'cgroup.procs'))}" for cgroup in self.cgroups.values()]
        nsenter = ["nsenter", f"--target={self.init_pid}", "--mount", "--pid", *self._namespace_flags]
        lines = ["set -e", *joins, f'exec {shlex.join(nsenter)} env "$@"']
        (self.directory / "enter.sh").write_text("\n".join(lines))

    def _mount_file_systems(self):
        script = [
            "mkdir lib log sysctls",
            "mount -n --bind lib /var/lib",
            "mount -n --bind log /var/log",
            "mount -n --make-shared /var/lib",
        ]
        if "--net" in self._namespace_flags:
            # With the host's network, /run stays visible: /etc/resolv.conf may be a link into it.
            script += ["mount -n -t tmpfs tmpfs /run", "mount -n --make-shared /run", "mount -n -t sysfs sysfs /sys"]
        script.append(f"mount -n -t tmpfs tmpfs {host.CGROUP_ROOT}")
        for controllers in self.cgroups:
            mount_point = host.CGROUP_ROOT / controllers.removeprefix("name=")
            options = f"none,{controllers}" if controllers.startswith("name=") else controllers
            script += [f"mkdir {mount_point}", f"mount -n -t cgroup -o {options} cgroup {mount_point}"]
        for path in ("/proc/sys/vm", "/proc/sys/kernel"):
            script += [f"mount -n --bind {path} {path}", f"mount -n -o remount,bind,ro {path}"]
        for name, value in host.KUBELET_SYSCTLS.items():
            substitute = f"sysctls/{name.replace('/', '.')}"
            script += [f"echo {value} >{substitute}", f"mount -n --bind {substitute} /proc/sys/{name}"]
        self.run_script(*script, cwd=self.directory)
