"""The `kubernetes` package's kubeconfig loader, corrected where it differs from kubectl. Everything here blocks."""

import base64
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kubernetes.config import ConfigException, kube_config

from moorage.controller.errors import UserError
from moorage.controller.kube import oidc
from moorage.controller.kube.exec_plugin import run_plugin

# The library has no type annotations.
_library: Any = kube_config
_OWN_CREDENTIALS = ("username", "client-certificate", "client-certificate-data")


class Loader(_library.KubeConfigLoader):  # type: ignore[misc]
    _user: Any
    plugin_ran = False
    plugin_expiry: datetime | None = None

    def __init__(self, paths: Sequence[Path], context: str | None) -> None:
        merger = _library.KubeConfigMerger("")
        for path in paths:
            with suppress(ConfigException):  # The file is empty.
                merger.load_config(str(path))
        self.context_name = _chosen_context(merger, context)
        super().__init__(merger.config, self.context_name, config_base_path=None)
        self._user = self._user or _library.ConfigNode("user", {})
        # To kubectl, an empty value is an absent one.
        for node in (self._user, self._cluster):
            node.value = {key: value for key, value in node.value.items() if value}

    @property
    def server(self) -> str:
        return str(self._cluster.value.get("server", ""))

    @server.setter
    def server(self, url: str) -> None:
        self._cluster.value["server"] = url

    def impersonation(self) -> tuple[tuple[str, str], ...]:
        """As headers. The library reads none of these keys."""
        user = self._user.value
        lists = {f"Impersonate-{part}": [user[key]] for part, key in (("User", "as"), ("Uid", "as-uid")) if key in user}
        lists["Impersonate-Group"] = user.get("as-groups", [])
        for key, values in user.get("as-user-extra", {}).items():
            lists[f"Impersonate-Extra-{quote(key, safe='')}"] = values or []
        if not all(isinstance(values, list) and all(map(_fits_a_header, values)) for values in lists.values()):
            raise UserError("as and as-uid must be one line of text, and as-groups and each as-user-extra a list.")
        headers = tuple((name, value) for name, values in lists.items() for value in values)
        if headers and "as" not in user:
            raise UserError("as-uid, as-groups and as-user-extra need a user to act as. Add `as`.")
        return headers

    def _load_user_token(self) -> Any:
        """The file outweighs a token beside it, if it can be read."""
        user = self._user.value
        if "token" in user and "tokenFile" in user:
            with suppress(OSError):
                user["token"] = (self._file.parent / user["tokenFile"]).read_text().strip() or user["token"]
        return super()._load_user_token()

    def _load_oid_token(self, provider: Any) -> str:
        user = self.current_context["context"]["user"]
        self.token = f"Bearer {oidc.id_token(provider.safe_get('config') or {}, self._file, user)}"
        return self.token

    def _load_from_exec_plugin(self) -> bool:
        if "exec" not in self._user or any(key in self._user for key in _OWN_CREDENTIALS):
            return False
        folder = self._get_base_path(self._cluster.path)
        ca = _library.FileOrData(self._cluster, "certificate-authority", file_base_path=folder).as_file()
        ca_data = base64.b64encode(Path(ca).read_bytes()).decode() if ca else None
        status = run_plugin(self._user.value["exec"], self._file.parent, self._cluster.value, ca_data)
        if token := status.get("token"):
            self.token = f"Bearer {token}"
        if status.get("clientCertificateData"):
            self.cert_file, self.key_file = (
                _library.FileOrData(status, None, key, base64_file_content=False).as_file()
                for key in ("clientCertificateData", "clientKeyData")
            )
        if expiry := status.get("expirationTimestamp"):
            self.plugin_expiry = datetime.fromisoformat(expiry)
        self.plugin_ran = True
        return True

    @property
    def _file(self) -> Path:
        """The one that holds the user."""
        return Path(self._user.path)


def _chosen_context(merger: Any, asked: str | None) -> str:
    if merger.config is None:
        raise UserError("cannot be read as a kubeconfig, as it is empty.")
    # kubectl takes the first file's current context; the library would take the last one's.
    current = (file.get("current-context") for file in merger.config_files.values())
    name: str | None = asked or next(filter(None, current), None)
    known = [context["name"] for context in merger.config.value["contexts"]]
    if name is None or name not in known:
        found = f"no context is named {name!r}" if name else "no current context is set"
        raise UserError(f"{found}. Its contexts: {', '.join(known) or 'none'}.")
    return name


def _fits_a_header(value: object) -> bool:
    return isinstance(value, str) and value.isprintable()
