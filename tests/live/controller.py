"""`moorage run` as a child process."""

import subprocess
import sys

import urllib3

from moorage.controller.local import free_port

HEALTH_FLAG = "--health-probe-bind-address"
METRICS_FLAG = "--metrics-bind-address"


class Controller:
    def __init__(self, processes, name, flags, kubeconfig, env=None):
        """A flag given as `--name=value` or `--name value` replaces our default for it."""
        flags = [str(flag) for flag in flags]
        defaults = {
            "--kubeconfig": kubeconfig,
            "--leader-elect": "false",
            HEALTH_FLAG: f"127.0.0.1:{free_port()}",
            METRICS_FLAG: f"127.0.0.1:{free_port()}",
        }
        given = {flag.partition("=")[0] for flag in flags}
        self.flags = [f"{flag}={value}" for flag, value in defaults.items() if flag not in given] + flags
        self._processes = processes
        self._log_file = processes.log_file(name)
        self.process = processes.start(name, [sys.executable, "-m", "moorage", "run", *self.flags], env)
        self.pid = self.process.pid

    @property
    def log(self):
        return self._log_file.read_text(errors="replace")

    def probe(self, path):
        """The status code of /healthz or /readyz, or None if nothing answers."""
        try:
            return self._get(HEALTH_FLAG, path).status
        except urllib3.exceptions.HTTPError:
            return None

    def metrics(self):
        return self._get(METRICS_FLAG, "/metrics").data.decode()

    def wait_ready(self):
        self._processes.wait_until(lambda: self.probe("/readyz") == 200, "/readyz", self.process)

    def stop(self):
        """Sends SIGTERM and returns the exit code."""
        self.process.terminate()
        try:
            return self.process.wait(60)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"the controller ignored SIGTERM for 60 s:\n{self.log}") from None

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _get(self, flag, path):
        words = [part for word in self.flags for part in word.split("=", 1)]
        return urllib3.request("GET", f"http://{words[words.index(flag) + 1]}{path}", timeout=5, retries=False)
