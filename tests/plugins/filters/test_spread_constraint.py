import pytest

from moorage.framework import Result
from moorage.framework.testing import Bench, a_binding, cluster_object
from moorage.plugins.filters.spread_constraint import SpreadConstraint
from tests.rules.model import spread_by

FLEET = (
    cluster_object("whole", provider="aws", region="east", zones=["e1"], labels={"rack": "1"}),
    cluster_object("regional", region="east"),
    cluster_object("bare"),
)
NO_PROVIDER = Result.unresolvable("cluster(s) did not have provider property")
NO_REGION = Result.unresolvable("cluster(s) did not have region property")
NO_ZONES = Result.unresolvable("cluster(s) did not have zones property")
NO_RACK = Result.unresolvable("cluster(s) did not have the label rack")
SOFT = {"honourSoftSpread": True}

# The args, what it spreads by, `softSpread`, and who is refused.
CASES = {
    "no constraint": ({}, [], False, {}),
    "every cluster is a group of its own": ({}, ["cluster"], False, {}),
    "by region": ({}, ["region"], False, {"bare": NO_REGION}),
    "by provider": ({}, ["provider"], False, {"regional": NO_PROVIDER, "bare": NO_PROVIDER}),
    "by zone": ({}, ["zone"], False, {"regional": NO_ZONES, "bare": NO_ZONES}),
    "the first rule that fails is the reason": (
        {},
        ["region", "zone"],
        False,
        {"regional": NO_ZONES, "bare": NO_REGION},
    ),
    "a label need not be there": ({}, ["rack"], False, {}),
    "unless it is required": ({"requireLabels": True}, ["rack"], False, {"regional": NO_RACK, "bare": NO_RACK}),
    "softSpread is ignored": ({}, ["region"], True, {"bare": NO_REGION}),
    "unless it is honoured": (SOFT, ["region"], True, {}),
    "which softens no other binding": (SOFT, ["region"], False, {"bare": NO_REGION}),
}


@pytest.mark.parametrize(("args", "keys", "soft", "want"), CASES.values(), ids=CASES)
def test_filter(args, keys, soft, want):
    web = a_binding(placement={"spreadConstraints": [spread_by(key) for key in keys]}, scheduling={"softSpread": soft})

    assert Bench(SpreadConstraint, *FLEET, args=args).filter(web) == want
