"""The shape of a configuration file. It is kube-scheduler's, so one set of models reads both kinds."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from moorage.controller.extenders.config import ExtenderConfig
from moorage.controller.manifests import checks
from moorage.controller.manifests.sections import Duration, Flag, Section, Text, Weight, spelt
from moorage.framework.api import InvalidObject
from moorage.framework.host import POINTS, Settings

MULTI_POINT = "multiPoint"
KUBE_KIND = "KubeSchedulerConfiguration"
KUBE_BEFORE_MULTI_POINT = ("kubescheduler.config.k8s.io/v1beta1", "kubescheduler.config.k8s.io/v1beta2")
OWN_HEADER = {"apiVersion": "moorage.dev/v1alpha1", "kind": "SchedulerConfiguration"}
_API_VERSIONS = {
    OWN_HEADER["kind"]: [OWN_HEADER["apiVersion"]],
    KUBE_KIND: [*KUBE_BEFORE_MULTI_POINT, "kubescheduler.config.k8s.io/v1beta3", "kubescheduler.config.k8s.io/v1"],
}

_PERCENTAGE = ("percentageOfClustersToScore", "percentageOfNodesToScore")


def _seconds(value: Any) -> Any:
    if type(value) not in (int, float) or not 0 < value < 2**31:
        raise ValueError("must be a number of seconds above 0")
    return value


Percentage = Annotated[int, Field(strict=True, ge=0, le=100)]
Seconds = Annotated[float, BeforeValidator(_seconds)]
OptionalText = Annotated[str | None, BeforeValidator(lambda value: checks.text(value) or None)]


class LeaderElection(Section):
    leader_elect: Flag | None = None
    lease_duration: Duration = None
    renew_deadline: Duration = None
    retry_period: Duration = None
    resource_lock: OptionalText = None
    resource_name: OptionalText = None
    resource_namespace: OptionalText = None

    @field_validator("resource_lock")
    @classmethod
    def _is_a_lease(cls, lock: str | None) -> str | None:
        if lock not in (None, "leases", "endpointsleases", "configmapsleases"):
            raise ValueError("must be leases")
        return lock


class ClientConnection(Section):
    kubeconfig: OptionalText = None
    qps: Annotated[float, Field(strict=True, allow_inf_nan=False)] | None = None
    burst: Annotated[int, Field(strict=True, ge=0)] | None = None
    content_type: OptionalText = None
    accept_content_types: OptionalText = None


class PluginRef(Section):
    name: Text
    weight: Weight | None = None


class PluginSet(Section):
    enabled: tuple[PluginRef, ...] = ()
    disabled: tuple[PluginRef, ...] = ()


class PluginConfig(Section):
    name: Text
    args: dict[str, Any] = Field(default_factory=dict)


_check_points = checks.record(dict.fromkeys((MULTI_POINT, *POINTS), checks.anything))


class ProfileConfig(Section):
    scheduler_name: OptionalText = None
    preset: OptionalText = None
    percentage: Percentage | None = spelt(*_PERCENTAGE)
    plugins: Annotated[dict[str, PluginSet], BeforeValidator(_check_points)] = Field(default_factory=dict)
    plugin_config: tuple[PluginConfig, ...] = ()


class ConfigFile(Section):
    api_version: str
    kind: str
    leader_election: LeaderElection = Field(default_factory=LeaderElection)
    client_connection: ClientConnection = Field(default_factory=ClientConnection)
    profiles: tuple[ProfileConfig, ...] = ()
    extenders: tuple[ExtenderConfig, ...] = ()
    percentage: Percentage | None = spelt(*_PERCENTAGE)
    initial_backoff: Seconds = spelt(
        "initialBackoffSeconds", "podInitialBackoffSeconds", default=Settings.initial_backoff
    )
    max_backoff: Seconds = spelt("maxBackoffSeconds", "podMaxBackoffSeconds", default=Settings.max_backoff)
    bind_timeout_seconds: Seconds = Settings.bind_timeout
    disable_preemption: Flag = False

    # These only have a meaning in kube-scheduler.
    parallelism: int | None = None
    enable_profiling: Flag = False
    enable_contention_profiling: Flag = False
    delay_cache_until_active: Flag = False
    healthz_bind_address: OptionalText = None
    metrics_bind_address: OptionalText = None

    @model_validator(mode="after")
    def _backoff_grows(self) -> Self:
        if self.initial_backoff > self.max_backoff:
            found = f"{self.initial_backoff:g} s and {self.max_backoff:g} s"
            raise InvalidObject((), f"initialBackoffSeconds must not be above maxBackoffSeconds, found {found}")
        return self


def check_header(value: Any) -> None:
    """Comes before the other checks, so that the wrong file is called that and not a list of unknown fields."""
    if not isinstance(value, dict) or not value.get("kind") or not value.get("apiVersion"):
        header = " and ".join(f"`{key}: {text}`" for key, text in OWN_HEADER.items())
        raise InvalidObject((), f"a configuration must start with {header}")
    _require_choice(value, "kind", list(_API_VERSIONS))
    _require_choice(value, "apiVersion", _API_VERSIONS[value["kind"]])


def _require_choice(value: dict[str, Any], key: str, allowed: list[str]) -> None:
    checks.record({key: checks.compile_check({"type": "string", "enum": allowed})})({key: value[key]})
