"""A kubeconfig's `auth-provider: oidc`. The library's own refresh verifies no issuer that lacks a CA of its own."""

import base64
import http.client
import json
import os
import ssl
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any
from urllib.parse import quote_plus, urlencode, urlsplit

import yaml

from moorage.controller.errors import UserError
from moorage.controller.kube.credentials import tls_context
from moorage.controller.kube.proxies import proxy_from_environment
from moorage.controller.kube.resources import Json

_TIMEOUT = 30.0
_CLOCK_SKEW = 10.0


def id_token(settings: Json, file: Path, user: str) -> str:
    """The stored token while it lasts. Then a new one, which is stored too: a refresh token may work only once."""
    stored: str = settings.get("id-token") or ""
    if _expiry(stored) > time.time() + _CLOCK_SKEW:
        return stored
    try:
        if not settings.get("refresh-token"):
            raise UserError("there is no refresh-token")
        if not os.access(file, os.W_OK) or not os.access(file.resolve().parent, os.W_OK):
            raise UserError("a new one could not be stored, as the file or its folder is read-only")
        tokens = _refresh(settings, file.parent)
    except UserError as error:
        raise UserError(f"its OIDC id-token has expired, and {error}. Sign in again, or use an exec plugin.") from None
    _store(tokens, file, user)
    return tokens["id-token"]


def _expiry(token: str) -> float:
    try:
        return float(json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "==")).get("exp", "inf"))
    except ValueError, LookupError, TypeError, AttributeError:
        return 0.0


def _refresh(settings: Json, folder: Path) -> dict[str, str]:
    tls = tls_context(_authority(settings, folder))
    issuer = settings.get("idp-issuer-url", "").rstrip("/")
    endpoint = _ask(tls, f"{issuer}/.well-known/openid-configuration").get("token_endpoint") or ""
    form = {"grant_type": "refresh_token", "refresh_token": settings["refresh-token"]}
    client, secret = settings.get("client-id", ""), settings.get("client-secret")
    if not secret:
        reply = _ask(tls, endpoint, form | {"client_id": client})
    else:
        # An issuer takes the secret in a header or in the form, and some refuse both at once.
        try:
            reply = _ask(tls, endpoint, form, f"{quote_plus(client)}:{quote_plus(secret)}")
        except _RefusedError:
            reply = _ask(tls, endpoint, form | {"client_id": client, "client_secret": secret})
    if not reply.get("id_token"):
        raise UserError("the issuer sent no new id_token")
    return {"id-token": reply["id_token"], "refresh-token": reply.get("refresh_token") or settings["refresh-token"]}


def _authority(settings: Json, folder: Path) -> str | None:
    if data := settings.get("idp-certificate-authority-data"):
        return base64.b64decode(data).decode(errors="replace")
    name = settings.get("idp-certificate-authority")
    return Path(folder / name).read_text(errors="replace") if name else None


class _RefusedError(UserError):
    """The issuer answered with an error status."""


def _ask(tls: ssl.SSLContext, url: str, form: dict[str, str] | None = None, basic: str = "") -> Any:
    parts = urlsplit(url)
    if parts.scheme != "https":
        raise UserError(f"the issuer's address {url!r} is not https")
    request = urllib.request.Request(url, urlencode(form).encode() if form else None, {"Accept": "application/json"})
    if basic:
        request.add_header("Authorization", f"Basic {base64.b64encode(basic.encode()).decode()}")
    proxy = proxy_from_environment(url)
    # With these handlers alone, no redirect can take a secret elsewhere.
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler({"https": proxy} if proxy else {}))
    opener.add_handler(urllib.request.HTTPSHandler(context=tls))
    try:
        with opener.open(request, timeout=_TIMEOUT) as response:
            if response.status != 200:
                raise _RefusedError(f"{parts.hostname} answered HTTP {response.status}")
            return dict(json.load(response))
    except OSError as error:
        cause = error.reason if isinstance(error, urllib.error.URLError) else error
        raise UserError(f"no verified connection could be made to {parts.hostname} ({cause})") from None
    except ValueError, TypeError, http.client.HTTPException:
        raise UserError(f"{parts.hostname} did not answer with a JSON object") from None


def _store(tokens: dict[str, str], file: Path, user: str) -> None:
    """Replaces the file in one step, so that no reader sees half of it."""
    file = file.resolve()
    config = yaml.safe_load(file.read_bytes())
    next(each for each in config["users"] if each["name"] == user)["user"]["auth-provider"]["config"].update(tokens)
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft, old = Path(folder, "config"), file.stat()
        draft.write_text(yaml.safe_dump(config, sort_keys=False))
        draft.chmod(old.st_mode)
        # Under sudo, the file must stay its owner's.
        if draft.stat().st_uid == 0 and old.st_uid != 0:
            os.chown(draft, old.st_uid, old.st_gid)
        draft.replace(file)
