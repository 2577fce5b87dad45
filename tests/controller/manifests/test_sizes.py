"""An oversized object is refused before it is built, and a List may be of any length. The limit is scaled down here."""

import json

import pytest
import yaml

from moorage.controller.errors import UserError
from moorage.controller.manifests import json_pieces, yaml_text
from moorage.controller.manifests.json_text import json_documents

HEAD = {"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding", "metadata": {"name": "web"}}
FORMS = {
    "json": lambda value: json.dumps(value, indent=1),
    "yaml": lambda value: yaml.safe_dump(json.loads(json.dumps(value))),
}


@pytest.fixture(autouse=True)
def small_limit(monkeypatch):
    monkeypatch.setattr(json_pieces, "MAX_OBJECT_BYTES", 200)
    monkeypatch.setattr(json_pieces, "MIB", 16 * 7)
    monkeypatch.setattr(yaml_text, "_MAX_VALUES", 100)


def listed(*items):
    return {"apiVersion": "v1", "kind": "List", "items": items}


def cluster(number):
    metadata = {
        "name": f"c{number}",
        "generation": 10**number % 999983,
        "annotations": {"a": '\U0001f600 "[,' * number},
    }
    return {"apiVersion": "cluster.karmada.io/v1alpha1", "kind": "Cluster", "metadata": metadata}


OVERSIZED = {
    "empty objects": HEAD | {"spec": {"components": [{}] * 300}},
    "empty lists": HEAD | {"spec": [[]] * 300},
    "numbers": HEAD | {"spec": [1] * 300},
    "many small fields": HEAD | {f"field{n}": [1] * 9 for n in range(50)},
    "things that pass for objects": HEAD | {"spec": {"items": [{"kind": "a"}] * 300}},
    "an item of a List": listed(cluster(1), HEAD | {"spec": {"components": [{}] * 300}}),
    "a List of nothing": listed(*[{}] * 300),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("value", OVERSIZED.values(), ids=OVERSIZED)
def test_an_oversized_object(read, form, value):
    with pytest.raises(
        UserError, match=r"^f:\d+: the object that begins here is past the API server's limit of 1.5 MiB"
    ):
        read(form(value))


def test_aliases_count_as_what_they_stand_for(read):
    with pytest.raises(UserError, match=r"^f:3: aliases expand this object past"):
        read(f"kind: A\na: &a [{'{}, ' * 30}]\nb: [*a, *a, *a]")


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_lists_are_read_whole_however_long(read, form):
    clusters = [cluster(number) for number in range(60)]

    assert read(form(listed(*clusters[:20], listed(*clusters[20:])))).clusters == clusters


SEPARATOR_MISTAKES = {
    "no comma between items": ("},\n  {", "}\n  {"),
    "two commas": ("},\n  {", "},,\n  {"),
    "a leading comma": ('"items": [', '"items": [,'),
    "a trailing comma": ("}\n ]\n}", "},\n ]\n}"),
    "a trailing comma in the List": ("]\n}", "],\n}"),
    "the wrong bracket": ("}\n ]\n}", "}\n }\n}"),
    "no colon": ('"items":', '"items"'),
    "a bare key": ('"items":', "items:"),
    "cut off": ("\n ]\n}", ""),
}


@pytest.mark.parametrize(("old", "new"), SEPARATOR_MISTAKES.values(), ids=SEPARATOR_MISTAKES)
def test_a_mistake_between_the_items_of_a_long_list(old, new):
    text = FORMS["json"](listed(*map(cluster, range(60))))

    with pytest.raises(UserError, match=r"^f:\d+: not valid JSON"):
        json_documents("f", text.replace(old, new, 1))


@pytest.mark.parametrize("slip", ['"c50" 1', '"c50", "name": "again"', "NaN"])
def test_a_mistake_far_into_a_list_is_found_on_its_line(slip):
    text = FORMS["json"](listed(*map(cluster, range(60))))
    line = text[: text.index('"c50"')].count("\n") + 1

    with pytest.raises(UserError, match=f"^f:{line}: (not valid JSON|duplicate key)"):
        json_documents("f", text.replace('"c50"', slip))
