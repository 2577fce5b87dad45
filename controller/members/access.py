"""How a member is reached: what `join` stores, and all that the collector will take from it."""

import base64
import ssl
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Self

import orjson

from moorage.controller.errors import UserError
from moorage.controller.kube.client import Client
from moorage.controller.kube.credentials import Credentials, Keyring, tls_context
from moorage.controller.kube.kubeconfig import server_url
from moorage.controller.kube.proxies import proxy_from_environment
from moorage.controller.kube.resources import Json

TLS_SERVER_NAME = "moorage.dev/tls-server-name"
_UNREADABLE = (LookupError, ValueError, TypeError, OverflowError)


@dataclass(frozen=True)
class Access:
    endpoint: str
    token: str = field(repr=False)
    ca: str = field(repr=False)
    """PEM. Empty means the system's authorities."""
    tls_server_name: str | None = None
    proxy: str | None = field(default=None, repr=False)

    @classmethod
    def read(cls, cluster: Json, secret: Json) -> Self:
        """Both keys must be there, or editing a Cluster could send the token of some other Secret to any address."""
        try:
            token, ca = (base64.b64decode(secret["data"][key] or "").decode("ascii") for key in ("token", "caBundle"))
        except KeyError, ValueError:
            name = secret["metadata"]["name"]
            raise UserError(f"Secret {name} must have the keys token and caBundle, both as text") from None
        spec, annotations = cluster["spec"], cluster["metadata"].get("annotations", {})
        return cls(spec["apiEndpoint"], token.strip(), ca, annotations.get(TLS_SERVER_NAME), spec.get("proxyURL"))

    def secret_data(self) -> Json:
        values = {"token": self.token, "caBundle": self.ca}
        return {key: base64.b64encode(value.encode()).decode() for key, value in values.items()}

    def client(self, timeout: float = 30.0) -> Client:
        """Always verifies the member's certificate, whatever the Cluster's `insecureSkipTLSVerification` says."""
        server = https_url(self.endpoint)
        if not self.token or not self.token.isprintable():
            raise UserError("the Secret's token is empty or has control characters")
        try:
            tls = tls_context(self.ca or None)
        except ssl.SSLError:
            raise UserError("the Secret's caBundle holds no PEM certificate") from None
        proxy = self.proxy or proxy_from_environment(server)
        credentials = Credentials(server, tls, f"Bearer {self.token}", self.tls_server_name, proxy)
        return Client(Keyring(credentials), timeout=timeout, compress=True)

    def expiry(self) -> datetime | None:
        """When the token says that it ends, if it says."""
        try:
            return datetime.fromtimestamp(self._claims()["exp"], UTC)
        except _UNREADABLE:
            return None

    def grant(self) -> tuple[str, str, timedelta] | None:
        """The namespace and name of the token's service account, and the lifetime that it was given, if it says."""
        try:
            claims = self._claims()
            account = claims["kubernetes.io"]
            lifetime = timedelta(seconds=claims["exp"] - claims["iat"])
            return str(account["namespace"]), str(account["serviceaccount"]["name"]), lifetime
        except _UNREADABLE:
            return None

    def _claims(self) -> Json:
        claims: Json = orjson.loads(base64.urlsafe_b64decode(self.token.split(".")[1] + "=="))
        return claims


def https_url(endpoint: str) -> str:
    url = server_url(endpoint)
    if not url.startswith("https://"):
        raise UserError(f"the member's address {url} is not https, so its token would travel in the clear")
    return url
