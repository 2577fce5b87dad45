"""What a binding's reports show about replicas that cannot start."""

from moorage.framework import Binding, Fleet, Strategy, Usage


def is_divided(binding: Binding) -> bool:
    return binding.has_replicas and binding.strategy is not Strategy.DUPLICATED


def share_on(binding: Binding, cluster: str) -> int:
    return binding.units(binding.previous[cluster]) if cluster in binding.previous else 0


def suspects(binding: Binding) -> dict[str, float | None]:
    """The clusters where some of its share would be stuck if nothing changed.

    Each comes with when its first pod was refused, or None if the report only says that some are not ready.
    """
    found: dict[str, float | None] = {}
    for name, report in binding.reports.items() if binding.requests else ():
        if name not in binding.finished and runnable(binding, name, float("inf")) < share_on(binding, name):
            found[name] = report.unschedulable[0][0] if report.unschedulable else None
    return found


def runnable(binding: Binding, cluster: str, refused_before: float) -> int:
    """How much of its share the cluster can run, if it never takes the pods that it refused before that time.

    This counts the pods that are not stuck, so a report that still shows those just cut gives the same answer.
    """
    report, share = binding.reports[cluster], share_on(binding, cluster)
    ready = report.ready_replicas
    if report.unschedulable is not None:
        stuck = sum(pods for since, pods in report.unschedulable if since <= refused_before)
    else:
        stuck = 0 if ready is None or report.pods is None else report.pods - ready
    # A smaller share lets a rolling update stop more of the old replicas.
    if stuck <= 0 or (report.updating and ready):
        return share
    pods = report.pods or sum(part.replicas for part in binding.spec.components) or share
    if is_divided(binding):
        return min(share, max(ready or 0, pods - stuck))
    # A copy moves whole, and so only if none of it serves.
    return 0 if ready == 0 or (ready is None and stuck >= pods) else share


def descheduled(binding: Binding, lists_empty_clusters: bool) -> dict[str, int]:
    """The replicas that Karmada's descheduler has just taken from each cluster. It leaves no mark of its own."""
    record, missing = binding.record, binding.unplaced(binding.previous)
    if not (missing and is_divided(binding)) or record.observed_generation == binding.generation:
        return {}
    cuts = {}
    for name, share in binding.previous.items():
        report = binding.reports.get(name)
        # The collector counts stuck pods itself, and a rolling update has more pods than its share for a while.
        is_telling = report and report.unschedulable is None and not report.updating and record.scheduled
        if report and is_telling and (report.pods or 0) > share >= (report.ready_replicas or 0):
            cuts[name] = min(missing, (report.pods or 0) - share)
        elif not (share or lists_empty_clusters):
            cuts[name] = missing
    return cuts


def cut_between(old: Binding, new: Binding) -> dict[str, int]:
    """The same, for whoever saw the version before. No decision or eviction lowers shares and leaves all else as is."""
    before, after = old.previous, new.previous
    untouched = (old.spec, old.record.notes, old.record.reason) == (new.spec, new.record.notes, new.record.reason)
    if not (untouched and is_divided(new) and new.unplaced(after)) or before.keys() != after.keys():
        return {}
    cuts = {name: count - after[name] for name, count in before.items() if count != after[name]}
    return cuts if all(count > 0 for count in cuts.values()) else {}


def is_full(fleet: Fleet, binding: Binding, name: str) -> bool:
    """By its totals. A Declared cluster has set room aside for the replicas already."""
    cluster = fleet[name]
    wanted = int(cluster.usage is Usage.REPORTED)
    return any(fleet.spare_on(cluster, resource) < wanted * amount for resource, amount in binding.requests.items())
