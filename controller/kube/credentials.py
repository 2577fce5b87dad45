"""What proves who we are to one server, and keeping it fresh."""

import asyncio
import functools
import logging
import math
import re
import ssl
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path

from moorage.controller.errors import UserError

log = logging.getLogger(__name__)

_AFTER_A_FAILED_LOAD = 10.0
_BETWEEN_RENEWALS = 1.0


@dataclass(frozen=True)
class Credentials:
    server: str
    tls: ssl.SSLContext
    authorization: str | None = field(default=None, repr=False)
    tls_server_name: str | None = None
    proxy: str | None = field(default=None, repr=False)
    namespace: str = "default"
    """The context's namespace, or the pod's."""
    ca: str | None = field(default=None, repr=False)
    """The authority that `tls` trusts, as PEM; None for the system's."""
    impersonation: tuple[tuple[str, str], ...] = ()
    """Headers. A name may come more than once."""
    stale_at: float = math.inf
    """When they should be loaded again, on the monotonic clock."""


Load = Callable[[Credentials], Awaitable[Credentials]]
"""From the credentials in use to newer ones for the same server."""


def ascii_pem(text: str) -> str:
    """`ssl` refuses any other character, even in a comment between certificates."""
    return re.sub(r"[^\x00-\x7f]+", "\n", text)


def tls_context(
    ca: str | None,
    *,
    verify: bool = True,
    cert_file: str | None = None,
    key_file: str | None = None,
    protocol: str = "",
) -> ssl.SSLContext:
    """The same material gives the same context, so loading credentials again keeps the pooled connections."""
    contents = tuple(Path(name).read_bytes() for name in (cert_file, key_file) if name)
    return _tls_context(ca, verify, cert_file, key_file, protocol, hash(contents))


@functools.lru_cache(maxsize=32)
def _tls_context(
    ca: str | None, verify: bool, cert_file: str | None, key_file: str | None, protocol: str, _: int
) -> ssl.SSLContext:
    context = ssl.create_default_context(cadata=ca and ascii_pem(ca))
    # Python turns this on by default, and then refuses a CA without key usage, such as the one Karmada's chart makes.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    if protocol:
        context.set_alpn_protocols([protocol])
    if not verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    if cert_file:
        # An empty password makes an encrypted key fail, where OpenSSL would prompt on the terminal.
        context.load_cert_chain(cert_file, key_file, password="")
    return context


class Keyring:
    """Holds the current credentials. Loading them can run a slow plugin, so it is shared and in the background."""

    def __init__(self, first: Credentials, load: Load | None = None) -> None:
        self._credentials = first
        self._load = load
        self._stale_at = first.stale_at
        self._renewable_at = 0.0
        self._loading: asyncio.Task[None] | None = None

    def current(self) -> Credentials:
        if time.monotonic() >= self._stale_at:
            self._start_loading()
        return self._credentials

    async def renewed(self, refused: Credentials) -> Credentials:
        """The credentials to try after a 401."""
        if refused is self._credentials and time.monotonic() >= self._renewable_at:
            self._renewable_at = time.monotonic() + _BETWEEN_RENEWALS
            self._start_loading()
        if self._loading:
            await asyncio.wait([self._loading])
        return self._credentials

    def close(self) -> None:
        if self._loading:
            self._loading.cancel()

    def _start_loading(self) -> None:
        if self._load and not self._loading:
            self._loading = asyncio.create_task(self._reload(self._load), name="load credentials")

    async def _reload(self, load: Load) -> None:
        self._stale_at = time.monotonic() + _AFTER_A_FAILED_LOAD
        try:
            self._credentials = await load(self._credentials)
        except UserError as error:
            log.warning("Keeping the credentials in use: %s", error)
        else:
            self._stale_at = self._credentials.stale_at
        finally:
            self._loading = None
