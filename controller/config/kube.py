"""What a file written for kube-scheduler may say that has another name here, or no meaning for clusters."""

from collections.abc import Iterator

from moorage.controller.config.schema import ConfigFile
from moorage.controller.manifests.document import Location

NODE_PLUGINS = {
    "AzureDiskLimits", "CinderLimits", "DynamicResources", "EBSLimits", "GCEPDLimits", "ImageLocality",
    "InterPodAffinity", "NodeAffinity", "NodeName", "NodePorts", "NodeResourcesBalancedAllocation", "NodeResourcesFit",
    "NodeUnschedulable", "NodeVolumeLimits", "PodTopologySpread", "SchedulingGates", "SelectorSpread", "VolumeBinding",
    "VolumeRestrictions", "VolumeZone",
    # Of v1beta1, and of scheduler-plugins.
    "NodeLabel", "NodePreferAvoidPods", "NodeResourcesLeastAllocated", "NodeResourcesMostAllocated",
    "RequestedToCapacityRatio", "ServiceAffinity", "NodeResourcesAllocatable", "NodeResourceTopologyMatch",
}  # fmt: skip
COUNTERPARTS = {
    "CapacityScheduling": ("QueueQuota", "QueueReclaim"),
    "Coscheduling": ("Gang",),
    "NetworkOverhead": ("NetworkCost",),
    "NodeResourcesFit": ("ResourceFit", "FreeRoom"),
    "NodeResourcesLeastAllocated": ("FreeRoom",),
    "NodeResourcesMostAllocated": ("FreeRoom",),
    "TopologicalSort": ("Dependencies",),
}
IMPLIED_ARGS = {"NodeResourcesMostAllocated": {"FreeRoom": {"strategy": "MostAllocated"}}}
QUEUE_SORTS = ("Coscheduling", "TopologicalSort")
"""Their counterparts need no queue order of their own."""
IGNORED_ARGS = {"DefaultPreemption": ("minCandidateNodesPercentage", "minCandidateNodesAbsolute")}


def ignored_fields(file: ConfigFile) -> Iterator[tuple[Location, str]]:
    """Only those that someone could be counting on: `parallelism` or `contentType` going unread surprises nobody."""
    if file.healthz_bind_address:
        yield ("healthzBindAddress",), "is ignored. Use --health-probe-bind-address."
    if file.metrics_bind_address:
        yield ("metricsBindAddress",), "is ignored. Use --metrics-bind-address."
    if file.enable_profiling:
        yield ("enableProfiling",), "is ignored: there is no pprof endpoint."
    if file.delay_cache_until_active:
        yield ("delayCacheUntilActive",), "is ignored: a standby always keeps its caches warm."
    if file.leader_election.resource_lock not in (None, "leases"):
        yield ("leaderElection", "resourceLock"), "is ignored: only a Lease is held."
