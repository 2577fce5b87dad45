"""Proxy variables, read as Go programs read them."""

import ipaddress
import os
import re
from urllib.parse import urlsplit

_NEVER_PROXIED = ("127.0.0.0/8", "::1")
_WITH_PORT = re.compile(r"(?:\[(?P<address>.+)\]|(?P<name>[^:]+)):(?P<port>\d+)")


def proxy_from_environment(url: str) -> str | None:
    parts = urlsplit(url)
    host, port = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    proxy = _variable(f"{parts.scheme}_proxy")
    exempt = (*_NEVER_PROXIED, *_variable("no_proxy").lower().split(","))
    if not proxy or host == "localhost" or any(_covers(entry.strip(), host, port) for entry in exempt):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _variable(name: str) -> str:
    return os.environ.get(name.upper()) or os.environ.get(name, "")


def _covers(entry: str, host: str, port: int) -> bool:
    if entry == "*":
        return True
    if split := _WITH_PORT.fullmatch(entry):
        return int(split["port"]) == port and _covers(split["address"] or split["name"], host, port)
    try:
        return ipaddress.ip_address(host) in ipaddress.ip_network(entry, strict=False)
    except ValueError:
        pass
    if entry.startswith((".", "*.")):
        return host.endswith(entry.removeprefix("*"))
    return bool(entry) and f".{host}".endswith(f".{entry}")
