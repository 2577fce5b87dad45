"""The estimators of a whole fleet. All profiles share them."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from weakref import WeakKeyDictionary

from moorage.controller.estimator.dialing import Dialer
from moorage.controller.estimator.link import Link
from moorage.controller.estimator.options import Options
from moorage.controller.estimator.wire import Question, build_victims_request, read_victims, room_in
from moorage.controller.kube.client import Client
from moorage.framework import Binding, Budget, Cluster, CycleState, api

_HEARD = "Estimator/heard"


class _Heard(dict[tuple[str, Question], int | None]):
    def clone(self) -> _Heard:
        return self


class Estimators:
    """A question is put once in a decision, with all its terms and trials, and a slow one's later check."""

    def __init__(self, options: Options, client: Client, *, ask_once: bool = False) -> None:
        """With `ask_once`, answers are kept for good, as suits a command that works on one moment's objects."""
        self.options = options
        self._dialer = Dialer(options, client)
        self._links: dict[str, Link] = {}
        self._by_decision: WeakKeyDictionary[Budget, _Heard] = WeakKeyDictionary()
        self._for_good = _Heard() if ask_once else None

    def serve(self, cluster: Cluster) -> bool:
        return not (self.options.skip_pull_mode and cluster.spec.sync_mode == "Pull")

    async def ask(
        self, state: CycleState, budget: Budget, binding: Binding, questions: Mapping[str, Question]
    ) -> dict[str, int | None]:
        """Asks these clusters at once. An answer is None after an error, and -1 if the estimator does not know."""
        shared = self._by_decision.setdefault(budget, _Heard()) if self._for_good is None else self._for_good
        heard: _Heard = state.setdefault(_HEARD, shared)
        if new := [asked for asked in questions.items() if asked not in heard]:
            about = _describe_workload(binding)
            answers = await asyncio.gather(*(self._link(name).ask(question, about, room_in) for name, question in new))
            heard.update(zip(new, answers, strict=True))
        return {cluster: heard[cluster, question] for cluster, question in questions.items()}

    async def select_victims(
        self,
        preemptor: Binding,
        cluster: Cluster,
        demand: api.Component,
        candidates: Sequence[Binding],
        *,
        ignored: Collection[str],
    ) -> list[Binding] | None:
        """Returns the `candidates` to evict from `cluster` for `demand`, or None if that fails or cannot suffice."""
        if not self.serve(cluster):
            return None
        question = build_victims_request(preemptor, demand, candidates, ignored)
        return await self._link(cluster.name).ask(
            question, _describe_workload(preemptor), partial(read_victims, candidates)
        )

    def forget(self, cluster: str) -> None:
        if link := self._links.pop(cluster, None):
            link.close()

    def close(self) -> None:
        for cluster in list(self._links):
            self.forget(cluster)

    def _link(self, cluster: str) -> Link:
        if cluster not in self._links:
            self._links[cluster] = Link(cluster, self._dialer.dial, self.options.timeout)
        return self._links[cluster]


def _describe_workload(binding: Binding) -> str:
    """Returns the value of the call's `object` metadata, for the estimator's log. gRPC takes printable ASCII only."""
    workload = binding.spec.resource
    return f"kind={workload.kind}, name={workload.namespace}/{workload.name}".encode("unicode_escape").decode()
