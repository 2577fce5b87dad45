"""A profile's plugins, built and ready to run. Simple forms are adapted to fast ones here."""

import copy
import numbers
import zlib
from collections.abc import Set
from typing import Any

import numpy as np

from moorage.framework.api import InvalidObject
from moorage.framework.errors import PlacementError, PluginError, Reason
from moorage.framework.events import ClusterEvent
from moorage.framework.extension.candidates import Candidates
from moorage.framework.extension.handle import Handle
from moorage.framework.extension.hooks import Hook, Stopwatch
from moorage.framework.extension.points import POINTS, ConfigError
from moorage.framework.extension.profile import Profile, build_plugin, suggest
from moorage.framework.extension.scores import (
    MAX_CLUSTER_SCORE,
    MIN_CLUSTER_SCORE,
    ClusterScoreList,
    PluginToClusterScores,
)
from moorage.framework.extension.state import CycleState
from moorage.framework.extension.verdicts import FilterResults, Verdicts
from moorage.framework.fleet.columns import Ints, Mask
from moorage.framework.fleet.fleet import UNLIMITED, Fleet
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.cluster import Cluster
from moorage.framework.results import Code, Result

FLEET = "Fleet"
"""Stands as the plugin's name where the scheduler itself sets a cluster aside."""

# Without a reason, because Karmada's FitError does not count these.
_DELETING = Result.unresolvable()
_INVALID = Result.unresolvable("cluster(s) were invalid")
# A plugin that does not say what can change its answer is woken by all but the churn of other bindings.
_USUAL_EVENTS = ClusterEvent.ALL & ~(ClusterEvent.BINDING_CHANGED | ClusterEvent.BINDING_REMOVED)
_ALWAYS_SCORED = 100
_INT64 = np.dtype(np.int64)


