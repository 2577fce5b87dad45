"""The estimator's flags, as karmada-scheduler spells them. Every command loads this, so it imports next to nothing."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from moorage.controller.errors import UserError

SOURCE = "the estimator"
NOTE = "estimated"
"""Stored with a placement that an estimator had a say in, for the commands that ask none."""
_LAST_PORT = 65535


class Flag(NamedTuple):
    name: str
    default: bool | int | str
    metavar: str
    help: str

    @property
    def key(self) -> str:
        return self.name.replace("-", "_")


ENABLE = Flag("enable-scheduler-estimator", False, "BOOL", "Ask each cluster's estimator how many replicas fit.")
_BY_OPTION = {
    "timeout": Flag("scheduler-estimator-timeout", "3s", "TIME", "How long to wait for an answer."),
    "namespace": Flag("scheduler-estimator-service-namespace", "karmada-system", "NAME", "That of their Services."),
    "prefix": Flag(
        "scheduler-estimator-service-prefix", "karmada-scheduler-estimator", "NAME", "A Service is PREFIX-CLUSTER."
    ),
    "port": Flag("scheduler-estimator-port", 10352, "N", "The Services' port."),
    "ca_file": Flag("scheduler-estimator-ca-file", "", "FILE", "Use TLS, and trust this authority."),
    "cert_file": Flag("scheduler-estimator-cert-file", "", "FILE", "The client certificate for TLS."),
    "key_file": Flag("scheduler-estimator-key-file", "", "FILE", "Its key."),
    "skip_verify": Flag("insecure-skip-estimator-verify", False, "BOOL", "Use TLS, and trust any certificate."),
    "skip_pull_mode": Flag("disable-scheduler-estimator-in-pull-mode", False, "BOOL", "Do not ask for Pull clusters."),
}
FLAGS = (ENABLE, *_BY_OPTION.values())


class Options(NamedTuple):
    timeout: float
    namespace: str
    prefix: str
    port: int
    ca_file: str
    cert_file: str
    key_file: str
    skip_verify: bool
    skip_pull_mode: bool


def options_from(parsed: Mapping[str, Any]) -> Options | None:
    """Given each flag's value by its key. None if the estimator is off."""
    if not parsed[ENABLE.key]:
        return None
    options = Options(**{name: parsed[flag.key] for name, flag in _BY_OPTION.items()})
    if not 0 <= options.port <= _LAST_PORT:
        raise UserError(f"--{_BY_OPTION['port'].name} must be from 0 to {_LAST_PORT}, found {options.port}.")
    return options
