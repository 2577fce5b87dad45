import pytest

from moorage.framework import Result
from moorage.framework.testing import Bench, a_binding, a_cluster, cluster_object
from moorage.plugins.filters.cluster_affinity import ClusterAffinity

NO_MATCH = Result.unresolvable("cluster(s) did not match the placement cluster affinity constraint")
FLEET = (
    cluster_object("a", labels={"tier": "gold", "pci": "true"}, provider="aws", region="east", zones=["e1", "e2"]),
    cluster_object("b", labels={"tier": "silver"}, provider="gcp", region="west", zones=["w1"]),
    cluster_object("c"),
)


def affinity(**fields):
    return {"clusterAffinity": fields}


def label(key, operator, *values):
    return affinity(labelSelector={"matchExpressions": [{"key": key, "operator": operator, "values": list(values)}]})


def field(key, operator, *values):
    return affinity(fieldSelector={"matchExpressions": [{"key": key, "operator": operator, "values": list(values)}]})


def term(name, **fields):
    return {"affinityName": name, "clusterNames": [name], **fields}


# The placement, and who is refused.
CASES = {
    "no affinity": ({}, ""),
    "an empty one": (affinity(), ""),
    "by name": (affinity(clusterNames=["a", "c", "gone"]), "b"),
    "exclude outweighs a name": (affinity(clusterNames=["a", "b"], exclude=["a"]), "ac"),
    "every label must match": (affinity(labelSelector={"matchLabels": {"tier": "silver", "pci": "true"}}), "abc"),
    "a label among several values": (label("tier", "In", "gold", "silver"), "c"),
    "NotIn passes a cluster without the label": (label("tier", "NotIn", "gold"), "a"),
    "a label that is set": (label("pci", "Exists"), "bc"),
    "a label that is not": (label("pci", "DoesNotExist"), "a"),
    "a malformed selector matches nothing": (label("tier", "In"), "abc"),
    "by provider": (field("provider", "In", "gcp"), "ac"),
    "by region": (field("region", "NotIn", "east"), "a"),
    "one of its zones is enough": (field("zone", "In", "e2"), "bc"),
    "names and selectors must all hold": (
        affinity(clusterNames=["b", "c"], **label("tier", "Exists")["clusterAffinity"]),
        "ac",
    ),
    "only the term being tried counts": ({"clusterAffinities": [term("b"), term("c")]}, "ac"),
    "with its overflow groups": ({"clusterAffinities": [term("b", overflowAffinities=[term("c")])]}, "a"),
}


@pytest.mark.parametrize(("placement", "refused"), CASES.values(), ids=CASES)
def test_filter(placement, refused):
    web = a_binding(replicas=1, placement=placement)

    assert Bench(ClusterAffinity, *FLEET).filter(web) == dict.fromkeys(refused, NO_MATCH)


def test_the_detail_names_each_part_that_fails():
    bench = Bench(ClusterAffinity, *FLEET)
    web = a_binding(placement=affinity(exclude=["c"], labelSelector={"matchLabels": {"tier": "gold"}}))
    bench.filter(web)

    detail = bench.plugin.describe(bench.state, web, a_cluster("c"))

    assert detail == "it is listed in exclude; needs label tier=gold, has no tier"
