"""The public API. What is exported here, in `api` and in `testing` keeps working in every later release."""

from moorage.framework import api
from moorage.framework.engine.store import WriteConflict, WriteRefused
from moorage.framework.errors import ClusterToResultMap, Diagnosis, FitError, PlacementError, Reason, UnschedulableError
from moorage.framework.events import ClusterEvent, Event
from moorage.framework.extension.budget import Budget
from moorage.framework.extension.candidates import Candidates
from moorage.framework.extension.framework import Framework
from moorage.framework.extension.handle import (
    BindingIndex,
    ClusterInfo,
    Handle,
    LedgerView,
    Tally,
    Trial,
    TrialResult,
    WaitingBinding,
)
from moorage.framework.extension.points import ConfigError
from moorage.framework.extension.profile import PluginArgs, Profile
from moorage.framework.extension.protocols import QueuedBinding, ScoreExtensions
from moorage.framework.extension.scores import (
    MAX_CLUSTER_SCORE,
    MIN_CLUSTER_SCORE,
    ClusterScore,
    ClusterScoreList,
    PluginToClusterScores,
)
from moorage.framework.extension.state import CycleState, Plan, Wakeup
from moorage.framework.extension.verdicts import Verdicts
from moorage.framework.fleet.columns import Categories, Ints, Mask
from moorage.framework.fleet.fleet import UNLIMITED, Fleet
from moorage.framework.fleet.matching import affinity_problems, matching, mismatches
from moorage.framework.fleet.node_room import NodeView
from moorage.framework.objects.applied import parse_placement
from moorage.framework.objects.binding import Binding, Strategy
from moorage.framework.objects.cluster import Cluster, NodeGrade, Resources, Usage
from moorage.framework.objects.finished import End
from moorage.framework.objects.preemption import WAITING_FOR_PREEMPTION
from moorage.framework.objects.record import Leaving, Move, Nomination, Record, Targets, Victim
from moorage.framework.objects.reports import MemberReport
from moorage.framework.objects.running import Running
from moorage.framework.results import Code, PluginToResult, Result

__all__ = [
    "MAX_CLUSTER_SCORE",
    "MIN_CLUSTER_SCORE",
    "UNLIMITED",
    "WAITING_FOR_PREEMPTION",
    "Binding",
    "BindingIndex",
    "Budget",
    "Candidates",
    "Categories",
    "Cluster",
    "ClusterEvent",
    "ClusterInfo",
    "ClusterScore",
    "ClusterScoreList",
    "ClusterToResultMap",
    "Code",
    "ConfigError",
    "CycleState",
    "Diagnosis",
    "End",
    "Event",
    "FitError",
    "Fleet",
    "Framework",
    "Handle",
    "Ints",
    "Leaving",
    "LedgerView",
    "Mask",
    "MemberReport",
    "Move",
    "NodeGrade",
    "NodeView",
    "Nomination",
    "PlacementError",
    "Plan",
    "PluginArgs",
    "PluginToClusterScores",
    "PluginToResult",
    "Profile",
    "QueuedBinding",
    "Reason",
    "Record",
    "Resources",
    "Result",
    "Running",
    "ScoreExtensions",
    "Strategy",
    "Tally",
    "Targets",
    "Trial",
    "TrialResult",
    "UnschedulableError",
    "Usage",
    "Verdicts",
    "Victim",
    "WaitingBinding",
    "Wakeup",
    "WriteConflict",
    "WriteRefused",
    "affinity_problems",
    "api",
    "matching",
    "mismatches",
    "parse_placement",
]
