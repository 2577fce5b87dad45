"""Finds a cluster's estimator where karmada-scheduler does, and connects to it."""

import asyncio
import ssl
from pathlib import Path

from grpclib.client import Channel

from moorage.controller.estimator.options import Options
from moorage.controller.kube.client import Client
from moorage.controller.kube.credentials import tls_context
from moorage.controller.kube.errors import Forbidden, NotFound
from moorage.controller.kube.resources import Resource

SERVICE = Resource("", "v1", "services", "Service", True)

_DIAL_SECONDS = 5
# Names are resolved in a few threads, which requests to the API server need too.
_LOOKUPS_AT_ONCE = 4


class Dialer:
    def __init__(self, options: Options, client: Client) -> None:
        self._options = options
        self._client = client
        self._lookups = asyncio.Semaphore(_LOOKUPS_AT_ONCE)

    async def dial(self, cluster: str) -> Channel:
        # Read each time, so that a renewed certificate is used.
        tls, problems = client_tls(self._options), []
        for host, port in await self._addresses(cluster):
            try:
                async with self._lookups:
                    await asyncio.get_running_loop().getaddrinfo(host, None)
                async with asyncio.timeout(_DIAL_SECONDS):
                    await (channel := Channel(host, port, ssl=tls)).__connect__()
                return channel
            except OSError as error:
                problems.append(f"{host}:{port}: {str(error) or 'timed out'}")
        raise ConnectionError("; ".join(problems))

    async def _addresses(self, cluster: str) -> list[tuple[str, int]]:
        name, namespace, port = f"{self._options.prefix}-{cluster}", self._options.namespace, self._options.port
        try:
            spec = (await self._client.get(SERVICE, name, namespace))["spec"]
        except NotFound, Forbidden:
            # As a rule the Service is on the host cluster, and not on Karmada's API server.
            spec = {}
        if spec.get("type") != "ExternalName":
            return [(f"{name}.{namespace}.svc.cluster.local", port), (f"{name}.{namespace}.svc", port)]
        target = next((each.get("targetPort") for each in spec.get("ports", ()) if each["port"] == port), None)
        if not isinstance(target, int):
            raise ValueError(f"the Service {namespace}/{name} needs the port {port}, with a number as its targetPort")
        return [(spec["externalName"], target)]


def client_tls(options: Options) -> ssl.SSLContext | None:
    """As in Karmada, a client certificate alone does not turn TLS on, and is used only with its key."""
    if not (options.ca_file or options.skip_verify):
        return None
    pair = (options.cert_file, options.key_file) if options.cert_file and options.key_file else (None, None)
    try:
        ca = Path(options.ca_file).read_text(errors="replace") if options.ca_file else None
        if ca == "":
            # Or it would silently mean the system's authorities.
            raise ValueError(f"{options.ca_file} is empty")
        return tls_context(ca, verify=not options.skip_verify, cert_file=pair[0], key_file=pair[1], protocol="h2")
    except (OSError, ValueError) as error:
        wanted = "--scheduler-estimator-ca-file, -cert-file and -key-file must be readable, unencrypted PEM files"
        raise ValueError(f"{wanted}: {error}") from error
