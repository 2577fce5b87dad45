import importlib

import pytest

from moorage.plugins.presets import BUILT_IN
from tests.repo import ROOT


@pytest.mark.parametrize("plugin", BUILT_IN.values(), ids=BUILT_IN)
def test_every_plugin_has_a_table_test_in_the_mirror_of_its_file(plugin):
    *folders, name = plugin.__module__.removeprefix("moorage.").split(".")
    parts = ("tests", *folders, f"test_{name}")
    path = "/".join(parts) + ".py"
    assert (ROOT / path).is_file(), f"{path} is missing"

    tests = [test for key, test in vars(importlib.import_module(".".join(parts))).items() if key.startswith("test_")]

    marks = {mark.name for test in tests for mark in getattr(test, "pytestmark", ())}
    assert "parametrize" in marks, f"{path} has no parametrised test"
