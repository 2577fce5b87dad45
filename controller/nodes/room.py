"""`status.nodeRoom`, which `api.NodeRoom` describes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from moorage.controller.nodes.grouping import group_nodes, taints_json
from moorage.controller.nodes.labels import LabelIndex, index_labels, json_size, unknown_labels
from moorage.controller.nodes.requests import Json
from moorage.controller.nodes.steps import stepped_entries
from moorage.controller.nodes.table import Table
from moorage.framework.api import MAX_COUNT
from moorage.framework.host import NAME

NAMED_NODES = 200
"""A summary names the nodes of a member that has at most this many."""

# A third of what an object may hold.
_NAMED_BYTES = 512 * 1024
# This keeps a whole status, with its list of APIs, at about 64 KiB.
_COARSE_BYTES = 54 * 1024
_FEW_VALUES = 8


def node_room(table: Table, *, exact: bool) -> Json:
    """Unless `exact`, it is of a size to be stored, and promises less where it cannot tell all."""
    size, free = (matrix.astype(object).sum(axis=0).tolist() for matrix in (table.size, table.free))
    totals = {
        "resources": table.resources,
        "allocatable": [min(amount, MAX_COUNT) for amount in size],
        "used": [max(0, min(amount, MAX_COUNT) - left) for amount, left in zip(size, free, strict=True)],
    }
    index = index_labels(table.nodes)
    if exact:
        return totals | _named(table, index, len(index))
    kept = len(index)
    while len(table.nodes) <= NAMED_NODES:
        named = _named(table, index, kept)
        if json_size(named) <= _COARSE_BYTES or json_size(named := _with_label_list(named)) <= _NAMED_BYTES:
            return totals | named
        if not kept:
            break
        kept = kept * 3 // 4
    return totals | _coarse(table, index, _COARSE_BYTES - json_size(totals))


def _named(table: Table, index: LabelIndex, kept: int) -> Json:
    """Every node by name, with its labels of the first `kept` keys."""
    keys = [*index]
    labels: list[dict[str, str]] = [{} for _ in table.nodes]
    for key in sorted(keys[:kept]):
        for row, value in index[key].items():
            labels[row][key] = value
    varied = {key for key in keys[:kept] if len({*index[key].values()}) > min(_FEW_VALUES, len(labels) - 1)}
    size, free = table.size.tolist(), table.free.tolist()
    alike = defaultdict(list)
    for row, node in enumerate(table.nodes):
        alike[node.taints, *size[row], *(key in varied or (key, value) for key, value in labels[row].items())].append(
            row
        )
    everywhere = _common(labels)

    def group(rows: list[int]) -> Json:
        shared = _common(labels[row] for row in rows)
        nodes = [
            _filled(name=table.nodes[row].name, labels=_beyond(labels[row], shared), free=free[row]) for row in rows
        ]
        taints = taints_json(table.nodes[rows[0]].taints)
        return _filled(labels=_beyond(shared, everywhere), taints=taints, allocatable=size[rows[0]], nodes=nodes)

    return _filled(labels=everywhere, unknownLabels=unknown_labels(keys[kept:]), groups=[*map(group, alike.values())])


def _coarse(table: Table, index: LabelIndex, budget: int) -> Json:
    """Groups of nodes that no kept label or taint tells apart. They do not change as pods come and go."""
    everywhere, groups = group_nodes(table, index, budget // 2)
    kept = {*everywhere, *(key for group in groups for key in group.labels)}
    described = [
        _filled(
            labels=group.labels,
            unknownLabels=["*"] * group.is_out_of_service,
            taints=taints_json(group.taints),
            allocatable=table.size[group.rows].min(axis=0).tolist(),
            nodes=[{}],
        )
        for group in groups
    ]
    room = _with_label_list(
        _filled(labels=everywhere, unknownLabels=unknown_labels({NAME, *index} - kept), groups=described)
    )
    entries = stepped_entries([table.free[group.rows] for group in groups], budget - json_size(room))
    for group, entry in zip(room["groups"], entries, strict=True):
        group["nodes"] = [entry]
    return room


def _with_label_list(room: Json) -> Json:
    """The same in less space, and harder to read."""
    positions: dict[str, int] = {}
    for group in room["groups"]:
        if labels := group.pop("labels", None):
            group["listedLabels"] = [positions.setdefault("=".join(pair), len(positions)) for pair in labels.items()]
    return room | _filled(labelList=[*positions])


def _common(labels: Iterable[dict[str, str]]) -> dict[str, str]:
    first, *rest = [*labels] or [{}]
    return {key: value for key, value in first.items() if all(each.get(key) == value for each in rest)}


def _beyond(labels: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in labels.items() if key not in given}


def _filled(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
