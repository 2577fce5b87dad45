"""One entry of `extenders`."""

import base64
from contextlib import suppress
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, model_validator

from moorage.controller.manifests.sections import Duration, Flag, Section, Text, Weight, spelt
from moorage.framework.api import InvalidObject


# These checks raise InvalidObject so that the error does not quote the value, which may be a key or a password.
def _decoded(value: object) -> bytes:
    try:
        return base64.b64decode("".join(str(value).split()), validate=True)
    except ValueError:
        raise InvalidObject((), "must be PEM text encoded in base64") from None


def _url(value: object) -> str:
    with suppress(ValueError):
        url = urlsplit(str(value))
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and not (url.query or url.fragment):
            return str(value)
    raise InvalidObject((), "must be a URL such as https://extender.example:8443/scheduler")


Base64Bytes = Annotated[bytes, BeforeValidator(_decoded)]


class TlsConfig(Section):
    insecure: Flag = False
    server_name: Text = ""
    ca_file: Text = ""
    cert_file: Text = ""
    key_file: Text = ""
    ca_data: Base64Bytes = b""
    cert_data: Base64Bytes = b""
    key_data: Base64Bytes = Field(default=b"", repr=False)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.insecure and (self.ca_file or self.ca_data):
            raise InvalidObject(("insecure",), "would leave the given CA unused. Keep one of the two.")
        if bool(self.cert_file or self.cert_data) != bool(self.key_file or self.key_data):
            raise InvalidObject((), "a client certificate and its key must be given together")
        return self


class ManagedResource(Section):
    name: Text
    ignored_by_scheduler: Flag = False


class ExtenderConfig(Section):
    url_prefix: Annotated[str, BeforeValidator(_url)]
    filter_verb: Text = ""
    prioritize_verb: Text = ""
    preempt_verb: Text = ""
    bind_verb: Text = ""
    weight: Weight = 0
    http_timeout: Duration = None
    ignorable: Flag = False
    enable_https: Flag = spelt("enableHTTPS", "enableHttps", default=False)
    tls_config: TlsConfig | None = None
    names_only: Flag = spelt("clusterCacheCapable", "nodeCacheCapable", default=False)
    managed_resources: tuple[ManagedResource, ...] = ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not (self.filter_verb or self.prioritize_verb or self.preempt_verb or self.bind_verb):
            raise InvalidObject((), "needs a filterVerb, prioritizeVerb, preemptVerb or bindVerb")
        if self.prioritize_verb and not self.weight:
            raise InvalidObject(("weight",), "must be at least 1 where there is a prioritizeVerb")
        wants_tls = self.enable_https or (self.tls_config and self.tls_config.model_dump(exclude_defaults=True))
        if wants_tls and urlsplit(self.url_prefix).scheme != "https":
            raise InvalidObject(("urlPrefix",), "must start with https://, or the TLS settings would go unused")
        return self
