"""Reads an extender's replies. Nothing is guessed: a reply misread as a refusal could take a workload down."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from moorage.controller.extenders.transport import ExtenderError
from moorage.controller.manifests.checks import refusal
from moorage.framework import MAX_CLUSTER_SCORE, Nomination, Result, api
from moorage.framework.host import clipped

MAX_EXTENDER_SCORE = 10
_TEXT_LENGTH = 200
# Reasons are counted in a condition's message, and an extender may well word each cluster's differently.
_DISTINCT_REASONS = 20


class Review(NamedTuple):
    nomination: Nomination | None
    """Without the victims to spare, or None for a veto."""


class _Reply(BaseModel):
    """A key may start with a capital, as Go writes the fields of a struct without tags."""

    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _uncapitalised(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            raise refusal("must be an object", value)
        return {key[:1].lower() + key[1:]: item for key, item in value.items() if item is not None}


class _Metadata(_Reply):
    name: str


class _Cluster(_Reply):
    metadata: _Metadata


class _ClusterList(_Reply):
    items: tuple[_Cluster, ...] | None = None

    @model_validator(mode="before")
    @classmethod
    def _null_is_empty(cls, value: Any) -> Any:
        """Go writes an empty list as null."""
        if not isinstance(value, dict):
            return value
        return {key: () if item is None else item for key, item in value.items()}


class _Acknowledgement(_Reply):
    error: str = ""


class _Filtered(_Reply):
    clusters: _ClusterList | None = None
    cluster_names: tuple[str, ...] | None = None
    failed_clusters: dict[str, str] = Field(default_factory=dict)
    failed_and_unresolvable_clusters: dict[str, str] = Field(default_factory=dict)


class _Priority(_Reply):
    cluster: str = Field(validation_alias=AliasChoices("cluster", "host"))
    score: Annotated[int, Field(strict=True, ge=0, le=MAX_EXTENDER_SCORE)]


class _Review(_Reply):
    allowed: Annotated[bool, Field(strict=True)]
    spare: tuple[str, ...] = ()


def check_acknowledged(reply: Any) -> None:
    if error := _parse(_Acknowledgement, reply).error:
        raise ExtenderError(f"reported an error: {clipped(error, _TEXT_LENGTH)}")


def refusals(reply: Any, asked: Sequence[str], default_reason: str) -> dict[str, Result]:
    check_acknowledged(reply)
    filtered = _parse(_Filtered, reply)
    hopeless = filtered.failed_and_unresolvable_clusters
    reasons = filtered.failed_clusters | hopeless
    names = filtered.cluster_names
    if names is None and filtered.clusters and filtered.clusters.items is not None:
        names = tuple(cluster.metadata.name for cluster in filtered.clusters.items)
    passed = set(names or ())
    _check_known([*passed, *reasons], asked)
    if names is None and len(reasons) < len(asked):
        raise ExtenderError("sent neither clusterNames nor clusters, so it is unclear which clusters pass")
    texts = {name: clipped(reasons.get(name, ""), _TEXT_LENGTH) for name in asked if name not in passed}
    shown = set([*dict.fromkeys(filter(None, texts.values()))][:_DISTINCT_REASONS])
    return {
        name: (Result.unresolvable if name in hopeless else Result.unschedulable)(
            text if text in shown else default_reason
        )
        for name, text in texts.items()
    }


def scores(reply: Any, asked: Sequence[str]) -> list[int]:
    """On the scale of plugins' scores, with 0 for a cluster that is left out."""
    if isinstance(reply, dict):
        check_acknowledged(reply)
    # Go writes an empty list as null.
    priorities = _parse(tuple[_Priority, ...], () if reply is None else reply)
    given = {priority.cluster: priority.score for priority in priorities}
    _check_known(given, asked)
    if len(given) < len(priorities):
        raise ExtenderError("scored a cluster twice")
    return [given.get(name, 0) * MAX_CLUSTER_SCORE // MAX_EXTENDER_SCORE for name in asked]


def reviewed(reply: Any, nomination: Nomination) -> Review:
    check_acknowledged(reply)
    review = _parse(_Review, reply)
    _check_known(review.spare, [victim.key for victim in nomination.victims])
    victims = tuple(victim for victim in nomination.victims if victim.key not in review.spare)
    return Review(replace(nomination, victims=victims) if review.allowed else None)


def _parse[T](model: type[T], reply: Any) -> T:
    try:
        return api.parse(model, reply)
    except api.InvalidObject as error:
        raise ExtenderError(f"sent a bad reply: {clipped(str(error), _TEXT_LENGTH)}") from None


def _check_known(names: Iterable[str], asked: Collection[str]) -> None:
    if unknown := set(names).difference(asked):
        raise ExtenderError(f"named {clipped(min(unknown), 80)!r}, which it was not asked about")
