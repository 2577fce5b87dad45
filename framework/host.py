"""What `controller` may use of the framework beyond the public API. None of it is promised to anyone else."""

# ruff: noqa: F401

from moorage.framework.api.crds import definition
from moorage.framework.api.kinds import OWN_GROUP
from moorage.framework.api.quantity import QUANTITY_PATTERN
from moorage.framework.api.schema import JsonSchema, structural_schema
from moorage.framework.cycle.attempt import Attempt, enter_term
from moorage.framework.cycle.decision import clipped, unchecked
from moorage.framework.cycle.revision import SUCCESS_MESSAGE
from moorage.framework.cycle.search import Outcome, search
from moorage.framework.engine.scheduler import Scheduler
from moorage.framework.engine.store import Conclusion, Monitor, Update
from moorage.framework.engine.world import Settings
from moorage.framework.extension.hooks import Blocked, Hook
from moorage.framework.extension.points import POINTS, Point, points_of
from moorage.framework.extension.profile import suggest, validated_args
from moorage.framework.extension.verdicts import FilterResults
from moorage.framework.fleet.ledger import Ledger
from moorage.framework.objects.binding import DEFAULT_SCHEDULER, BindingReader, needs_progress, read_binding
from moorage.framework.objects.cluster import LAST_APPLIED, LISTING_REASON, STALE, USAGE, WATCH_FAILED, read_cluster
from moorage.framework.objects.node_rules import NAME, NodeRules, node_rules
from moorage.framework.objects.nodes import MOST_RESOURCES, OUT_OF_SERVICE
from moorage.framework.objects.policies import read_own_kind
from moorage.framework.objects.progress import PROGRESS_FIELDS, progress_conditions, progress_json
from moorage.framework.objects.record import NO_RECORD, NOTHING
from moorage.framework.objects.reports import STARTING, read_report
from moorage.framework.objects.running import Running, with_running
from moorage.framework.objects.selectors import holds, requirements_of, selector_problems
from moorage.framework.objects.spec_moves import TASKS, in_spec
from moorage.framework.objects.stored import (
    APPLIED_PLACEMENT,
    SCHEDULED,
    STATE,
    STATUS_FIELDS,
    condition_json,
    state_json,
    status_json,
    targets_json,
)
from moorage.framework.offline.simulation import Checkpoint, Simulation, apply_patch
