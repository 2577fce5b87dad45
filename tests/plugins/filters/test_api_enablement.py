import pytest

from moorage.framework import Result
from moorage.framework.testing import Bench, a_binding, a_cluster, cluster_object
from moorage.plugins.filters.api_enablement import APIEnablement

MISSING = {"alder": Result.unresolvable("cluster(s) did not have the API resource")}
LENIENT, FREEZE = {"passUnreported": True}, {"freeze": True}
THERE = {"alder": 2}


def serves(version, *kinds):
    return {"groupVersion": version, "resources": [{"name": f"{kind.lower()}s", "kind": kind} for kind in kinds]}


JOBS = [serves("batch/v1", "Job")]
# The args, the APIs that alder lists, where the Deployment is, who is refused, and the limits on room.
CASES = {
    "its kind is listed among others": ({}, [*JOBS, serves("apps/v1", "DaemonSet", "Deployment")], {}, {}, {}),
    "only another kind of its group is": ({}, [serves("apps/v1", "DaemonSet")], {}, MISSING, {}),
    "only another version is": ({}, [serves("apps/v1beta1", "Deployment")], {}, MISSING, {}),
    "nothing is": ({}, [], {}, MISSING, {}),
    "silence can be trusted": (LENIENT, [], {}, {}, {}),
    "but a list without it cannot": (LENIENT, JOBS, {}, MISSING, {}),
    "a binding that is there passes, and may grow": ({}, JOBS, THERE, {}, {}),
    "unless it is frozen": (FREEZE, JOBS, THERE, {}, {"alder": 0}),
    "which it is not where the API is served": (FREEZE, [serves("apps/v1", "Deployment")], THERE, {}, {}),
    "being elsewhere does not let it in": ({}, JOBS, {"birch": 2}, MISSING, {}),
}


@pytest.mark.parametrize(("args", "apis", "previous", "refused", "room"), CASES.values(), ids=CASES)
def test_api_enablement(args, apis, previous, refused, room):
    bench = Bench(APIEnablement, cluster_object(status={"apiEnablements": apis}), args=args)
    web = a_binding(previous=previous)

    assert (bench.filter(web), bench.room(web)) == (refused, room)


def test_the_detail_names_the_api():
    bench = Bench(APIEnablement)

    assert bench.plugin.describe(bench.state, a_binding(), a_cluster()) == "it does not list apps/v1 Deployment"
