"""Every list and map of a spec has a limit. Past it a binding is invalid, and keeps what it has."""

import pytest

from moorage.framework import api
from moorage.framework.api.schema import structural_schema
from moorage.framework.objects.binding import read_binding
from moorage.framework.objects.limits import CLUSTERS, LABELS, LIMITS, RECORDED_RESOURCES, plan_of, within_limits
from moorage.framework.objects.policies import read_own_kind
from moorage.framework.objects.stored import STATE
from moorage.framework.testing import Simulation, binding_object
from moorage.plugins.presets import PRESETS
from tests.framework.engine.test_policies import policy
from tests.framework.support import Rig, cluster, workload
from tests.repo import ROOT


def collections(schema, path=()):
    """The path and type of each list and map, by the CRD's schema rather than by the table under test."""
    if "properties" in schema:
        for name, child in schema["properties"].items():
            yield from collections(child, (*path, name))
    elif schema.get("type") in ("array", "object"):
        yield path, schema["type"]
        yield from collections(schema.get("items", {}), (*path, 0))


SPEC = structural_schema(api.ResourceBinding, described=False)["properties"]["spec"]
TOO_MANY = 1 + max(limit.most for limits in LIMITS.values() for limit in limits)


def test_every_list_and_map_is_cut_and_named():
    oversized = {"array": [None] * TOO_MANY, "object": dict.fromkeys(map(str, range(TOO_MANY)))}
    for path, kind in collections(SPEC):
        spec = oversized[kind]
        for step in reversed(path):
            spec = [spec] if step == 0 else {step: spec}

        kept, excess = within_limits(api.BindingSpec, spec)

        for step in path:
            kept = kept[step]
        assert excess.location == path
        assert 0 < len(kept) < TOO_MANY


def test_every_list_of_a_policy_has_a_limit():
    assert plan_of(api.SchedulingPolicySpec).keys() == {"selector", "scheduling"}


def test_the_docs_state_every_limit():
    page = (ROOT / "docs" / "api.md").read_text()
    limits = {LABELS, *(limit for limits in LIMITS.values() for limit in limits)}

    assert [limit for limit in limits if f"| {limit.most:,} {limit.what} |" not in page] == []


def terms(count, **each):
    return {"clusterAffinities": [{"affinityName": f"t{number}", **each} for number in range(count)]}


def rules(count, values=1):
    rule = {"key": "a", "operator": "NotIn", "values": ["x"] * values}
    return {"labelSelector": {"matchExpressions": [rule] * count}}


NAMES = [f"c{number}" for number in range(5000)]
RESOURCES = {f"example.com/r{number}": 1 for number in range(2000)} | {"cpu": 1}
PAST = {
    "terms": ({"placement": terms(101)}, "spec.placement.clusterAffinities: the limit is 100 terms, found 101"),
    "terms times rules times values": (
        {"placement": terms(10, **rules(10, 201))},
        "spec.placement.clusterAffinities[9].labelSelector.matchExpressions[9].values:"
        " the limit is 20000 selector values, found 201 here and 19899 elsewhere",
    ),
    "resources": (
        {"requests": RESOURCES},
        "spec.replicaRequirements.resourceRequest: the limit is 32 different resources, found 2001",
    ),
    "labels": ({"labels": dict.fromkeys(NAMES[:1001], "")}, "metadata.labels: the limit is 1000 labels, found 1001"),
}


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(("fields", "message"), PAST.values(), ids=PAST)
async def test_past_a_limit_a_binding_keeps_its_placement_and_its_room(preset, fields, message):
    simulation = Simulation([PRESETS[preset]])
    simulation.apply(cluster(), binding_object(replicas=3, previous={"alder": 3}, **{"requests": {"cpu": 1}} | fields))

    await simulation.settle()

    condition, held = simulation.condition(), simulation.scheduler.handle.ledger.held("alder")
    assert (condition["reason"], condition["message"], simulation.placement()) == ("InvalidSpec", message, {"alder": 3})
    assert held["cpu"] == 3000
    assert len(held) <= 33


def weights(target):
    entries = [{"targetCluster": target(name), "weight": 1} for name in NAMES]
    return {"replicaScheduling": {"weightPreference": {"staticWeightList": entries}}}


WITHIN = {
    "100 terms": terms(100, **rules(5, 5)),
    "a fleet by name in several terms": terms(4, clusterNames=NAMES),
    "a weight for each name": weights(lambda name: {"clusterNames": [name]}),
    "a weight for each label": weights(lambda name: {"labelSelector": {"matchLabels": {"name": name}}}),
}


@pytest.mark.parametrize("placement", WITHIN.values(), ids=WITHIN)
def test_within_the_limits(placement):
    assert read_binding(binding_object(placement=placement)).problem == ""


def test_a_placement_is_never_cut():
    previous = dict.fromkeys(map(str, range(CLUSTERS.most + 1)), 1)

    binding = read_binding(binding_object(previous=previous))

    assert (binding.previous, binding.problem) == (previous, "spec.clusters: the limit is 20000 clusters, found 20001")


def test_resources_do_not_get_in_through_the_record():
    state = '{"appliedPlacement": {"requests": {' + "".join(f'"{name}": 1,' for name in NAMES) + '"cpu": 7}}}'

    record = read_binding(binding_object(previous={"alder": 1}, annotations={STATE: state}), record_in_spec=True).record

    assert (len(record.requests), record.requests["cpu"]) == (RECORDED_RESOURCES, 7)


async def test_a_policy_past_a_limit_fails_those_that_take_the_field_until_it_is_mended():
    rig = await Rig().run(cluster(), workload(), workload("own", scheduling={"dependsOn": []}))

    await rig.run(policy("a", dependsOn=[{"name": "db"}] * 101))
    assert (rig.verdict(), rig.verdict("own")) == (("InvalidSpec", {"alder": 1}), ("Success", {"alder": 1}))
    assert rig.condition()["message"] == (
        "SchedulingPolicy a: spec.scheduling.dependsOn: the limit is 100 dependencies, found 101"
    )

    await rig.run(policy("a", dependsOn=[{"name": "db"}] * 100))
    assert rig.verdict() == ("Success", {"alder": 1})


def test_a_policy_whose_selector_is_past_a_limit_cannot_be_read():
    with pytest.raises(api.InvalidObject, match="matchLabels: the limit is 64 different label keys, found 65"):
        read_own_kind(api.SchedulingPolicy, policy("a", {"matchLabels": dict.fromkeys(NAMES[:65], "x")}))
