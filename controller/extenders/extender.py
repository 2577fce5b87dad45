"""One extender and its four verbs. All profiles share it, and so its connections and breakers."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlsplit

from moorage.controller.extenders import payloads, replies
from moorage.controller.extenders.breaker import Breaker
from moorage.controller.extenders.config import ExtenderConfig
from moorage.controller.extenders.payloads import Json
from moorage.controller.extenders.transport import ExtenderError, Transport
from moorage.framework import Binding, Cluster, Handle, Nomination, Result, Targets, Victim

log = logging.getLogger(__name__)


class Extender:
    """A verb raises ExtenderError if it gets no usable answer. If the extender is ignorable, it has no say instead."""

    handle: Handle
    """Set when a scheduler builds the extender's plugin."""

    def __init__(self, name: str, config: ExtenderConfig) -> None:
        self.name = name
        self.config = config
        url = urlsplit(config.url_prefix)
        # It ends up in bindings' status, so it must not hold a password.
        self._address = url.netloc.rpartition("@")[2] + url.path.rstrip("/")
        self._transport = Transport(config)
        self._encoder = payloads.ClusterEncoder()
        # One for each verb, or a working filter would keep closing the breaker of a scorer that hangs.
        self._breakers: defaultdict[str, Breaker] = defaultdict(lambda: Breaker(lambda: self.handle.now()))
        self._last_answered: dict[str, Json] = {}
        self._skipped_verbs: set[str] = set()

    def is_interested_in(self, binding: Binding) -> bool:
        managed = self.config.managed_resources
        return not managed or any(resource.name in binding.requests for resource in managed)

    async def filter(self, binding: Binding, clusters: Sequence[Cluster]) -> dict[str, Result] | None:
        """The refused clusters."""
        names, reason = [cluster.name for cluster in clusters], f"cluster(s) were refused by {self.name}"
        return await self._call(
            self.config.filter_verb,
            binding,
            lambda: self._question(binding, clusters),
            lambda reply: replies.refusals(reply, names, reason),
        )

    async def prioritize(self, binding: Binding, clusters: Sequence[Cluster]) -> list[int] | None:
        return await self._call(
            self.config.prioritize_verb,
            binding,
            lambda: self._question(binding, clusters),
            lambda reply: replies.scores(reply, [cluster.name for cluster in clusters]),
        )

    async def review(self, binding: Binding, nomination: Nomination) -> Nomination | None:
        """The preempt verb. None is a veto."""
        if not self.is_interested_in(binding):
            return nomination
        review = await self._call(
            self.config.preempt_verb,
            binding,
            lambda: {
                "binding": payloads.binding_json(binding),
                "targets": payloads.targets_json(nomination.clusters),
                "victims": [self._victim_json(victim) for victim in nomination.victims],
                "dryRun": self.handle.dry_run,
            },
            lambda reply: replies.reviewed(reply, nomination),
        )
        return review.nomination if review else nomination

    async def bind(self, binding: Binding, targets: Targets) -> Result | None:
        def read(reply: Any) -> Result:
            replies.check_acknowledged(reply)
            return Result.success()

        return await self._call(
            self.config.bind_verb,
            binding,
            lambda: {"binding": payloads.binding_json(binding), "targets": payloads.targets_json(targets)},
            read,
        )

    async def aclose(self) -> None:
        await self._transport.aclose()

    async def _call[T](
        self, verb: str, binding: Binding, ask: Callable[[], Json], read: Callable[[Any], T]
    ) -> T | None:
        try:
            answer = read(await self._post(verb, binding, ask))
        except ExtenderError as error:
            problem = f"{self._address}/{verb} {error}"
            if not self.config.ignorable:
                raise ExtenderError(problem) from error
            if verb not in self._skipped_verbs:
                self._skipped_verbs.add(verb)
                log.warning("%s is ignorable, and is skipped for as long as it fails: %s", self.name, problem)
            return None
        self._skipped_verbs.discard(verb)
        return answer

    async def _post(self, verb: str, binding: Binding, ask: Callable[[], Json]) -> Any:
        question: Json = {}

        async def send() -> Any:
            question.update(ask())
            reply = await self._transport.post(verb, question)
            self._last_answered[verb] = question
            return reply

        async def check() -> Any:
            return await self._transport.post(verb, payloads.about_nobody(self._last_answered.get(verb, question)))

        # An edit may have removed what the extender hung on. Bind has side effects, so it is never made up.
        key, harmless = (binding.key, binding.uid, binding.generation), verb != self.config.bind_verb
        return await self._breakers[verb].call(key, send, check if harmless else None)

    def _question(self, binding: Binding, clusters: Sequence[Cluster]) -> Json:
        question = {"binding": payloads.binding_json(binding), "dryRun": self.handle.dry_run}
        if self.config.names_only:
            return question | {"clusterNames": [cluster.name for cluster in clusters]}
        return question | {"clusters": {"items": self._encoder.encode(clusters, len(self.handle.fleet))}}

    def _victim_json(self, victim: Victim) -> Json:
        binding = self.handle.bindings[victim.key]
        return {"binding": payloads.binding_json(binding), "keep": payloads.targets_json(victim.keep)}
