"""What the scheduler needs from the outside: somewhere to store decisions, and someone to tell."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from moorage.framework.errors import Reason
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.preemption import Preemption
from moorage.framework.objects.record import NOTHING, Record
from moorage.framework.objects.running import Running


class Update(NamedTuple):
    binding: Binding
    """As it was when decided: the write must be conditional on this version."""
    record: Record
    decision: Mapping[str, Any] | None
    """The whole of `status.decision`, or None to leave it as it is."""
    running: Running | None = None
    preemption: Preemption | None = None
    """Set if `record` loses a cluster in Karmada's way: with an eviction task, and with its condition unchanged."""

    @property
    def is_preemption(self) -> bool:
        """Whether the write takes replicas from a victim, in either way."""
        record = self.record
        return bool(self.preemption) or (record.reason == Reason.PREEMPTED and record.clusters != self.binding.previous)


class WriteConflict(Exception):
    """The binding changed or went, or this process may not write. Nothing was stored; it is decided again."""


class WriteRefused(Exception):
    """Nothing was stored. The binding gets `reason` if that much can be written, and is retried after a backoff."""

    def __init__(self, message: str, reason: Reason = Reason.SCHEDULER_ERROR, *, for_good: bool = False) -> None:
        super().__init__(message)
        self.reason = reason
        self.for_good = for_good
        """Whether the same write would be refused again."""


class Store(Protocol):
    async def write(self, update: Update) -> None:
        """Returns only if the record is stored, and raises only if it surely is not.

        While its fate is unknown it keeps waiting, and the reservation is held. Before it ends either way, it hands
        the newest version of the binding that it has seen to the scheduler.
        """

    async def write_running(self, binding: Binding, running: Running | None) -> None:
        """Stores that condition alone, unless the binding's generation or placement has changed. Raises as `write`."""

    def report_status(self, kind: str, name: str, status: Mapping[str, Any]) -> None:
        """Merges fields into a Cluster's or a Queue's status, soon. A later report may replace an unsent one."""


class Conclusion(NamedTuple):
    """How one binding's turn ended."""

    update: Update
    written: bool
    seconds: float
    """From leaving the queue until now."""
    steps: Mapping[str, float] = NOTHING
    failed_terms: tuple[tuple[int, str], ...] = ()
    fault: BaseException | None = None


class Monitor:
    """Is told what happens, for logs, metrics and Events. This one does nothing with it."""

    def enqueued(self, cause: str) -> None:
        """`cause` is BindingAdd, BindingUpdate, ClusterChanged or ScheduleAttemptFailure."""

    def record_queue_duration(self, seconds: float) -> None:
        """`seconds` is how long a binding was active before its cycle began."""

    def plugin_timed(self, plugin: str, point: str, seconds: float, returned: bool) -> None:
        """For a sample of cycles."""

    def concluded(self, conclusion: Conclusion) -> None: ...

    def faulted(self, error: BaseException) -> None:
        """A plugin raised where no binding's status can say so."""
