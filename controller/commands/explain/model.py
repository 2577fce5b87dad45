"""An explanation as data. These fields are what `-o json` prints, so none may be renamed or dropped."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from moorage.controller.snapshot.probe import Decision

TOTALS = "totals"


class _Model(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)


class Refusal(_Model):
    plugin: str
    reason: str
    detail: str


class Score(_Model):
    raw: int
    normalized: int
    weighted: int


class Room(_Model):
    replicas: int
    """How many more fit."""
    plugin: str
    detail: str
    by_plugin: dict[str, int]
    source: str
    """What the room was counted from."""


class ClusterReport(_Model):
    name: str
    verdict: Literal["Chosen", "Selected", "Feasible", "Refused"]
    """How far it got: given work, passed Select, passed the filters, or not even that."""
    before: int | None = None
    replicas: int | None = None
    code: str = "Success"
    """Of all the filters' results, merged."""
    refusals: list[Refusal] = []
    room: Room | None = None
    score: int | None = None
    scores: dict[str, Score] = {}
    least: int | None = None
    most: int | None = None
    static_weight: int | None = None
    overflow: str | None = None


class TermReport(_Model):
    name: str
    decisive: bool
    error: str | None
    clusters: list[ClusterReport]


class Remedy(_Model):
    kind: Literal["Refusal", "Edit"]
    """Whether `change` names refusals to be lifted, or something to do."""
    change: str
    clusters: list[str] = []
    """Those that the change is about."""
    fixes: bool
    """Whether everything was placed when the change was tried."""
    result: Decision


class RunningReport(_Model):
    status: bool
    reason: str
    message: str
    ready: str


class Leaving(_Model):
    name: str
    replicas: int
    since: str


class MoveReport(_Model):
    reason: str
    leaving: list[Leaving]
    waits_for: str


class Explanation(_Model):
    kind: str
    namespace: str
    name: str
    profile: str
    replicas: int
    requests: dict[str, str]
    strategy: str
    decision: Decision
    acts: bool
    """Whether the scheduler would act on `decision`, or leave the binding alone."""
    stored: Decision | None
    differs: bool
    running: RunningReport | None = None
    """Of the stored placement, by the clusters' reports."""
    move: MoveReport | None = None
    """The one that is under way."""
    notes: list[str]
    division: list[str]
    terms: list[TermReport] = Field(repr=False)
    remedies: list[Remedy]
