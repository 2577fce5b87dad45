"""A Deployment's pod, started as a kubelet would start it, in a user, mount and PID namespace of its own.

It shares our network, so its two addresses are moved to loopback by flags that follow the rendered ones.
"""

import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import psutil
import urllib3

from moorage.controller.local import free_port
from tests.live.controller import HEALTH_FLAG, METRICS_FLAG
from tests.repo import ROOT

UID = 1000650000  # As OpenShift assigns them: no passwd file has it.

_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount"
_ISOLATED = ("unshare", "--user", "--map-root-user", "--mount", "--pid", "--fork", "--kill-child")
_AS_USER = ("unshare", "--user", f"--map-user={UID}", f"--map-group={UID}")
_SYSTEM = ("/bin", "/lib", "/lib64", "/usr", sys.base_prefix, sys.prefix)


def why_no_pods(folder):
    """What keeps this machine from making the namespaces, or None."""
    if not shutil.which("unshare"):
        return "there is no unshare program"
    script = f"mount -t proc proc {shlex.quote(str(folder))} && exec {shlex.join(_AS_USER)} true"
    done = subprocess.run([*_ISOLATED, "sh", "-c", script], capture_output=True, text=True)
    return f"namespaces are not allowed here: {done.stderr.strip()}" if done.returncode else None


class Pod:
    def __init__(self, processes, name, plane, admin, deployment, *, modules=None, api_port=None):
        """`modules` maps names to source that is imported in place of the real thing."""
        spec, namespace = deployment["spec"]["template"]["spec"], deployment["metadata"]["namespace"]
        [self._container] = spec["containers"]
        assert self._container["securityContext"]["readOnlyRootFilesystem"]
        self._processes = processes
        self._log_file = processes.log_file(name)
        self._folder = processes.folder / name
        self._root = self._folder / "root"
        self._root.mkdir(parents=True)

        account = {
            "token": admin.token_for(spec["serviceAccountName"], namespace),
            "ca.crt": plane.ca_file.read_text(),
            "namespace": namespace,
        }
        volumes = {volume["name"]: volume for volume in spec.get("volumes", ())}
        script = ["set -e", *self._bind(self._root, "/"), *self._bind(self._files("account", account), _ACCOUNT)]
        for mount in self._container.get("volumeMounts", ()):
            volume = volumes[mount["name"]]
            files = (
                admin.get("ConfigMap", volume["configMap"]["name"], namespace)["data"] if "configMap" in volume else {}
            )
            script += self._bind(self._files(mount["name"], files), mount["mountPath"], writable="emptyDir" in volume)
        script += self._image(modules or {})

        env = {
            "PATH": "/opt/moorage:/usr/bin:/bin",
            "PYTHONPATH": "/opt/moorage:/src",
            "HOME": "/",
            "KUBERNETES_SERVICE_HOST": "127.0.0.1",
            "KUBERNETES_SERVICE_PORT": api_port or plane.port,
        }
        self._ports = {port["name"]: free_port() for port in self._container["ports"]}
        command = [*_AS_USER, f"--root={self._root}", "--wd=/", "env", "-i", *(f"{k}={v}" for k, v in env.items())]
        command += [*self._container["command"], *self._container["args"], *self._on_loopback()]
        script.append(f"exec {shlex.join(command)}")
        self.process = processes.start(name, [*_ISOLATED, "sh", "-c", "\n".join(script)])

    @property
    def log(self):
        return self._log_file.read_text(errors="replace")

    @property
    def program(self):
        """The container's first process."""
        [child] = psutil.Process(self.process.pid).children()
        return child

    def probe(self, kind):
        """The status that the kubelet would get for `readinessProbe` or `livenessProbe`, or None."""
        target = self._container[kind]["httpGet"]
        try:
            return self._get(target["port"], target["path"]).status
        except urllib3.exceptions.HTTPError:
            return None

    def metrics(self):
        return self._get("metrics", "/metrics").data.decode()

    def wait_until(self, condition, what):
        self._processes.wait_until(condition, what, self.process)

    def wait_ready(self):
        self.wait_until(lambda: self.probe("readinessProbe") == 200, "the pod to be ready")

    def stop(self):
        """Sends SIGTERM once, and returns the exit code, which must come within a pod's grace period."""
        self.program.terminate()
        return self.process.wait(30)

    def _on_loopback(self):
        rendered = {port["name"]: port["containerPort"] for port in self._container["ports"]}
        for flag, port in ((HEALTH_FLAG, "health"), (METRICS_FLAG, "metrics")):
            assert f"{flag}=:{rendered[port]}" in self._container["args"]
            yield f"{flag}=127.0.0.1:{self._ports[port]}"

    def _image(self, modules):
        """This checkout and interpreter, with the `moorage` script that pip would write."""
        module, function = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]["moorage"].split(
            ":"
        )
        program = f"#!{sys.executable}\nfrom {module} import {function}\nraise SystemExit({function}())\n"
        folder = self._files("image", {"moorage": program} | {f"{name}.py": text for name, text in modules.items()})
        (folder / "moorage").chmod(0o755)
        script = [*self._bind(folder, "/opt/moorage"), *self._bind(ROOT, "/src")]
        for path in filter(Path.exists, map(Path, _SYSTEM)):
            script += self._bind(path, path)
        for path in ("proc", "tmp"):
            (self._root / path).mkdir(exist_ok=True)
        return [*script, *self._bind("/dev", "/dev", writable=True), _mount("-t", "proc", "proc", self._root / "proc")]

    def _bind(self, source, target, *, writable=False):
        inside = self._root / Path(target).relative_to("/")
        inside.mkdir(parents=True, exist_ok=True)
        # Again in the script, for a path inside an earlier mount.
        script = [shlex.join(["mkdir", "-p", str(inside)]), _mount("--rbind", source, inside)]
        return script if writable else [*script, _mount("-o", "remount,bind,ro", inside)]

    def _files(self, name, files):
        folder = self._folder / name
        folder.mkdir()
        for file, text in files.items():
            (folder / file).write_text(text)
        return folder

    def _get(self, port, path):
        return urllib3.request("GET", f"http://127.0.0.1:{self._ports[port]}{path}", timeout=5, retries=False)


def _mount(*words):
    return shlex.join(["mount", "--no-mtab", *map(str, words)])
