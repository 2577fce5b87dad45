"""What to run with: a flag outweighs the configuration file, and that outweighs the mode's default."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import dataclass, replace

from moorage.controller.config.karmada_flags import apply_flags
from moorage.controller.config.loader import Configuration
from moorage.controller.errors import UserError
from moorage.controller.estimator.options import Options, options_from
from moorage.controller.kube.lease import Timings
from moorage.controller.modes.mode import KARMADA, STANDALONE, Mode
from moorage.framework import Profile
from moorage.framework.host import Settings


@dataclass(frozen=True)
class Lease:
    namespace: str | None
    """None is the pod's or the context's."""
    name: str
    timings: Timings


@dataclass(frozen=True, kw_only=True)
class Setup:
    mode: Mode
    shadow: bool
    configuration: Configuration
    profiles: list[Profile]
    settings: Settings
    estimator: Options | None
    lease: Lease | None
    kubeconfig: str | None
    qps: float
    burst: int | None


def resolve_early(flags: Namespace, asked: Mode | None) -> Setup:
    """Mistakes must show at once, even if the server, which alone can tell the mode, is down."""
    try:
        return resolve(flags, asked or STANDALONE)
    except UserError:
        with suppress(UserError):
            return resolve(flags, asked or KARMADA)
        raise


def resolve(flags: Namespace, mode: Mode) -> Setup:
    configuration = mode.configuration(flags.config, flags.preset, flags.scheduler_name)
    connection = configuration.client_connection
    return Setup(
        mode=mode,
        shadow=flags.shadow,
        configuration=configuration,
        profiles=[_profile(profile, flags) for profile in configuration.profiles],
        settings=_settings(configuration.settings, flags),
        estimator=options_from(vars(flags)),
        lease=_lease(configuration, flags, mode),
        kubeconfig=flags.kubeconfig or connection.kubeconfig,
        qps=_first(flags.kube_api_qps, connection.qps, 0.0),
        burst=flags.kube_api_burst or connection.burst or None,
    )


def _profile(profile: Profile, flags: Namespace) -> Profile:
    return apply_flags(
        profile,
        plugins=",".join(flags.plugins),
        feature_gates=",".join(flags.feature_gates),
        empty_workload_propagation=flags.enable_empty_workload_propagation,
    )


def _settings(settings: Settings, flags: Namespace) -> Settings:
    first, longest = flags.rate_limiter_base_delay, flags.rate_limiter_max_delay
    if 0 in (first, longest) or (first and longest and first > longest):
        raise UserError("--rate-limiter-base-delay must be above 0, and no longer than --rate-limiter-max-delay.")
    longest = longest or max(settings.max_backoff, first or 0)
    return replace(settings, initial_backoff=first or min(settings.initial_backoff, longest), max_backoff=longest)


def _lease(configuration: Configuration, flags: Namespace, mode: Mode) -> Lease | None:
    file, usual = configuration.leader_election, Timings()
    if flags.shadow or not _first(flags.leader_elect, file.leader_elect, True):
        return None
    return Lease(
        flags.leader_elect_resource_namespace or file.resource_namespace or mode.lease_namespace,
        flags.leader_elect_resource_name or file.resource_name or mode.lease_name,
        Timings(
            _first(flags.leader_elect_lease_duration, file.lease_duration or None, usual.lease_duration),
            _first(flags.leader_elect_renew_deadline, file.renew_deadline or None, usual.renew_deadline),
            _first(flags.leader_elect_retry_period, file.retry_period or None, usual.retry_period),
        ),
    )


def _first[Value](flag: Value | None, in_file: Value | None, default: Value) -> Value:
    return flag if flag is not None else in_file if in_file is not None else default
