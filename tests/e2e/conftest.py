"""Fixtures for tests on a real kubelet. One node serves all of them, and each test installs its own release."""

from contextlib import closing

import pytest

from tests.e2e.harness.host import find_unmet_requirement
from tests.e2e.harness.images import open_builder
from tests.e2e.harness.manual import IMAGE_REFERENCE
from tests.e2e.harness.member import Member
from tests.e2e.harness.node import Node
from tests.e2e.harness.packages import install_tools
from tests.e2e.harness.release import Release
from tests.e2e.harness.sandbox import Sandbox
from tests.repo import ROOT


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except Exception:
        if release := item.funcargs.get("release"):
            item.add_report_section("call", "cluster state", release.collect_diagnostics())
        raise


@pytest.fixture(scope="session")
def tools():
    if reason := find_unmet_requirement():
        pytest.skip(f"running a kubelet {reason}")
    return install_tools()


@pytest.fixture(scope="session")
def node(tools):
    with open_builder(tools) as builder:
        archives = [builder.build_pause_image(), builder.build_dockerfile("current", ROOT, IMAGE_REFERENCE)]
    with Sandbox(tools) as sandbox:
        node = Node(sandbox)
        with closing(node.client):
            node.start(archives)
            yield node


@pytest.fixture
def release(node):
    """A release that is not installed yet."""
    release = Release(node)
    yield release
    release.purge()


@pytest.fixture
def member(release):
    """A member that is not joined yet."""
    member = Member(release)
    yield member
    member.delete_workloads()
