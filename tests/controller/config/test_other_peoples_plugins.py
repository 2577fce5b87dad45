"""Entry points, `moorage plugins`, and the library door."""

import json
import sys

import pytest

import moorage
from moorage.controller.errors import UserError
from moorage.framework.testing import binding_object, cluster_object, placement_of
from moorage.plugins.presets import BUILT_IN
from tests.controller.config.support import HERE, Avoid, named, profile_of, write


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leaves on the path what pip would for a package with these entry points."""

    def install(package, **entry_points):
        folder = tmp_path / f"{package}-1.0.dist-info"
        folder.mkdir()
        (folder / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        lines = [f"{name} = {target}" for name, target in entry_points.items()]
        (folder / "entry_points.txt").write_text("\n".join(["[moorage.plugins]", *lines]))
        monkeypatch.syspath_prepend(tmp_path)

    (tmp_path / "broken_plugin.py").write_text("raise RuntimeError('needs a GPU')")
    install("broken", Broken="broken_plugin:Plugin")
    install("good", Shun=f"{HERE}:Avoid")
    return install


@pytest.fixture
def command(capsys):
    def run(*argv, plugins=()):
        code = moorage.main(plugins=plugins, argv=list(map(str, argv)))
        captured = capsys.readouterr()
        return code, captured.out if code == 0 else captured.err

    return run


def test_a_broken_package_matters_only_where_it_is_enabled(tmp_path, install):
    profile = profile_of(tmp_path, plugins={"filter": {"enabled": named("Shun"), "disabled": named("Broken")}})

    assert profile.registry[profile.points["filter"][-1]] is Avoid
    with pytest.raises(UserError, match=r"broken_plugin:Plugin \(broken 1.0\): RuntimeError: needs a GPU"):
        profile_of(tmp_path, plugins={"filter": {"enabled": named("Broken")}})


def test_installing_a_plugin_neither_imports_nor_enables_it(tmp_path, install):
    (tmp_path / "unasked_plugin.py").write_text(f"from {HERE} import Avoid")
    install("unasked", Unasked="unasked_plugin:Avoid")

    assert "Unasked" not in profile_of(tmp_path).points["filter"]
    assert "unasked_plugin" not in sys.modules


def test_installed_names_are_suggested(tmp_path, install):
    with pytest.raises(UserError, match="Did you mean 'Shun'"):
        profile_of(tmp_path, plugins={"filter": {"enabled": named("Shunn")}})


def test_two_packages_with_one_name_must_be_told_apart(tmp_path, install):
    install("rival", Shun=f"{HERE}:Prepared")

    with pytest.raises(UserError, match=r"\(good 1.0\) and .* \(rival 1.0\) are both installed as 'Shun'"):
        profile_of(tmp_path, plugins={"filter": {"enabled": named("Shun")}})


def test_the_listing_as_json(command, install):
    code, output = command("plugins", "-o", "json")

    listed = {plugin["name"]: plugin for plugin in json.loads(output)["plugins"]}
    assert code == 0
    assert listed.keys() > BUILT_IN.keys()
    assert listed["Shun"] == {
        "name": "Shun",
        "summary": "Configuration files, and plugins for them to name.",
        "origin": f"{HERE}:Avoid (good 1.0)",
        "points": ["filter"],
        "args": [{"name": "clusterName", "required": False, "default": "alder"}],
        "presets": [],
    }
    assert "needs a GPU" in listed["Broken"]["error"]
    assert listed["TaintToleration"]["presets"] == ["default", "karmada"]
    assert listed["ClusterProperty"]["args"] == [{"name": "properties", "required": True}]


def test_the_listing_as_a_table(command, install):
    rows = [line.split() for line in command("plugins")[1].splitlines()]

    assert ["Shun", "filter", 'clusterName="alder"'] in rows
    assert ["Broken", "(broken)"] in [row[:2] for row in rows]


def test_the_listing_shows_what_a_file_comes_to(tmp_path, command):
    plugins = {"score": {"disabled": named("*"), "enabled": [{"name": "FreeRoom", "weight": 4}]}}
    args = [{"name": "FreeRoom", "args": {"strategy": "MostAllocated"}}]
    path = write(tmp_path, {"profiles": [{"schedulerName": "batch", "plugins": plugins, "pluginConfig": args}]})

    rows = [line.split() for line in command("plugins", "--config", path)[1].splitlines()]

    assert [row for row in rows if "score" in row] == [["batch", "score", "FreeRoom", "4", 'strategy="MostAllocated"']]


def test_the_library_door_adds_plugins_for_that_call_alone(tmp_path, command):
    objects = tmp_path / "objects.json"
    items = [cluster_object("alder"), cluster_object("birch"), binding_object(replicas=2)]
    objects.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    profile = {
        "plugins": {"filter": {"enabled": named("Avoid")}},
        "pluginConfig": [{"name": "Avoid", "args": {"clusterName": "birch"}}],
    }
    simulate = ("simulate", "-f", objects, "-o", "json", "--config", write(tmp_path, {"profiles": [profile]}))

    code, output = command(*simulate, plugins=[Avoid])
    assert (code, placement_of(json.loads(output)["items"][0])) == (0, {"alder": 2})

    code, output = command(*simulate)
    assert code == 2
    assert "no plugin is named 'Avoid'" in output
