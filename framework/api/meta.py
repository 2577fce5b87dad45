"""What all Kubernetes objects share."""

from dataclasses import field

from moorage.framework.api.model import Int64, Time, model


@model
class ObjectMeta:
    name: str = ""
    namespace: str = ""
    uid: str = ""
    generation: Int64 = 0
    resource_version: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    annotations: dict[str, str] = field(default_factory=dict)
    creation_timestamp: Time | None = None
    deletion_timestamp: Time | None = None


@model
class KubernetesObject:
    api_version: str = ""
    """The API group and version that this object is written in."""
    kind: str = ""
    """The type of this object."""
    metadata: ObjectMeta = field(default_factory=ObjectMeta)


@model
class Condition:
    type: str
    """What is being reported on, such as Scheduled or Ready."""
    status: str
    """True, False or Unknown."""
    reason: str = ""
    """The cause, as one CamelCase word for programs."""
    message: str = ""
    """The cause, for people."""
    observed_generation: Int64 = 0
    """The metadata.generation that this condition speaks about."""
    last_transition_time: Time | None = None
    """When status last changed."""
