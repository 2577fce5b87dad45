"""Finds credentials: in a kubeconfig, or in the pod we run in."""

import asyncio
import math
import os
import re
import ssl
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml
from kubernetes.config import ConfigException, incluster_config

from moorage.controller.errors import UserError
from moorage.controller.kube.credentials import Credentials, Keyring, ascii_pem, tls_context
from moorage.controller.kube.loader import Loader
from moorage.controller.kube.proxies import proxy_from_environment

POD_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
_REREAD_FILES_AFTER = 60.0

# The library's loaders have no type annotations.
_incluster_config: Any = incluster_config


@dataclass
class _Settings:
    """What the library's loaders fill in. Its own class for this would also read proxy variables, unlike kubectl."""

    host: str = ""
    api_key: dict[str, str] = field(default_factory=dict)
    ssl_ca_cert: str | None = None
    cert_file: str | None = None
    key_file: str | None = None
    verify_ssl: bool = True
    tls_server_name: str | None = None
    proxy: str | None = None


@dataclass
class _Loaded:
    """What the clients of one Source share, on whichever threads they run."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    context: str | None = None
    credentials: Credentials | None = None


@dataclass(frozen=True)
class Source:
    """Where to look: `kubeconfig`, else $KUBECONFIG, else ~/.kube/config if `home`, else the pod's account.

    Clients that are opened from one instance sign in once between them, and all reach the same server.
    """

    kubeconfig: Path | str | None = None
    context: str | None = None
    master: str | None = None
    """Replaces the server's address."""
    home: bool = False
    """For commands that a person types. A controller must not pick up whichever cluster its user last looked at."""
    loaded: _Loaded = field(default_factory=_Loaded, init=False, repr=False, compare=False)


async def open_keyring(source: Source) -> Keyring:
    if paths := _kubeconfig_paths(source):
        load = partial(_in_thread, partial(_load_shared, source, paths))
        return Keyring(await load(None), load)
    if source.context:
        raise UserError(f"--context {source.context}: no kubeconfig was found. Pass --kubeconfig or set KUBECONFIG.")
    if os.environ.get("KUBERNETES_SERVICE_HOST"):
        return Keyring(await _load_in_pod(source.master), lambda _: _load_in_pod(source.master))
    if source.master:
        return Keyring(_credentials(_Settings(), source.master, math.inf))
    raise UserError("no API server is configured. Pass --kubeconfig, set KUBECONFIG, or run in a pod.")


def _kubeconfig_paths(source: Source) -> list[Path]:
    if source.kubeconfig:
        named = [Path(source.kubeconfig)]
    else:
        named = [Path(name) for name in os.environ.get("KUBECONFIG", "").split(os.pathsep) if name]
    candidates = named or ([Path("~/.kube/config")] if source.home else [])
    found = [path.expanduser().absolute() for path in candidates if path.expanduser().exists()]
    if named and not found:
        raise UserError(f"kubeconfig {', '.join(map(str, named))}: no such file. Check --kubeconfig and KUBECONFIG.")
    return found


async def _in_thread(load: Callable[[Credentials | None], Credentials], in_use: Credentials | None) -> Credentials:
    """A daemon, unlike asyncio's own threads: a plugin that waits for a sign-in must not keep us from exiting."""
    outcome: Future[Credentials] = Future()

    def work() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(load(in_use))
            except Exception as error:
                outcome.set_exception(error)

    threading.Thread(target=work, name="load credentials", daemon=True).start()
    return await asyncio.wrap_future(outcome)


def _load_shared(source: Source, paths: list[Path], in_use: Credentials | None) -> Credentials:
    with source.loaded.lock:
        latest = source.loaded.credentials
        if latest is None or latest is in_use or time.monotonic() >= latest.stale_at:
            latest = source.loaded.credentials = _load_or_explain(source, paths)
        return latest


