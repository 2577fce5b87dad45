"""The nodes' labels by key, and which keys a summary that is short of space should keep."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from moorage.controller.nodes.records import Node
from moorage.framework.host import NAME

LabelIndex = dict[str, dict[int, str]]
"""By key, the value of each node that has it."""

_LONGEST_UNKNOWN = 10 * 1024
_OFTEN_SELECTED = re.compile(
    r"\b(arch|os|zone|region|hostname|instance-type|capacity-?type|spot|role|accelerator)\b"
    r"|(pool|group|gpu([.-](product|type|model|name|present))?)$",
    re.IGNORECASE,
)
_OUTDATED = re.compile(r"(failure-domain\.)?beta\.kubernetes\.io/")
_LARGE_FAMILY = 10


def json_size(value: object) -> int:
    """With a space after each comma and colon, as some will count it."""
    return len(json.dumps(value))


def index_labels(nodes: Sequence[Node]) -> LabelIndex:
    """The keys that pods are likeliest to select by come first."""
    index: LabelIndex = defaultdict(dict)
    for row, node in enumerate(nodes):
        for key, value in node.labels:
            index[key][row] = value
    index.pop(NAME, None)
    families = Counter(map(_family, index))

    def rank(key: str) -> tuple[int, int, int, str]:
        # Dozens of labels that begin alike come from a tool that lists a node's features.
        usual = 2 if families[_family(key)] > _LARGE_FAMILY else 1
        tier = 3 if _OUTDATED.match(key) else 0 if _OFTEN_SELECTED.search(key) else usual
        return tier, len({*index[key].values()}), -len(index[key]), key

    return {key: index[key] for key in sorted(index, key=rank)}


def unknown_labels(keys: Collection[str]) -> list[str]:
    """Listing them is better: a rule such as DoesNotExist can then still hold for the other keys."""
    return sorted(keys) if json_size([*keys]) <= _LONGEST_UNKNOWN else ["*"]


def _family(key: str) -> str:
    return key.partition("/")[0] if "/" in key else key.rstrip("0123456789")
