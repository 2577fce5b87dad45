"""Watches a member's workloads, and says of each only what a current list shows."""

from moorage.controller.kube.client import Client
from moorage.controller.kube.informer import Informer
from moorage.controller.kube.resources import POD, Json
from moorage.controller.members.channel import Channel
from moorage.controller.members.health import REPORTING, Health, not_reporting
from moorage.controller.members.items import Sight, Unseen
from moorage.controller.members.patience import Patience
from moorage.controller.members.stores import PodStore, WorkloadStore
from moorage.controller.members.workloads import CONTROLLERS, Kind, known_by_pods, with_pods
from moorage.controller.nodes.records import Workload
from moorage.framework.host import WATCH_FAILED

_JOIN_AGAIN = (
    "the collector may not list and watch {} in the member, so their bindings get no report: no Running condition,"
    " and stuck replicas stay. Run `moorage join` again to add that read access."
)


class _Watch:
    def __init__(self, client: Client, kind: Kind, channel: Channel) -> None:
        self.store = WorkloadStore(kind, channel)
        self.patience = Patience(channel.woken.set)
        self.informer = Informer(client, kind.resource, self.store, retries=self.patience)
        self.worked_for_another = False

    @property
    def has_worked(self) -> bool:
        return self.worked_for_another or self.informer.synced.is_set()

    def blindness(self, grace: float) -> Unseen | None:
        lasted = self.patience.has_lasted(grace)
        # An API server that is starting can refuse everyone, so a right that we have had is given time to return.
        if self.patience.refused and (lasted or not self.has_worked):
            return Unseen.REFUSED
        return Unseen.STALE if lasted else Unseen.PENDING if self.informer.problem else None


class Lookout:
    def __init__(self, client: Client, pods: PodStore, channel: Channel, grace: float) -> None:
        self._watches = {kind.resource.kind: _Watch(client, kind, channel) for kind in CONTROLLERS}
        self.informers = [watch.informer for watch in self._watches.values()]
        self._pods = pods
        self._channel = channel
        self._grace = grace
        self._blind: dict[str, Unseen | None] = {}
        self._name_nodes = False

    def recall(self, note: Json) -> None:
        """The Cluster's stored condition tells of the rights that an earlier collector had."""
        for watch in self._watches.values():
            watch.worked_for_another = note.get("status") == "True" or note.get("reason") == WATCH_FAILED

    def look(self, *, name_nodes: bool) -> None:
        """Stages what is due. The pods must be current."""
        blind = {kind: watch.blindness(self._grace) for kind, watch in self._watches.items()}
        # A member that allows no more than the released `join` did has not agreed to reports at all.
        blind[POD.kind] = None if None in blind.values() else next(iter(blind.values()))
        if (blind, name_nodes) != (self._blind, self._name_nodes):
            self._blind, self._name_nodes = blind, name_nodes
            self._channel.due.update(self._channel.wanted)
        self._channel.woken.clear()
        for workload in list(self._channel.due):
            self._channel.stage(workload, blind.get(workload.kind, blind[POD.kind]) or self._sight(workload))

    def excuse_failures(self) -> None:
        """The whole member is out. Once it is back, each watch that has worked before gets the grace time to resume."""
        for watch in self._watches.values():
            if watch.has_worked:
                watch.patience.start_over()

    def note(self) -> Health | None:
        """As of the last look. None if it is too early to say."""
        if refused := self._that_are(Unseen.REFUSED):
            kinds = ", ".join(watch.informer.resource.plural for watch in refused)
            return not_reporting("MemberForbidden", _JOIN_AGAIN.format(kinds))
        if failing := self._that_are(Unseen.STALE):
            return not_reporting(WATCH_FAILED, failing[0].patience.problem or "a watch has failed")
        return None if self._that_are(Unseen.PENDING) else REPORTING

    def _that_are(self, blindness: Unseen) -> list[_Watch]:
        return [watch for kind, watch in self._watches.items() if self._blind.get(kind) is blindness]

    def _sight(self, workload: Workload) -> Sight:
        pods = self._pods.of(workload)
        if workload.kind == POD.kind:
            found = self._pods.find(workload)
        elif workload.kind in self._watches:
            found = self._watches[workload.kind].store.find(workload)
        elif pods:
            found = known_by_pods(pods)
        else:
            return Unseen.REFUSED
        return with_pods(found, pods, name_nodes=self._name_nodes) if found else Unseen.MISSING
