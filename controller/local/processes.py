"""Child processes that cannot outlive us."""

import os
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from moorage.controller.errors import UserError

# Leads the group and reads a pipe that only we hold. The kernel closes the pipe however we end, kill -9 included.
_WATCHDOG = 'trap "" HUP INT TERM; read -r line; rm -rf -- "$1"; kill -s KILL 0'
_LOG_LINES_SHOWN = 15

# Below the range of outgoing connections, which could otherwise take a port while its server restarts.
_unused_ports = random.SystemRandom().sample(range(20000, 32000), 12000)


def free_port() -> int:
    """A loopback port that is free now and that no process has handed out lately."""
    while True:
        port = _unused_ports.pop()
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            # A connection that has just ended keeps other processes' probes off the port for a minute, while
            # servers, which set SO_REUSEADDR, can take it.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.listen()
            with socket.create_connection(("127.0.0.1", port)):
                probe.accept()[0].close()
            return port


class ProcessGroup:
    """A process group and a private folder for its files; both go when the block or this process ends."""

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="moorage-"))
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "moorage-watchdog", self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self._children: dict[subprocess.Popen[bytes], str] = {}
        return self

    def __exit__(self, *_: object) -> None:
        os.killpg(self._watchdog.pid, signal.SIGKILL)
        self._watchdog.communicate()
        for child in self._children:
            child.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(
        self, name: str, command: Sequence[str | Path], env: Mapping[str, str] | None = None, cwd: Path | None = None
    ) -> subprocess.Popen[bytes]:
        """Starts a child whose output is appended to `log_file(name)`; `env` adds to our own environment."""
        with self.log_file(name).open("ab") as log:
            try:
                child = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd=cwd,
                    env={**os.environ, **(env or {})},
                    process_group=self._watchdog.pid,
                )
            except OSError as error:
                raise UserError(f"Cannot start {command[0]}: {error.strerror}.") from error
        self._children[child] = name
        return child

    def log_file(self, name: str) -> Path:
        return self.folder / f"{name}.log"

    def wait_until(
        self, condition: Callable[[], object], what: str, *needed: subprocess.Popen[bytes], timeout: float = 120
    ) -> None:
        """Polls, and fails with the end of their logs if time runs out or one of the `needed` children ends."""
        deadline = time.monotonic() + timeout
        while not condition():
            self.check_running(*needed)
            if time.monotonic() > deadline:
                raise UserError(f"Waited {timeout:g} s for {what}.\n" + "\n".join(map(self._log_end, needed)))
            time.sleep(0.05)

    def check_running(self, *children: subprocess.Popen[bytes]) -> None:
        for child in children:
            if child.poll() is not None:
                raise UserError(f"{self._children[child]} ended with code {child.returncode}.\n{self._log_end(child)}")

    def _log_end(self, child: subprocess.Popen[bytes]) -> str:
        name = self._children[child]
        lines = self.log_file(name).read_text(errors="replace").splitlines()[-_LOG_LINES_SHOWN:]
        return "\n".join([f"The log of {name} ends:", *lines])
