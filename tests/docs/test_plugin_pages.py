"""The pages on plugins say what the code does."""

import asyncio
import inspect
import json
import os
import re
import subprocess
import sys

import pytest

from moorage.framework.extension.points import POINTS
from tests.live.server import placement
from tests.repo import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text()


def blocks(name, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page(name))


@pytest.mark.parametrize("name", re.findall(r"def (test_\w+)", page("plugins.md")))
def test_the_code_in_the_guide(name):
    namespace = {"__name__": "guide"}
    exec("\n".join(blocks("plugins.md", "python")), namespace)

    if inspect.iscoroutine(running := namespace[name]()):
        asyncio.run(running)


def test_the_guide_lists_every_point_in_order_with_its_methods():
    rows = re.findall(r"(?m)^\| `([a-z]\w+)` \| (.*?) \|", page("plugins.md").partition("## The extension points")[2])

    assert [point for point, _ in rows] == list(POINTS)
    for point, methods in rows:
        assert set(POINTS[point].methods) <= set(re.findall(r"`(\w+)", methods))


def test_the_configurations_in_the_guides_and_the_example_load(example_site, tmp_path):
    example = ROOT / "samples" / "plugin"
    (tmp_path / "residency.py").write_text(blocks("plugins.md", "python")[0])
    configs = [example / "config.yaml"]
    for name in ("plugins.md", "placement.md"):
        configs.append(tmp_path / f"{name}.yaml")
        configs[-1].write_text(blocks(name, "yaml")[0])
    script = "import sys, moorage\nfor c in sys.argv[2:]: assert moorage.main(argv=[*sys.argv[1].split('|'), c]) == 0"
    command = f"simulate|-o|json|-f|{example / 'objects.yaml'}|--config"
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (example_site, tmp_path)))}

    output = subprocess.check_output([sys.executable, "-c", script, command, *configs], env=env, text=True)

    [solver] = json.JSONDecoder().raw_decode(output)[0]["items"]
    assert placement(solver) == {"alder": 4, "birch": 1}
