"""Ways to name a set of clusters. Whether a selector makes sense is for a preset to judge."""

from dataclasses import field
from typing import Annotated

from moorage.framework.api.model import ATOMIC, Schema, model


@model
class Requirement:
    key: str
    """The label or field to look at."""
    operator: str
    """How to compare it with values: In, NotIn, Exists or DoesNotExist. Node selectors also know Gt and Lt."""
    values: tuple[str, ...] = ()
    """What to compare with. Leave it out for Exists and DoesNotExist."""


@model
class LabelSelector:
    match_labels: dict[str, str] = field(default_factory=dict)
    """Labels that must all be present, with these values."""
    match_expressions: tuple[Requirement, ...] = ()
    """Rules on labels that must all hold."""


@model
class FieldSelector:
    match_expressions: tuple[Requirement, ...] = ()
    """Rules that must all hold. The keys are provider, region and zone; the operators are In and NotIn."""


@model
class ClusterAffinity:
    label_selector: Annotated[LabelSelector, ATOMIC] | None = None
    """Matches clusters by their labels."""
    field_selector: FieldSelector | None = None
    """Matches clusters by provider, region or zone."""
    cluster_names: tuple[str, ...] = ()
    """Matches only the clusters with these names."""
    exclude: tuple[str, ...] = ()
    """Names of clusters that never match."""


AffinityName = Annotated[str, Schema(minLength=1, maxLength=32)]


@model
class OverflowAffinity(ClusterAffinity):
    affinity_name: AffinityName
    """A name for this tier."""


@model
class AffinityTerm(ClusterAffinity):
    affinity_name: AffinityName
    """A name for this term, shown in status while the term is in use."""
    overflow_affinities: tuple[OverflowAffinity, ...] = ()
    """Further groups of clusters, filled in order with the replicas that this term's own clusters cannot hold."""
