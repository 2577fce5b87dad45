"""Decides, writes nothing, and tells where its decision differs from what stands."""

import asyncio
import logging
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from moorage.controller.scheduler.reporter import targets_text
from moorage.framework import Binding, Reason, Targets, WriteConflict
from moorage.framework.host import Conclusion, Update

log = logging.getLogger(__name__)

# The scheduler in charge sees a change when we do, and needs a moment to answer it.
_GRACE_SECONDS = 2.0
# While a binding shows no answer of its at all, it may just be behind: by this long, or more if it is seen catching up.
_PATIENCE_SECONDS, _LONGEST_PATIENCE_SECONDS = 15.0, 300.0


@dataclass(slots=True)
class _Verdict:
    update: Update
    stood: Targets
    """What really stood when we came to this answer."""
    timer: asyncio.TimerHandle | None = None
    unanswered_since: float | None = None


class Shadow:
    """The scheduler is told that its decision was stored, or it would decide for ever.

    Each real version replaces that pretence. The decision itself is kept while the binding asks for the same, so that
    it is compared with the other scheduler's answer to the same question, whichever of the two comes first.
    """

    def __init__(self, show: Callable[[Binding], None], count: Callable[[str], None]) -> None:
        self.differences: dict[str, str] = {}
        self._show = show
        self._count = count
        self._standing: dict[str, Binding] = {}
        self._verdicts: dict[str, _Verdict] = {}
        self._last_late_answer = -math.inf

    def put(self, binding: Binding) -> None:
        before = self._standing.get(binding.key)
        self._standing[binding.key] = binding
        if before and not before.asks_the_same(binding):
            self._forget(binding.key)
        self._compare_soon(binding.key)
        self._show(binding)

    def remove(self, key: str) -> None:
        self._standing.pop(key, None)
        self._forget(key)

    async def write(self, update: Update, tenure: int | None) -> None:
        standing = self._standing_for(update)
        if standing is None:
            raise WriteConflict
        # The other scheduler's write may have raised the generation. It must not rob us of our answer.
        self._keep(update)
        if standing.resource_version == update.binding.resource_version:
            self._show(replace(standing, record=update.record))

    def concluded(self, conclusion: Conclusion) -> None:
        if conclusion.steps and not conclusion.written and self._standing_for(conclusion.update):
            self._keep(conclusion.update._replace(decision={}))

    def _standing_for(self, update: Update) -> Binding | None:
        standing, asked = self._standing.get(update.binding.key), update.binding
        return standing if standing and (standing.uid, standing.spec) == (asked.uid, asked.spec) else None

    def _keep(self, update: Update) -> None:
        if update.decision is not None:
            stands = self._standing[update.binding.key].previous
            verdict = self._verdicts.setdefault(update.binding.key, _Verdict(update, stands))
            if verdict.update.record.clusters != update.record.clusters:
                verdict.stood, verdict.unanswered_since = stands, None
            verdict.update = update._replace(decision=None)
            self._compare_soon(update.binding.key)

    def _compare_soon(self, key: str) -> None:
        verdict = self._verdicts.get(key)
        if verdict and not verdict.timer:
            verdict.timer = asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._compare, key, verdict)

    def _compare(self, key: str, verdict: _Verdict) -> None:
        verdict.timer = None
        ours, theirs = verdict.update.record, self._standing[key].record
        if self._awaits_answer(key, verdict):
            self._compare_soon(key)
            return
        if theirs.reason == Reason.QUOTA_EXCEEDED and ours.clusters != theirs.clusters:
            # The server refused the other's answer. Ours was never put to it, so there is nothing to compare.
            self.differences.pop(key, None)
            return
        if ours.clusters == theirs.clusters:
            self._count("same")
            if self.differences.pop(key, None):
                log.info("Shadow: %s now stands as it would be decided", key, extra={"binding": key})
            return
        would, stands = targets_text(ours.clusters), targets_text(theirs.clusters)
        why = "" if ours.scheduled else f" ({ours.reason}: {ours.message})"
        text = f"would be {would}{why}, but stands at {stands}"
        if self.differences.get(key) != text:
            self.differences[key] = text
            self._count("different")
            log.warning("Shadow: %s %s", key, text, extra={"binding": key, "would": would, "stands": stands})

    def _awaits_answer(self, key: str, verdict: _Verdict) -> bool:
        now, stands = asyncio.get_running_loop().time(), self._standing[key].previous
        if stands == verdict.update.record.clusters or stands != verdict.stood:
            if verdict.unanswered_since is not None:
                self._last_late_answer, verdict.unanswered_since = now, None
            return False
        if key in self.differences:
            return False
        if verdict.unanswered_since is None:
            verdict.unanswered_since = now - _GRACE_SECONDS
        since = verdict.unanswered_since
        return now < min(max(since, self._last_late_answer) + _PATIENCE_SECONDS, since + _LONGEST_PATIENCE_SECONDS)

    def _forget(self, key: str) -> None:
        self.differences.pop(key, None)
        if (verdict := self._verdicts.pop(key, None)) and verdict.timer:
            verdict.timer.cancel()
