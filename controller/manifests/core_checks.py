"""The fields of a Node and a Pod that room is counted from. Any others pass, since Kubernetes keeps adding some."""

from collections.abc import Collection
from typing import Any

from moorage.controller.manifests.checks import Check, array, compile_check, mapping, record, refusal, text
from moorage.framework import api


def _some(required: Collection[str] = (), **fields: Check) -> Check:
    return record(fields, required, others=True)


def _quantity(value: Any) -> Any:
    try:
        api.parse_quantity(value)
    except ValueError as error:
        raise refusal(str(error), value) from None
    return value


def _readable_as(model: type) -> Check:
    def check(value: Any) -> Any:
        api.parse(model, value)
        return value

    return check


_boolean, _integer = (compile_check({"type": name}) for name in ("boolean", "integer"))
_amounts = mapping(_quantity)
_resources = _some(requests=_amounts, limits=_amounts)
_owners = array(_some(("kind", "name"), kind=text, name=text))
_metadata = _some(
    ("name",), name=text, namespace=text, labels=mapping(text), ownerReferences=_owners, creationTimestamp=text
)
_conditions = array(_some(("type",), type=text, status=text, message=text, lastTransitionTime=text))
_objects = array(_some())
_containers = array(
    _some(name=text, resources=_resources, ports=_objects, restartPolicyRules=_objects, volumeMounts=_objects)
)
_state = _some(waiting=_some(reason=text))
_reports = array(_some(("name",), name=text, resources=_resources, allocatedResources=_amounts, state=_state))
_node_affinity = _some(requiredDuringSchedulingIgnoredDuringExecution=_readable_as(api.NodeSelector))

check_node = _some(
    ("metadata",),
    metadata=_metadata,
    spec=_some(unschedulable=_boolean, taints=array(_readable_as(api.NodeTaint))),
    status=_some(allocatable=_amounts, capacity=_amounts, conditions=_conditions),
)
check_pod_spec = _some(
    ("containers",),
    nodeName=text,
    priority=_integer,
    priorityClassName=text,
    containers=_containers,
    initContainers=_containers,
    resources=_resources,
    overhead=_amounts,
    nodeSelector=mapping(text),
    affinity=_some(nodeAffinity=_node_affinity, podAffinity=_some(), podAntiAffinity=_some()),
    tolerations=array(_readable_as(api.Toleration)),
    topologySpreadConstraints=array(_some()),
    volumes=array(_some()),
)
check_pod = _some(
    ("metadata", "spec"),
    metadata=_metadata,
    spec=check_pod_spec,
    status=_some(
        nominatedNodeName=text,
        conditions=_conditions,
        containerStatuses=_reports,
        initContainerStatuses=_reports,
        resources=_resources,
        allocatedResources=_amounts,
    ),
)
