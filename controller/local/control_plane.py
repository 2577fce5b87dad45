"""etcd and kube-apiserver with RBAC, and nothing else: no pod ever runs and no garbage is collected."""

import http.client
import json
import os
import secrets
import ssl
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Self

from moorage.controller.errors import UserError
from moorage.controller.local.processes import ProcessGroup, free_port
from moorage.controller.local.programs import Programs, find_programs

# Sockets in the private folder: on a port, any local user could go round the token. etcd wants them named host:port.
_ETCD_CLIENTS = "unix://etcd:2379"
_ETCD_PEERS = "unix://etcd:2380"
_ETCD_FLAGS = (
    "--data-dir=etcd-data",
    f"--listen-client-urls={_ETCD_CLIENTS}",
    f"--advertise-client-urls={_ETCD_CLIENTS}",
    f"--listen-peer-urls={_ETCD_PEERS}",
    f"--initial-advertise-peer-urls={_ETCD_PEERS}",
    f"--initial-cluster=default={_ETCD_PEERS}",
    f"--quota-backend-bytes={8 * 2**30}",
    "--unsafe-no-fsync",  # The data is thrown away at exit.
)
_API_SERVER_FLAGS = (
    f"--etcd-servers={_ETCD_CLIENTS}",
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none",  # It refuses a loopback address.
    "--service-cluster-ip-range=10.96.0.0/24",
    "--authorization-mode=RBAC",
    "--token-auth-file=tokens.csv",
    # The server makes its own certificate before it reads the signing key, so one key serves both.
    "--cert-dir=.",
    "--service-account-key-file=apiserver.key",
    "--service-account-signing-key-file=apiserver.key",
    "--service-account-issuer=moorage-local",
    "--enable-priority-and-fairness=false",
    "--profiling=false",
)
# Collecting garbage less often shortens the start; the limit keeps a big benchmark within memory.
_GO_SETTINGS = {"GOGC": "400", "GOMEMLIMIT": "6GiB"}


class ControlPlane:
    """Runs for the length of a `with` block. `token`, `ca_file` and `kubeconfig` are an administrator's."""

    def __init__(self, programs: Programs | None = None, api_server_flags: Sequence[str] = ()) -> None:
        self.programs = programs or find_programs()
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.token = secrets.token_hex(24)
        self._api_server_flags = api_server_flags

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.processes = stack.enter_context(ProcessGroup())
            self.folder = self.processes.folder
            self.ca_file = self.folder / "apiserver.crt"
            self.kubeconfig = self.write_kubeconfig(self.folder / "kubeconfig")
            (self.folder / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")
            self._start_programs()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def start_api_server(self) -> None:
        """Returns once it is ready. After a stop, it has the same port, certificate and data."""
        flags = (*_API_SERVER_FLAGS, f"--secure-port={self.port}", *self._api_server_flags)
        self.api_server = self._start("kube-apiserver", *flags)
        self.processes.wait_until(self._is_ready, "kube-apiserver to be ready", self.etcd, self.api_server)

    def stop_api_server(self) -> None:
        """Kills it: a graceful stop waits a minute for open watches."""
        self.api_server.kill()
        self.api_server.wait()

    def write_kubeconfig(
        self, path: Path, *, token: str | None = None, url: str | None = None, namespace: str = "default"
    ) -> Path:
        """A kubeconfig for this server, optionally as another user or by way of a proxy."""
        cluster = {"server": url or self.url, "certificate-authority": str(self.ca_file)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "local",
            "clusters": [{"name": "local", "cluster": cluster}],
            "users": [{"name": "local", "user": {"token": token or self.token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local", "namespace": namespace}}],
        }
        path.touch(mode=0o600)
        path.write_text(json.dumps(config, indent=2))
        return path

    def apply_crds(self, path: Path | str) -> None:
        """Applies a file or folder of CRDs and returns once they are served."""
        real = Path(path).resolve()  # kubectl does not look inside a link to a folder.
        names = self.kubectl("apply", "--server-side", "--force-conflicts", "-o", "name", "-f", real).stdout.split()
        conditions = "-o=jsonpath={.items[*].status.conditions[?(@.type=='Established')].status}"
        # `kubectl wait` fails on a CRD that has no conditions yet. Naming one twice makes the answer a list.
        self.processes.wait_until(
            lambda: self.kubectl("get", *names, names[0], conditions).stdout.split().count("True") > len(names),
            "the CRDs to be served",
            self.api_server,
        )

    def kubectl(
        self, *args: str | Path, input: str | None = None, check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        return self._run("kubectl", args, input, check)

    def helm(self, *args: str | Path, input: str | None = None, check: bool = True) -> subprocess.CompletedProcess[str]:
        return self._run("helm", args, input, check)

    def environment(self, name: str) -> dict[str, str]:
        """For kubectl or helm. The user's own settings could point these programs at another cluster."""
        env = {key: value for key, value in os.environ.items() if not key.startswith(("HELM_", "KUBE"))}
        env |= {"KUBECONFIG": str(self.kubeconfig), "KUBERC": "off", "GOGC": _GO_SETTINGS["GOGC"]}
        for variable in ("KUBECACHEDIR", "HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME"):
            env[variable] = str(self.folder / name)
        return env

    def _run(
        self, name: str, args: Sequence[str | Path], input: str | None, check: bool
    ) -> subprocess.CompletedProcess[str]:
        env = self.environment(name)
        done = subprocess.run(
            [self.programs.path(name), *args], input=input or "", env=env, capture_output=True, text=True
        )
        if check and done.returncode != 0:
            raise UserError(f"{name} {' '.join(map(str, args))} failed:\n{done.stderr.strip() or done.stdout}")
        return done

    def _start_programs(self) -> None:
        self.etcd = self._start("etcd", *_ETCD_FLAGS)
        self.processes.wait_until((self.folder / "etcd:2379").exists, "etcd to listen", self.etcd)
        self.start_api_server()

    def _start(self, name: str, *flags: str) -> subprocess.Popen[bytes]:
        return self.processes.start(name, [self.programs.path(name), *flags], _GO_SETTINGS, cwd=self.folder)

    def _is_ready(self) -> bool:
        try:
            tls = ssl.create_default_context(cafile=self.ca_file)
            with closing(http.client.HTTPSConnection("127.0.0.1", self.port, timeout=5, context=tls)) as connection:
                connection.request("GET", "/readyz", headers={"Authorization": f"Bearer {self.token}"})
                return connection.getresponse().status == http.HTTPStatus.OK
        except OSError, http.client.HTTPException:
            return False


@contextmanager
def together(*planes: ControlPlane) -> Iterator[None]:
    """Runs them all for the length of the block. They start side by side, as much of a start is spent waiting."""
    with ExitStack() as stack:
        with ThreadPoolExecutor() as threads:
            list(threads.map(stack.enter_context, planes))
        yield