class Framework:
    def __init__(self, profile: Profile, handle: Handle) -> None:
        self.profile = profile
        self.stopwatch = Stopwatch()
        if unknown := [point for point in profile.points if point not in POINTS]:
            raise ConfigError(f"no extension point is named {unknown[0]!r}. {suggest(unknown[0], POINTS)}")
        names = dict.fromkeys(name for names in profile.points.values() for name in names)
        self.plugins = {name: build_plugin(name, profile, handle) for name in names}
        self.hooks = {point: [self._hook(name, point) for name in profile.points.get(point, ())] for point in POINTS}
        self.hooks["reserve"] = self._companions("reserve", "reserve")
        self.hooks["unreserve"] = self._companions("reserve", "unreserve")[::-1]
        self.hooks["addBinding"] = self._companions("preFilter", "add_binding")
        self.hooks["removeBinding"] = self._companions("preFilter", "remove_binding")
        self.hooks["observe"] = self._companions(None, "observe")
        self.hooks["running"] = self._companions(None, "judge_running")
        self.hooks["reviewMove"] = self._companions(None, "review_move")
        self.hooks["handOver"] = self._companions(None, "hand_over")
        self._normalizers = {hook.plugin: hook for hook in self._companions("score", "normalize_score")}
        self._describers = {hook.plugin: hook for hook in self._companions(None, "describe")}
        self._conditions = self._companions(None, "applies_to")
        self._views: dict[tuple[str, ...], Framework] = {}
        for point in ("queueSort", "assign"):
            if not self.hooks[point]:
                raise ConfigError(f"profile {profile.scheduler_name}: needs a plugin at {point}")

    def for_binding(self, binding: Binding) -> Framework:
        """The same, without the plugins that have nothing to do with this binding."""
        return self.without(tuple([hook.plugin for hook in self._conditions if not hook.now(binding)]))

    def without(self, idle: tuple[str, ...]) -> Framework:
        if idle not in self._views:
            view = self._views[idle] = copy.copy(self)
            view._views = {}
            view.hooks = {point: [h for h in hooks if h.plugin not in idle] for point, hooks in self.hooks.items()}
        return self._views[idle]

    def retry_on(self, plugin: str) -> ClusterEvent:
        if plugin not in self.plugins:
            return ClusterEvent.SPEC_CHANGED
        return getattr(self.plugins[plugin], "retry_on", _USUAL_EVENTS)

    def describe(self, plugin: str, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        if plugin == FLEET:
            return "it is being deleted" if cluster.deleting else cluster.problem
        try:
            return (
                str(self._describers[plugin].now(state, binding, cluster) or "") if plugin in self._describers else ""
            )
        except (PluginError, PlacementError, InvalidObject) as error:
            # A decision does not fail for want of its explanation.
            return str(error)

    async def run_pre_filter_plugins(self, state: CycleState, binding: Binding, fleet: Fleet) -> None:
        for hook in self.hooks["preFilter"]:
            answer = await hook(state, binding)
            if isinstance(answer, Set):
                state.narrowed[hook.plugin] = fleet.named(answer)
            elif (result := hook.as_result(answer)).code is Code.SKIP:
                state.skipped_filters.add(hook.plugin)
            elif not result.is_success:
                raise refusal(hook.plugin, result)

    async def run_filter_plugins(
        self, state: CycleState, binding: Binding, fleet: Fleet, *, exhaustive: bool = False
    ) -> FilterResults:
        """With `exhaustive`, costly filters also look at the clusters that an earlier one refused."""
        results = FilterResults(fleet)
        deleting, invalid = fleet.where("deleting", lambda cluster: cluster.deleting), _invalid_clusters(fleet)
        set_aside = [] if deleting is None else [(deleting, _DELETING)]
        present = results.feasible if deleting is None else ~deleting
        spared = None
        if invalid is not None:
            # What an invalid cluster says cannot be trusted, so no filter may take a placement off it.
            spared = invalid & fleet.named(binding.previous)
            set_aside.append((invalid & ~spared, _INVALID))
        if set_aside:
            results.add(FLEET, Verdicts.refusing(*set_aside))
        for plugin, allowed in state.narrowed.items():
            outside = Result.unresolvable(f"cluster(s) were not among those that {plugin} allows")
            results.add(plugin, _sparing(Verdicts.refusing((~allowed, outside)), spared))
        for hook in self.hooks["filter"]:
            if hook.plugin not in state.skipped_filters:
                state.feasible = present if exhaustive else results.feasible
                if hook.method_name == "filter":
                    results.add(hook.plugin, _sparing(await _filter_each(hook, state, binding, fleet), spared))
                elif (answer := await hook(state, binding, fleet)) is not None:
                    verdicts = _sparing(_as_verdicts(hook, answer, state.feasible, len(fleet)), spared)
                    # Someone else's filter must come to the same in either of its forms.
                    results.add(hook.plugin, verdicts, judges_all=not hook.is_foreign)
        state.feasible = results.feasible
        return results

    async def run_room_plugins(self, state: CycleState, binding: Binding, fleet: Fleet, rows: Ints) -> dict[str, Ints]:
        """Each plugin's limit for the clusters in `rows`."""
        limits: dict[str, Ints] = {}
        if (invalid := _invalid_clusters(fleet)) is not None:
            limits[FLEET] = np.where(invalid[rows], 0, UNLIMITED)
        for hook in self.hooks["room"]:
            if hook.method_name == "room":
                answers = [await hook(state, binding, fleet.clusters[row]) for row in rows.tolist()]
                limits[hook.plugin] = _whole_numbers(hook, [UNLIMITED if n is None else n for n in answers], len(rows))
            elif (column := await hook(state, binding, fleet)) is not None:
                limits[hook.plugin] = _whole_numbers(hook, column, len(fleet))[rows]
        return limits

    async def run_score_plugins(
        self, state: CycleState, binding: Binding, candidates: Candidates
    ) -> PluginToClusterScores:
        skipped = set()
        for hook in self.hooks["preScore"]:
            result = await hook.result(state, binding, candidates)
            if result.code is Code.SKIP:
                skipped.add(hook.plugin)
            elif not result.is_success:
                raise refusal(hook.plugin, result)
        scores = PluginToClusterScores()
        for hook in self.hooks["score"]:
            if hook.plugin in skipped:
                continue
            if hook.method_name == "score":
                values = [await hook(state, binding, cluster) for cluster in candidates]
            elif (values := await hook(state, binding, candidates)) is None:
                continue
            scored = ClusterScoreList(candidates, _whole_numbers(hook, values, len(candidates)))
            scores[hook.plugin] = self._finished(hook, state, binding, scored)
        return scores

    def positions_to_score(self, binding: Binding, candidates: Candidates) -> Ints | None:
        """None for all. Those left out score 0 and stay candidates, so sampling never makes a binding fail."""
        count = len(candidates.rows)
        wanted = max(_ALWAYS_SCORED, count * self.profile.percentage_to_score // 100)
        if wanted >= count:
            return None
        sampled = candidates.placed.copy()
        sampled[(zlib.crc32(binding.key.encode()) + np.arange(wanted)) % count] = True
        return sampled.nonzero()[0]

    def _finished(self, hook: Hook, state: CycleState, binding: Binding, scores: ClusterScoreList) -> ClusterScoreList:
        if normalizer := self._normalizers.get(hook.plugin):
            scores.values = scores.values.copy()
            answer = normalizer.now(state, binding, scores)
            if answer is not None and not (isinstance(answer, Result) and answer.is_success):
                raise normalizer.fault("must change the scores in place, and return None or a success")
            scores.values = _whole_numbers(normalizer, scores.values, len(scores.raw))
        # Read as unsigned, a negative score is huge, so one pass checks both ends.
        unsigned = scores.values.view(np.uint64)
        highest = unsigned.item(unsigned.argmax()) if len(unsigned) else 0
        if highest > MAX_CLUSTER_SCORE:
            bad = next(entry for entry in scores if not MIN_CLUSTER_SCORE <= entry.score <= MAX_CLUSTER_SCORE)
            raise hook.fault(f"gave cluster {bad.name} the score {bad.score}, which is outside 0..100")
        if highest and (weight := self.profile.weights.get(hook.plugin, 1)) != 1:
            scores.values = scores.values * weight
        return scores

    def _hook(self, name: str, point: str) -> Hook:
        methods = POINTS[point].methods
        for method_name in methods:
            if callable(method := getattr(self.plugins[name], method_name, None)):
                return Hook(name, point, method_name, method, self.stopwatch)
        raise ConfigError(f"plugin {name}: cannot serve {point}, as it has no method {' or '.join(methods)}")

    def _companions(self, point: str | None, method_name: str) -> list[Hook]:
        names = self.plugins if point is None else self.profile.points.get(point, ())
        methods = ((name, getattr(self.plugins[name], method_name, None)) for name in names)
        return [Hook(name, method_name, method_name, m, self.stopwatch) for name, m in methods if callable(m)]


def _invalid_clusters(fleet: Fleet) -> Mask | None:
    return fleet.where("invalid", lambda cluster: bool(cluster.problem))


def refusal(plugin: str, result: Result) -> PlacementError:
    """A plugin's refusal of the binding as a whole."""
    reason = Reason.WAITING if result.code is Code.WAIT else Reason.UNSCHEDULABLE
    error = PlacementError(result.message or f"refused by {plugin}", reason)
    error.plugin = plugin
    return error


async def _filter_each(hook: Hook, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts:
    codes = np.zeros(len(fleet), np.intp)
    seen: dict[Result | None, int] = {None: 0}
    for row in state.feasible.nonzero()[0].tolist():
        answer = await hook(state, binding, fleet.clusters[row])
        if answer is not None and (result := hook.as_result(answer)).code not in (Code.SUCCESS, Code.SKIP):
            explained = result if result.reasons else Result(result.code, (_refused_by(hook),))
            codes[row] = seen.setdefault(explained, len(seen))
    return Verdicts(codes, list(seen))


def _as_verdicts(hook: Hook, answer: object, feasible: Mask, size: int) -> Verdicts:
    if isinstance(answer, np.ndarray) and answer.dtype == np.bool_:
        answer = Verdicts.refusing((~answer, Result.unschedulable(_refused_by(hook))))
    if not isinstance(answer, Verdicts) or answer.codes.shape != (size,):
        raise hook.fault(f"must return None, or Verdicts or a mask for all {size} clusters")
    for code, verdict in enumerate(answer.results):
        if verdict is not None and verdict.code is Code.ERROR and (answer.codes[feasible] == code).any():
            raise hook.fault(verdict.message) from verdict.error
    return answer


def _refused_by(hook: Hook) -> str:
    return f"cluster(s) were refused by {hook.plugin}"


def _sparing(verdicts: Verdicts, spared: Mask | None) -> Verdicts:
    if spared is None:
        return verdicts
    return Verdicts(np.where(spared, len(verdicts.results), verdicts.codes.astype(np.intp)), (*verdicts.results, None))


def _whole_numbers(hook: Hook, values: Any, length: int) -> Ints:
    if type(values) is np.ndarray and values.dtype is _INT64 and values.shape == (length,):
        return values
    if isinstance(values, list) and all(isinstance(n, numbers.Integral) and abs(int(n)) < 2**63 for n in values):
        values = np.array(values, np.int64)
    if not isinstance(values, np.ndarray) or values.shape != (length,) or values.dtype.kind not in "iub":
        raise hook.fault(f"must give a whole number for each of {length} clusters")
    return values.astype(np.int64, copy=False)
