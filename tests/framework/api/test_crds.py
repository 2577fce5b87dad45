import pytest
import yaml
from typer.testing import CliRunner

from moorage.controller.cli import app
from moorage.controller.crds import REGENERATE, generate, packaged
from moorage.framework.api import KINDS
from tests.framework.api.support import KARMADA_KINDS, karmada_crd, needs_karmada, schema_of


def our_crd(kind):
    return yaml.load(packaged(kind), yaml.CSafeLoader)


def nodes(schema, path=""):
    yield path, schema
    for name, child in schema.get("properties", {}).items():
        yield from nodes(child, f"{path}.{name}")
    for keyword in schema.keys() & {"items", "additionalProperties"}:
        yield from nodes(schema[keyword], f"{path}[]")


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_the_files_match_the_models(kind):
    up_to_date = packaged(kind) == generate(kind)

    assert up_to_date, f"crds/ is out of date. Run `{REGENERATE}`."


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_every_field_is_described(kind):
    fields = {path: node for path, node in nodes(schema_of(our_crd(kind))) if not path.endswith("[]")}

    assert [path for path, node in fields.items() if not node.get("description")] == [".metadata"]


@needs_karmada
@pytest.mark.parametrize("name", KARMADA_KINDS)
def test_nothing_is_stricter_than_karmada(name):
    ours, theirs = our_crd(KINDS[name]), karmada_crd(KINDS[name])
    our_nodes = dict(nodes(schema_of(ours)))
    for field in our_nodes[".status"].pop("default", ()):
        assert field not in schema_of(theirs)["properties"]["status"]["properties"]

    assert ours["spec"]["scope"] == theirs["spec"]["scope"]
    for key, their in theirs["spec"]["names"].items():
        our = ours["spec"]["names"][key]
        assert set(their) <= set(our) if isinstance(their, list) else our == their
    for path, their in nodes(schema_of(theirs)):
        our = our_nodes[path]
        # To Go, an empty string is the same as none.
        assert (our.get("type"), our.get("default") if our.get("default") != "" else None) == (
            their.get("type"),
            their.get("default"),
        ), path
        assert set(our.get("required", ())) <= set(their.get("required", ())), path
        assert "pattern" in their or "pattern" not in our, path
        assert "enum" not in our or set(our["enum"]) >= set(their["enum"]), path
        for rule in our.keys() & {"minimum", "maximum", "minLength", "maxLength", "format"}:
            assert our[rule] == their.get(rule), path


@pytest.mark.parametrize(("flags", "kinds"), [([], list(KINDS)), (["--own-only"], ["SchedulingPolicy", "Queue"])])
def test_the_command_prints_them(flags, kinds):
    printed = CliRunner().invoke(app, ["crds", *flags]).stdout

    assert [crd["spec"]["names"]["kind"] for crd in yaml.load_all(printed, yaml.CSafeLoader)] == kinds
