"""The plugins that a placement passes: Reserve, Permit, PreBind, Bind, PostBind, and Unreserve on any failure."""

import asyncio
from collections.abc import Awaitable
from typing import Any

from moorage.framework import api
from moorage.framework.engine.permit import Waiter, Waiters
from moorage.framework.engine.world import Settings
from moorage.framework.errors import PlacementError, PluginError
from moorage.framework.extension.framework import Framework, refusal
from moorage.framework.extension.hooks import Hook
from moorage.framework.extension.state import CycleState
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.record import Targets
from moorage.framework.results import Code, Result


class BindingCycle:
    """Each step raises PlacementError for a refusal and PluginError for a fault."""

    def __init__(
        self,
        framework: Framework,
        state: CycleState,
        binding: Binding,
        targets: Targets,
        settings: Settings,
        waiters: Waiters,
    ) -> None:
        self.framework = framework
        self.state = state
        self.notes_before = dict(state.notes)
        self.waiter: Waiter | None = None
        self.permitted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Done once every Reserve and Permit plugin has been passed, even if one has it wait."""
        self._binding = binding
        # A copy, so that no plugin can change what is written.
        self._targets = dict(targets)
        self._settings = settings
        self._waiters = waiters
        self._seconds = settings.decision_timeout
        self._deadline: float | None = None
        self._timeout: asyncio.Timeout | None = None

    def may_hang(self, *points: str) -> bool:
        """The built-in plugins wait for nothing at Reserve, Permit or Unreserve."""
        return any(hook.is_foreign for point in points for hook in self.framework.hooks[point])

    async def reserve_and_permit(self) -> None:
        waits: dict[str, Result] = {}
        for hook in (*self.framework.hooks["reserve"], *self.framework.hooks["permit"]):
            result = hook.as_result(await hook(self.state, self._binding, self._targets, wait=self._in_time))
            if result.code is Code.WAIT and hook.point == "permit":
                waits[hook.plugin] = result
            elif result.code not in (Code.SUCCESS, Code.SKIP):
                raise refusal(hook.plugin, result)
        if waits:
            self.waiter = self._waiters.hold(self._binding, self._targets, waits)
        self._seconds, self._deadline = self._settings.bind_timeout, None
        self.permitted.set_result(None)

    async def bind(self) -> None:
        for hook in (*self.framework.hooks["preBind"], *self.framework.hooks["bind"]):
            result = hook.as_result(await hook(self.state, self._binding, self._targets, wait=self._in_time))
            if result.code not in (Code.SUCCESS, Code.SKIP):
                raise refusal(hook.plugin, result)
            if hook.point == "bind" and result.is_success:
                break

    def set_clock(self, *, running: bool) -> None:
        """A write that was cut off could still take effect, so the bind timeout does not apply to it."""
        if self._timeout and not self._timeout.expired():
            self._deadline = asyncio.get_running_loop().time() + self._seconds if running else None
            self._timeout.reschedule(self._deadline)

    async def _in_time(self, hook: Hook, answer: Awaitable[Any]) -> Any:
        """Reserve and Permit share one allowance, and PreBind and Bind another. Each runs from its first wait."""
        self._deadline = self._deadline or asyncio.get_running_loop().time() + self._seconds
        timeout = self._timeout = asyncio.timeout_at(self._deadline)
        try:
            async with timeout:
                return await answer
        except TimeoutError:
            if timeout.expired():
                raise PluginError(
                    hook.plugin,
                    "bind" if self.permitted.done() else hook.point,
                    f"did not finish within {self._seconds:g}s",
                ) from None
            raise
        finally:
            self._timeout = None

    async def tell(self, point: str) -> list[Exception]:
        """Runs PostBind or Unreserve, where one plugin's fault must not keep the others from hearing."""
        faults: list[Exception] = []
        for hook in self.framework.hooks[point]:
            try:
                async with asyncio.timeout(self._settings.bind_timeout):
                    await hook(self.state, self._binding, self._targets)
            except TimeoutError:
                faults.append(hook.fault(f"did not finish within {self._settings.bind_timeout:g}s"))
            except (PluginError, PlacementError, api.InvalidObject) as fault:
                faults.append(fault)
        return faults
