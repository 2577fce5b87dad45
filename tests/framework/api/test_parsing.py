import pytest

from moorage.framework.api import (
    KINDS,
    BindingSpec,
    Cluster,
    InvalidObject,
    ObjectReference,
    ResourceModelRange,
    Scheduling,
    dump,
    format_time,
    parse,
)
from moorage.framework.api.schema import structural_schema
from tests.framework.api.support import populated

RESOURCE = {"resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}}
BARE = BindingSpec(resource=ObjectReference(api_version="apps/v1", kind="Deployment", name="web"))

INVALID = {
    "negative replicas": ({"replicas": -3}, "spec.replicas: must not be negative, found -3"),
    "replicas past int32": ({"replicas": 2**31}, "spec.replicas: must be at most 2147483647, found 2147483648"),
    "replicas as text": ({"replicas": "3"}, "spec.replicas: must be a whole number, found '3'"),
    "negative maxGroups": (
        {"placement": {"spreadConstraints": [{}, {"maxGroups": -1}]}},
        "spec.placement.spreadConstraints[1].maxGroups: must not be negative, found -1",
    ),
    "an absurd quantity": (
        {"replicaRequirements": {"resourceRequest": {"cpu": "1e999999999"}}},
        "spec.replicaRequirements.resourceRequest.cpu: is too large, found '1e999999999'",
    ),
    "more millicores than can be counted": (
        {"replicaRequirements": {"resourceRequest": {"memory": "1E", "cpu": "1E"}}},
        "spec.replicaRequirements.resourceRequest.cpu: must be at most 4611686018427387904m, found 1000000000000000000",
    ),
    "a required field that is null": ({"resource": None}, "spec.resource: is required"),
    "a list for an object": ({"placement": []}, "spec.placement: must be an object, found []"),
    "a time with no zone": (
        {"rescheduleTriggeredAt": "2026-01-01T00:00:00"},
        "spec.rescheduleTriggeredAt: must be a time such as 2026-01-31T12:00:00Z, found '2026-01-01T00:00:00'",
    ),
    "a fault beside a null": (
        {"clusters": None, "scheduling": {"preferredClusters": [{"weight": 0, "affinity": {}}]}},
        "spec.scheduling.preferredClusters[0].weight: must be at least 1, found 0",
    ),
}


@pytest.mark.parametrize(("fields", "message"), INVALID.values(), ids=INVALID.keys())
def test_an_error_names_the_field(fields, message):
    with pytest.raises(InvalidObject) as raised:
        parse(BindingSpec, RESOURCE | fields, "spec")

    assert str(raised.value) == message


def test_an_error_has_a_location():
    with pytest.raises(InvalidObject) as raised:
        parse(Cluster, {"spec": {"taints": [{"key": "a"}]}})

    assert raised.value.location == ("spec", "taints", 0, "effect")


def test_nulls_and_unknown_keys_are_ignored():
    extra = {"replicas": None, "clusters": None, "placement": None, "novel": 1, "scheduler_name": "not JSON spelling"}

    assert parse(BindingSpec, RESOURCE | extra) == BARE


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_every_field_survives_parse_and_dump(kind):
    obj = populated(kind, structural_schema(kind.model, described=False))

    assert dump(parse(kind.model, obj)) == obj


def test_dump_leaves_defaults_out():
    assert dump(BARE) == RESOURCE


def test_scheduling_keeps_a_stated_false_zero_or_empty():
    stated = {"allowPartial": False, "minAvailable": 0, "dependsOn": [], "queue": ""}

    assert dump(parse(Scheduling, stated)) == stated


def test_only_the_top_of_a_grade_may_pass_the_counting_bound():
    top = 2**63 - 1

    assert parse(ResourceModelRange, {"name": "cpu", "min": 1, "max": top}).max == top * 10**9
    with pytest.raises(InvalidObject, match=r"^min: must be at most"):
        parse(ResourceModelRange, {"name": "cpu", "min": top, "max": top})


def test_times_are_written_in_whole_seconds():
    assert format_time(86_400.999_999_9) == "1970-01-02T00:00:00Z"
