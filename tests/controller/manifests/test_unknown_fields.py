"""Fields of a newer Karmada, and the mistakes that look like them."""

import json

import pytest

from moorage.controller.errors import UserError
from moorage.controller.manifests.limits import MAX_UNKNOWN_FIELDS
from moorage.framework.offline.simulation import apply_patch
from moorage.framework.testing import binding_object, cluster_object

BINDING = binding_object(replicas=1, placement={})
EXPORTED = {"metadata": {"uid": "1", "resourceVersion": "7"}}
COMPONENTS = [{"name": "x", "replicas": 1}]


def read_object(read, *patches, base=BINDING):
    for patch in patches:
        base = apply_patch(base, patch)
    found = read(json.dumps(base))
    return (found.bindings + found.clusters)[0]


def test_the_fields_of_karmada_v1_20_are_known(read, notes):
    entries = [{"name": "a", "components": COMPONENTS}]
    spec = {
        "podSelector": {"matchLabels": {"app": "web"}},
        "schedulePriority": {"priority": 1, "preemptionPolicy": "PreemptLowerPriority"},
        "clusters": entries,
        "requiredBy": [{"name": "other", "clusters": entries}],
    }

    assert read_object(read, {"spec": spec})["spec"].items() >= spec.items()
    assert notes == []


NEW_FIELDS = {
    "spec.carbonBudget": (BINDING, {"spec": {"carbonBudget": {"grams": 3}}}),
    "spec.placement.latency": (BINDING, {"spec": {"placement": {"latency": "5ms"}}}),
    "spec.clusters[0].zone": (BINDING, {"spec": {"clusters": [{"name": "a", "zone": "z"}]}}),
    "spec.clusters[0].placement": (BINDING, {"spec": {"clusters": [{"name": "a", "placement": "z"}]}}),
    "spec.schedulePriority.queue": (BINDING, {"spec": {"schedulePriority": {"priority": 1, "queue": "q"}}}),
    "status.estimates": (BINDING, {"status": {"estimates": [1]}}),
    "spec.tier": (cluster_object(), {"spec": {"tier": "gold"}}),
    "status.latency": (cluster_object(), {"status": {"latency": 3}}),
}


@pytest.mark.parametrize("origin", [{}, EXPORTED], ids=["hand-written", "exported"])
@pytest.mark.parametrize("path", NEW_FIELDS)
def test_a_new_field_is_kept_with_a_note(read, notes, path, origin):
    base, patch = NEW_FIELDS[path]

    obj = read_object(read, patch, origin, base=base)

    assert apply_patch(obj, patch) == obj
    subject = f"{base['kind']} {base['metadata']['name']!r}"
    assert notes == [f"f: {subject}: {path}: unknown field, perhaps of a newer Karmada. It is kept as it is."]


SUSPECTS = {
    "misspelt": ({"spec": {"replica": 3}}, "Did you mean 'replicas'"),
    "indented too little": ({"spec": {"clusterAffinity": {}}}, "Check its indentation"),
    "indented too much": ({"spec": {"placement": {"schedulerName": "x"}}}, "Check its indentation"),
    "under the wrong rule": ({"spec": {"placement": {"clusterAffinity": {"minGroups": 1}}}}, "Check its indentation"),
    "outside an enum": ({"spec": {"conflictResolution": "Merge"}}, "conflictResolution"),
}


@pytest.mark.parametrize(("patch", "text"), SUSPECTS.values(), ids=SUSPECTS)
def test_what_looks_like_a_mistake_is_an_error_unless_a_server_has_accepted_it(read, notes, patch, text):
    with pytest.raises(UserError, match=text):
        read_object(read, patch)

    obj = read_object(read, patch, EXPORTED)

    assert apply_patch(obj, patch) == obj
    assert [text in note for note in notes] == [True]


QUEUE = {"apiVersion": "moorage.dev/v1alpha1", "kind": "Queue", "metadata": {"name": "q"}}
ERRORS = {
    "in scheduling": (BINDING, {"spec": {"scheduling": {"zeal": 1}}}, "spec.scheduling.zeal: unknown field"),
    "in a node pool": (cluster_object(), {"spec": {"nodePools": [{"zeal": 1}]}}, r"nodePools\[0\].zeal: unknown field"),
    "in our own kind": (QUEUE, {"spec": {"zeal": 1}}, "spec.zeal: unknown field"),
    "at the top": (BINDING, {"zeal": 1}, "zeal: unknown field"),
    "a wrong type beside a new field": (BINDING, {"spec": {"zeal": 1, "schedulerName": 3}}, "must be a string"),
    "too many": (BINDING, {"spec": {f"x{n}": 1 for n in range(MAX_UNKNOWN_FIELDS + 1)}}, "the limit is 100"),
}


@pytest.mark.parametrize(("base", "patch", "text"), ERRORS.values(), ids=ERRORS)
def test_errors_even_in_an_export(read, base, patch, text):
    with pytest.raises(UserError, match=text):
        read_object(read, patch, EXPORTED, base=base)


def test_a_field_has_one_note_however_many_objects_have_it(read, notes):
    items = [binding_object(f"web-{index}", carbonBudget=index) for index in range(200)]

    found = read(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))

    assert ([binding["spec"]["carbonBudget"] for binding in found.bindings], len(notes)) == ([*range(200)], 1)
