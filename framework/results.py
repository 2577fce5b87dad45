"""What a plugin answers."""

from dataclasses import dataclass
from enum import Enum
from typing import Self


class Code(Enum):
    SUCCESS = "Success"
    UNSCHEDULABLE = "Unschedulable"
    """A refusal. The binding waits for an event in the plugin's `retry_on`."""
    UNRESOLVABLE = "Unresolvable"
    """A refusal that evicting other workloads cannot lift. The binding waits in the same way."""
    ERROR = "Error"
    """A fault, not a verdict. The placement stays, and the binding is retried after a backoff."""
    WAIT = "Wait"
    """From Permit, hold the reservation until allowed. Elsewhere, a refusal reported as `Waiting`."""
    SKIP = "Skip"
    """From PreFilter or PreScore, leave this plugin's next step out. From Bind, let the next binder try."""


_SEVERITY = (Code.SUCCESS, Code.SKIP, Code.WAIT, Code.UNSCHEDULABLE, Code.UNRESOLVABLE, Code.ERROR)


@dataclass(frozen=True, slots=True)
class Result:
    """A code with its reasons. Wherever a Result is expected, `None` means success."""

    code: Code = Code.SUCCESS
    reasons: tuple[str, ...] = ()
    error: BaseException | None = None
    timeout: float | None = None
    """How many seconds a Permit plugin may keep the binding waiting."""

    def __post_init__(self) -> None:
        # Checked here, where a mistake is still blamed on the plugin that made it.
        if not isinstance(self.code, Code):
            raise TypeError(f"code must be a Code, found {self.code!r}")
        if not isinstance(self.error, BaseException | None):
            raise TypeError(f"error must be an exception, found {self.error!r}. Give several reasons as one list.")
        reasons = (self.reasons,) if isinstance(self.reasons, str) else self.reasons
        object.__setattr__(self, "reasons", tuple(map(str, reasons)))
        if self.timeout is not None and not self.timeout >= 0:
            raise ValueError(f"timeout must be a number of seconds, found {self.timeout!r}")

    @classmethod
    def success(cls) -> Self:
        return cls()

    @classmethod
    def unschedulable(cls, *reasons: str) -> Self:
        return cls(Code.UNSCHEDULABLE, reasons)

    @classmethod
    def unresolvable(cls, *reasons: str) -> Self:
        return cls(Code.UNRESOLVABLE, reasons)

    @classmethod
    def wait(cls, *reasons: str, timeout: float | None = None) -> Self:
        return cls(Code.WAIT, reasons, timeout=timeout)

    @classmethod
    def skip(cls) -> Self:
        return cls(Code.SKIP)

    @classmethod
    def from_exception(cls, error: BaseException) -> Self:
        return cls(Code.ERROR, (str(error) or type(error).__name__,), error)

    @property
    def is_success(self) -> bool:
        return self.code is Code.SUCCESS

    @property
    def message(self) -> str:
        return ", ".join(self.reasons)

    def as_exception(self) -> BaseException | None:
        if self.is_success:
            return None
        return self.error or RuntimeError(self.message or self.code.value)


class PluginToResult(dict[str, Result | None]):
    """Several plugins' answers about one cluster."""

    def merge(self) -> Result:
        """The gravest code, with everyone's reasons in plugin order."""
        results = [result for result in self.values() if result is not None]
        gravest = max(results, key=lambda result: _SEVERITY.index(result.code), default=Result())
        return Result(gravest.code, tuple(reason for result in results for reason in result.reasons), gravest.error)
