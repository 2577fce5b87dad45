import pytest

from moorage.framework import QueuedBinding
from moorage.framework.testing import Bench, a_binding, binding_object
from moorage.plugins.queueing.priority_sort import PrioritySort

HALF_WRITTEN = {
    "clusters": [{"name": "alder", "replicas": 1}],
    "appliedPlacement": {"placement": "{}", "notes": {"gangForming": "true"}},
}


def waiting(priority=0, gang=None, *, needs="", **fields):
    scheduling = {"gang": gang and {"name": gang, "minMembers": 2}, "dependsOn": [{"name": name} for name in needs]}
    return {"replicas": 1, "schedulePriority": {"priority": priority}, "scheduling": scheduling, **fields}


# The args, the bindings a, b and c as they arrive, and the order in which they are served.
CASES = {
    "equals go by arrival": ({}, [waiting(), waiting(), waiting()], "abc"),
    "the higher priority goes first": ({}, [waiting(1), waiting(3), waiting(2)], "bca"),
    "no priority is 0": ({}, [waiting(-1), {}, waiting(1)], "cba"),
    "priority can be ignored": ({"ignorePriority": True}, [waiting(1), waiting(3), waiting(2)], "abc"),
    "a gang has the arrival of its first member": ({}, [waiting(0, "g"), waiting(), waiting(0, "g")], "acb"),
    "and the priority of its highest": ({}, [waiting(5), waiting(1, "g"), waiting(9, "g")], "bca"),
    "which can be ignored too": ({"ignorePriority": True}, [waiting(5), waiting(1, "g"), waiting(9, "g")], "abc"),
    "a namesake in another namespace lends it nothing": (
        {},
        [waiting(5), waiting(1, "g"), waiting(9, "g", namespace="other")],
        "cab",
    ),
    "members with fewer dependencies go first": (
        {},
        [waiting(0, "g", needs="bc"), waiting(0, "g", needs="c"), waiting(0, "g")],
        "cba",
    ),
    "a half-written gang goes before any priority": (
        {},
        [waiting(99), waiting(0, "g", status=HALF_WRITTEN), waiting(0, "g")],
        "bca",
    ),
}


@pytest.mark.parametrize(("args", "arrivals", "want"), CASES.values(), ids=CASES)
def test_order(args, arrivals, want):
    named = list(zip("abc", arrivals, strict=True))
    plugin = Bench(PrioritySort, *(binding_object(name, **fields) for name, fields in named), args=args).plugin
    keys = {
        name: plugin.sort_key(QueuedBinding(a_binding(name, **fields), n)) for n, (name, fields) in enumerate(named)
    }

    assert "".join(sorted(keys, key=keys.get)) == want
