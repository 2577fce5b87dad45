"""How a workload leaves a cluster that has failed it."""

from dataclasses import field
from typing import Annotated

from moorage.framework.api.model import Flag, Int32, Schema, Time, model, one_of

_PurgeMode = Annotated[str, one_of("Directly", "Gracefully", "Never", "Immediately", "Graciously")]


@model
class StatePreservationRule:
    alias_label_name: str
    """The label that carries the value to the new cluster."""
    json_path: str
    """Where to find the value in the workload's status."""


@model
class StatePreservation:
    rules: tuple[StatePreservationRule, ...]
    """The values to carry over."""


@model
class DecisionConditions:
    toleration_seconds: Annotated[Int32, Schema(default=300)] = 300
    """How long the workload may be unhealthy before it is moved."""


@model
class ApplicationFailover:
    decision_conditions: DecisionConditions
    """When to give up on a cluster."""
    purge_mode: Annotated[_PurgeMode, Schema(default="Gracefully")] = "Gracefully"
    """When the old copy goes: Directly, Gracefully (once the new one is healthy) or Never.
    Immediately and Graciously are older names for the first two."""
    grace_period_seconds: Int32 | None = None
    """The longest that a graceful purge waits for the new copy."""
    state_preservation: StatePreservation | None = None
    """Status values to hand to the new copy."""


@model
class ClusterFailover:
    purge_mode: Annotated[str, one_of("Directly", "Gracefully"), Schema(default="Gracefully")] = "Gracefully"
    """When the old copy goes: Directly, or Gracefully (once the new one is healthy)."""
    state_preservation: StatePreservation | None = None
    """Status values to hand to the new copy."""


@model
class Failover:
    application: ApplicationFailover | None = None
    """What to do when the workload is unhealthy on a cluster."""
    cluster: ClusterFailover | None = None
    """What to do when a whole cluster fails."""


@model
class GracefulEvictionTask:
    from_cluster: str
    """The cluster that the workload is leaving."""
    producer: str
    """The controller that started the eviction."""
    reason: Annotated[str, Schema(minLength=1, maxLength=32)]
    """Why, as one CamelCase word."""
    message: Annotated[str, Schema(maxLength=1024)] = ""
    """Why, for people."""
    replicas: Int32 = 0
    """How many replicas are leaving."""
    purge_mode: _PurgeMode = ""
    """When the old copy goes; the values are those of failover.application.purgeMode."""
    grace_period_seconds: Int32 | None = None
    """The longest to wait for the new copy before removing the old."""
    suppress_deletion: Flag = False
    """Keeps the old copy until someone clears this."""
    creation_timestamp: Time | None = None
    """When the eviction began."""
    clusters_before_failover: tuple[str, ...] = ()
    """Where the workload ran before the eviction."""
    preserved_label_state: dict[str, str] = field(default_factory=dict)
    """Values taken from the old copy's status, to be set as labels on the new one."""
