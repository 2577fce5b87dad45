import pytest

from moorage.framework import api
from moorage.framework.objects.node_rules import NAME, UNKNOWN, node_rules
from tests.nodes import affinity

LABELS = {"zone": "a", "generation": "6", "empty": "", "vague": UNKNOWN, NAME: "n1"}


def by_name(operator, *values, key=NAME):
    term = {"matchFields": [{"key": key, "operator": operator, "values": list(values)}]}
    return {"hardNodeAffinity": {"nodeSelectorTerms": [term]}}


SELECTS = {
    "no rules": ({}, True),
    "a selector": ({"nodeSelector": {"zone": "a"}}, True),
    "all of it": ({"nodeSelector": {"zone": "a", "disk": "ssd"}}, False),
    "an empty value needs the label": ({"nodeSelector": {"disk": ""}}, False),
    "and has it": ({"nodeSelector": {"empty": ""}}, True),
    "selector and affinity both": ({"nodeSelector": {"zone": "b"}} | affinity([("zone", "Exists")]), False),
    "one term is enough": (affinity([("zone", "In", "b")], [("zone", "In", "b", "a")]), True),
    "a term is all of its rules": (affinity([("zone", "In", "a"), ("zone", "DoesNotExist")]), False),
    "NotIn holds where the label is missing": (affinity([("disk", "NotIn", "ssd")]), True),
    "Gt is strict": (affinity([("generation", "Gt", "6")]), False),
    "and numeric": (affinity([("generation", "Lt", "10")]), True),
    "a label that is no number": (affinity([("zone", "Lt", "10")]), False),
    "a bound that is none": (affinity([("generation", "Lt", "1e3")]), False),
    "or is past 64 bits": (affinity([("generation", "Lt", str(2**63))]), False),
    "two bounds": (affinity([("generation", "Gt", "1", "2")]), False),
    "no terms": (affinity(), False),
    "an empty term": (affinity([]), False),
    "a malformed term": (affinity([("zone", "NotIn")]), False),
    "spoils no other": (affinity([("zone", "Like", "a")], [("zone", "Exists")]), True),
    "a name": (by_name("In", "n1"), True),
    "not a name": (by_name("NotIn", "n1"), False),
    "two names": (by_name("In", "n1", "n2"), False),
    "an unknown label meets no rule": (affinity([("vague", "NotIn", "x")], [("vague", "Exists")]), False),
}


@pytest.mark.parametrize(("claim", "want"), SELECTS.values(), ids=SELECTS)
def test_selection(claim, want):
    assert node_rules(api.parse(api.NodeClaim, claim)).selects(LABELS.get) is want


@pytest.mark.parametrize(
    ("toleration", "want"),
    [
        ({"key": "spot", "value": "yes"}, True),
        ({"key": "spot"}, False),
        ({"key": "spot", "operator": "Exists", "tolerationSeconds": 0}, True),
        ({"key": "spot", "operator": "Exists", "effect": "NoSchedule"}, False),
        ({"operator": "Exists"}, True),
        ({"key": "spot", "operator": "Gt", "value": "yes"}, False),
    ],
)
def test_tolerations(toleration, want):
    taints = [
        api.NodeTaint(key="soft", effect="PreferNoSchedule"),
        api.NodeTaint(key="spot", value="yes", effect="NoExecute"),
    ]

    found = node_rules(api.parse(api.NodeClaim, {"tolerations": [toleration]})).untolerated(taints)

    assert found == (None if want else taints[1])


def build_toleration(operator, value, **fields):
    return {"key": "sla", "operator": operator, "value": value} | fields


# The tolerations, the value of the taint sla:NoSchedule, and whether it is tolerated.
COMPARISONS = {
    "Gt, greater": ([build_toleration("Gt", "900")], "950", True),
    "Gt, equal": ([build_toleration("Gt", "900")], "900", False),
    "Gt is numeric, not lexical": ([build_toleration("Gt", "900")], "1000", True),
    "Lt, less": ([build_toleration("Lt", "0")], "-1", True),
    "Lt, equal": ([build_toleration("Lt", "0")], "0", False),
    "Lt, greater": ([build_toleration("Lt", "900")], "950", False),
    "the lowest Gt applies": ([build_toleration("Gt", value) for value in "517"], "2", True),
    "the highest Lt applies": ([build_toleration("Lt", value) for value in "571"], "6", True),
    "between Lt and Gt": ([build_toleration("Lt", "3"), build_toleration("Gt", "7")], "5", False),
    "either of Lt and Gt suffices": ([build_toleration("Lt", "3"), build_toleration("Gt", "7")], "2", True),
    "another key": ([build_toleration("Gt", "1", key="tier")], "2", False),
    "an empty key": ([build_toleration("Gt", "1", key="")], "2", True),
    "the same effect": ([build_toleration("Gt", "1", effect="NoSchedule")], "2", True),
    "another effect": ([build_toleration("Gt", "1", effect="NoExecute")], "2", False),
    "the int64 maximum": ([build_toleration("Gt", str(2**63 - 2))], str(2**63 - 1), True),
    **{
        f"taint value {value!r}": ([build_toleration("Gt", "-5")], value, False)
        for value in ("", "None", "07", "+7", "-0", "7.0", "1_0", str(2**63))
    },
    **{f"toleration value {value!r}": ([build_toleration("Gt", value)], "9", False) for value in ("", "07", "+7")},
}


@pytest.mark.parametrize(("tolerations", "value", "expected"), COMPARISONS.values(), ids=COMPARISONS)
def test_gt_and_lt_tolerations(tolerations, value, expected):
    rules = node_rules(api.parse(api.NodeClaim, {"tolerations": tolerations}))

    assert (rules.untolerated([api.NodeTaint(key="sla", value=value, effect="NoSchedule")]) is None) == expected
