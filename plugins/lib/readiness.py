"""How much of a workload a cluster's report shows to be ready."""

from moorage.framework import Binding, MemberReport


def ready_in(binding: Binding, report: MemberReport, share: int) -> int:
    """Of this many replicas. What has no replicas counts as 1."""
    if not binding.has_replicas or report.ready_replicas is None:
        return share if report.healthy and not report.unschedulable else 0
    if binding.spec.resource.kind == "Job" and (report.unschedulable or report.cause):
        # Its count includes the pods that have succeeded.
        share = max(0, share - max(1, sum(pods for _, pods in report.unschedulable or ())))
    return min(share, report.ready_replicas)