def _load_or_explain(source: Source, paths: list[Path]) -> Credentials:
    # The messages of YAML and of the library can quote the file, tokens included: none is passed on whole.
    try:
        return _load_kubeconfig(source, paths)
    except UserError as error:
        problem = str(error)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = f"not valid YAML{f' at line {mark.line + 1}' if mark else ''}."
    except ConfigException as error:
        problem = re.sub(r" in .*", "", str(error), flags=re.DOTALL) + "."
    except ssl.SSLError as error:
        problem = f"a certificate or key in it cannot be used ({error})."
    except OSError as error:
        problem = f"{error}."
    except Exception as error:
        problem = f"cannot be read as a kubeconfig ({type(error).__name__}). Check it with `kubectl config view`."
    raise UserError(f"kubeconfig {os.pathsep.join(map(str, paths))}: {problem}")


def _load_kubeconfig(source: Source, paths: list[Path]) -> Credentials:
    loaded = source.loaded
    # Chosen once, so that a later `kubectl config use-context` cannot turn us to another cluster.
    loader = Loader(paths, loaded.context or source.context)
    loaded.context = loader.context_name
    loader.server = server_url(source.master or loader.server)
    # Caches and the Lease belong to the first server.
    if loaded.credentials and loaded.credentials.server != loader.server:
        raise UserError(f"it now names {loader.server}. Restart to use that server.")
    impersonation, settings = loader.impersonation(), _Settings()
    loader.load_and_set(settings)
    good_for = _plugin_lifetime(loader.plugin_expiry) if loader.plugin_ran else _REREAD_FILES_AFTER
    namespace = loader.current_context["context"].get("namespace") or "default"
    return replace(_credentials(settings, None, good_for), namespace=namespace, impersonation=impersonation)


def _plugin_lifetime(expiry: datetime | None) -> float:
    return max(0.8 * (expiry - datetime.now(UTC)).total_seconds(), 1.0) if expiry else math.inf


async def _load_in_pod(master: str | None) -> Credentials:
    settings = _Settings()
    try:
        loader = _incluster_config.InClusterConfigLoader(str(POD_ACCOUNT / "token"), str(POD_ACCOUNT / "ca.crt"))
        loader.load_and_set(settings)
        credentials = _credentials(settings, master, _REREAD_FILES_AFTER)
        return replace(credentials, namespace=(POD_ACCOUNT / "namespace").read_text().strip())
    except (ConfigException, OSError) as error:
        raise UserError(
            f"the pod's service account in {POD_ACCOUNT} cannot be used: {error} Mount its token, or pass --kubeconfig."
        ) from None


def _credentials(settings: _Settings, master: str | None, good_for: float) -> Credentials:
    server = server_url(master or settings.host)
    ca = ascii_pem(Path(settings.ssl_ca_cert).read_text(errors="replace")) if settings.ssl_ca_cert else None
    proxy = settings.proxy or proxy_from_environment(server)
    if proxy and urlsplit(proxy).scheme not in ("http", "https"):
        raise UserError(f"a {urlsplit(proxy).scheme} proxy is not supported. Use an http or https one.")
    authorization = settings.api_key.get("BearerToken", "").strip()
    if not authorization.isprintable():
        raise UserError("the token has a line break or a control character in it.")
    return Credentials(
        server=server,
        tls=tls_context(ca, verify=settings.verify_ssl, cert_file=settings.cert_file, key_file=settings.key_file),
        authorization=authorization or None,
        tls_server_name=settings.tls_server_name,
        proxy=proxy,
        ca=ca,
        stale_at=time.monotonic() + good_for,
    )


def server_url(address: str) -> str:
    """Checks a server's address. A bare host means https."""
    url = address if "://" in address else f"https://{address}"
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if "@" in url:
        raise UserError("the server's address has a user or password in it. Write it as https://HOST:PORT.")
    if not usable:
        raise UserError(f"{address!r} is not a server's address. Write it as https://HOST:PORT.")
    return url.rstrip("/")
