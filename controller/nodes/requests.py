"""What a node offers and a pod takes, by Kubernetes' own rules."""

from collections.abc import Iterable, Sequence
from typing import Any

from moorage.framework.api import count, parse_quantity

Json = dict[str, Any]

Amounts = tuple[tuple[str, int], ...]
"""Resources in the order of their names, with their counted values, none of them 0."""

_Nanos = dict[str, int]
"""Nano-units by resource. An explicit 0 is kept, because it prevents defaulting."""

_HUGE_PAGES = "hugepages-"


def offered_by(node_status: Json) -> Amounts:
    return _counted(_read(node_status.get("allocatable") or node_status.get("capacity")))


def taken_by(spec: Json, status: Json, *, resize_refused: bool) -> Amounts:
    """With its slot, as one of `pods`.

    During a resize in place, it is the maximum of the desired, allocated and actuated requests of the whole pod.
    `resize_refused` excludes the desired ones.
    """
    total = _get_container_total(spec, status, resize_refused)
    if spec.get("resources"):
        total |= _get_pod_level_requests(spec["resources"], status, total, resize_refused)
    total["pods"] = parse_quantity(1)
    _add_quantities(total, spec.get("overhead") or {})
    return _counted(total)


def _get_container_total(spec: Json, status: Json, resize_refused: bool) -> _Nanos:
    """The requests of all containers together, before any pod-level request replaces them."""
    containers = [*(spec.get("initContainers") or ()), *(spec.get("containers") or ())]
    desired = [*map(_get_desired_requests, containers)]
    allocated_total, actuated_total = _get_status_requests(status)
    if allocated_total and actuated_total:
        # The kubelet has summed the containers, so their own statuses are ignored.
        totals = [_read(allocated_total), _read(actuated_total)]
        return _get_maximum(totals if resize_refused else [_sum_requests(spec, desired), *totals])

    reports = {report["name"]: report for report in container_reports(status)}
    allocated, actuated = [], []
    for container, requests in zip(containers, desired, strict=True):
        allocated_requests, actuated_requests = _get_status_requests(reports.get(container.get("name"), {}))
        allocated.append(allocated_requests or ({} if resize_refused else requests))
        actuated.append(actuated_requests or allocated[-1])
    if desired == allocated == actuated:
        return _sum_requests(spec, desired)
    stages = (allocated, actuated) if resize_refused else (desired, allocated, actuated)
    return _get_maximum(_sum_requests(spec, stage) for stage in stages)


def _sum_requests(spec: Json, requests: Sequence[Json]) -> _Nanos:
    """The pod's peak. `requests` has an entry for each init container of `spec`, then one for each other container."""
    init_containers = spec.get("initContainers") or ()
    running: _Nanos = {}
    init_peaks = []
    for index, quantities in enumerate(requests):
        if index < len(init_containers) and init_containers[index].get("restartPolicy") != "Always":
            # It runs alone, apart from the sidecars started before it.
            init_peaks.append(running.copy())
            _add_quantities(init_peaks[-1], quantities)
        else:
            _add_quantities(running, quantities)
    return _get_maximum([running, *init_peaks]) if init_peaks else running


def _get_pod_level_requests(resources: Json, status: Json, container_total: _Nanos, resize_refused: bool) -> _Nanos:
    """The amounts that replace those of `container_total`, given the pod's `spec.resources`."""
    # A missing request defaults to the limit, except for cpu or memory that a container requests, even as 0.
    defaults = {
        resource: limit
        for resource, limit in (resources.get("limits") or {}).items()
        if resource.startswith(_HUGE_PAGES) or resource not in container_total
    }
    desired = _read_pod_level(defaults | (resources.get("requests") or {}))
    if not desired or status.get("resources") is None:
        return desired
    reported = [*map(_read_pod_level, _get_status_requests(status))]
    return _get_maximum(reported if resize_refused else [desired, *reported])


def container_reports(pod_status: Json) -> list[Json]:
    return [*(pod_status.get("initContainerStatuses") or ()), *(pod_status.get("containerStatuses") or ())]


def requests_of(container: Json) -> _Nanos:
    return _read(_get_desired_requests(container))


def _get_desired_requests(container: Json) -> Json:
    """A limit stands in for a missing request, as it would once the pod had been through an API server."""
    resources = container.get("resources") or {}
    return {**(resources.get("limits") or {}), **(resources.get("requests") or {})}


def _get_status_requests(status: Json) -> tuple[Json, Json]:
    """The allocated and the actuated requests in a pod's or a container's `status`. Each is empty if not reported."""
    return status.get("allocatedResources") or {}, (status.get("resources") or {}).get("requests") or {}


def _read_pod_level(quantities: Json) -> _Nanos:
    """Omits the resources that cannot be requested at pod level."""
    return _read({r: text for r, text in quantities.items() if r in ("cpu", "memory") or r.startswith(_HUGE_PAGES)})


def _read(quantities: Json | None) -> _Nanos:
    return {resource: parse_quantity(text) for resource, text in (quantities or {}).items()}


def _add_quantities(total: _Nanos, quantities: Json) -> None:
    for resource, text in quantities.items():
        total[resource] = total.get(resource, 0) + parse_quantity(text)


def _get_maximum(totals: Iterable[_Nanos]) -> _Nanos:
    """For each resource, its greatest amount in `totals`."""
    maximum: _Nanos = {}
    for total in totals:
        for resource, amount in total.items():
            if amount > maximum.get(resource, -1):
                maximum[resource] = amount
    return maximum


def _counted(nanos: _Nanos) -> Amounts:
    return tuple((resource, count(resource, amount)) for resource, amount in sorted(nanos.items()) if amount)
