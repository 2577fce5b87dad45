"""Marks the tests whose fixtures need a server as `live`, and fails any other test that starts a control plane.

A test that starts one itself, or has a child process do so, must be marked by hand.
"""

import os
import tempfile
from pathlib import Path

import pytest

from moorage.controller.local import ControlPlane

# Every other fixture that needs a server, a member's included, asks for one of these.
PLANES = {"control_plane", "karmada_plane", "bare_plane", "plane", "live_rig"}
ADVICE = "Mark it with pytest.mark.live, or list its fixture in tests/live/marking.py."

_DECOYS = pytest.StashKey[Path]()
_DECOY = '#!/bin/sh\necho "${0##*/}" >> "${0%/*}/started"\nexit 1\n'


def pytest_configure(config):
    folder = tempfile.TemporaryDirectory(prefix="moorage-decoys-")
    config.add_cleanup(folder.cleanup)
    decoys = config.stash[_DECOYS] = Path(folder.name)
    for name in ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl", "helm"):
        (decoys / name).write_text(_DECOY)
        (decoys / name).chmod(0o755)


@pytest.hookimpl(tryfirst=True)  # Before -m reads the marks.
def pytest_collection_modifyitems(items):
    for item in items:
        if PLANES.intersection(item.fixturenames):
            item.add_marker("live")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A hook, because fixtures of a wider scope are set up before any fixture of the test's own could stop them."""
    with pytest.MonkeyPatch.context() as patch:
        if not item.get_closest_marker("live"):
            patch.setattr(ControlPlane, "__enter__", _refuse)
            # A child process finds these in place of the real programs, and downloads nothing.
            patch.setenv("MOORAGE_PROGRAMS", os.fspath(item.config.stash[_DECOYS]))
        return (yield)


@pytest.fixture(autouse=True)
def _no_decoy_ran(pytestconfig):
    yield
    trace = pytestconfig.stash[_DECOYS] / "started"
    if trace.exists():
        programs = ", ".join(trace.read_text().split())
        trace.unlink()
        pytest.fail(f"This test ran {programs}. {ADVICE}", pytrace=False)


def _refuse(plane):
    pytest.fail(f"This test starts a control plane. {ADVICE}")
