"""The marks and their guard, in a pytest of their own."""

import os
import subprocess
import sys
from xml.etree import ElementTree

from tests.repo import ROOT

TESTS = """
import subprocess, sys
import pytest
from moorage.controller.local import ControlPlane

@pytest.fixture(scope="session")
def control_plane():
    raise AssertionError("this test should have been left out")

@pytest.fixture
def server(control_plane): ...

@pytest.fixture(scope="module")
def unlisted():
    with ControlPlane():
        yield

def test_marked_by_its_fixtures(server): ...

def test_itself():
    with ControlPlane(): ...

def test_by_a_fixture(unlisted): ...

def test_in_a_child():
    subprocess.run([sys.executable, "-c", "from moorage.controller.local import *; ControlPlane().__enter__()"])

def test_innocent(): ...
"""


def test_a_test_that_needs_a_server_is_marked_or_fails(tmp_path):
    (tmp_path / "test_it.py").write_text(TESTS)
    (tmp_path / "pytest.ini").write_text("[pytest]\nmarkers = live\n")
    command = [sys.executable, "-m", "pytest", "-p", "tests.live.marking", "-m", "not live", "--junitxml=results.xml"]
    env = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}

    subprocess.run(command, cwd=tmp_path, env=env, check=False)

    cases = ElementTree.parse(tmp_path / "results.xml").iter("testcase")
    advice = "Mark it with pytest.mark.live, or list its fixture in tests/live/marking.py."
    refused = f"Failed: This test starts a control plane. {advice}"
    assert {case.get("name"): [problem.get("message") for problem in case] for case in cases} == {
        "test_itself": [refused],
        "test_by_a_fixture": [f'failed on setup with "{refused}"'],
        "test_in_a_child": [f'failed on teardown with "Failed: This test ran etcd. {advice}"'],
        "test_innocent": [],
    }
