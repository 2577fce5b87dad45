"""Installing and uninstalling as docs/install.md says."""

import json

import pytest

from tests.e2e.harness.manual import find_block
from tests.e2e.harness.member import SECRET_NAME
from tests.e2e.harness.release import (
    COLLECTOR_LEASE,
    INSTALL_PREFIX,
    NAMESPACE,
    NEVER_PULL,
    SCHEDULER_LEASE,
    WITH_COLLECTOR,
)
from tests.repo import ROOT

pytestmark = pytest.mark.live


def test_documented_install_prints_decisions(node, release):
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    node.client.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE, "labels": labels}})
    helm_command, *kubectl_commands = find_block(INSTALL_PREFIX)

    output = node.sandbox.run_script(f"{helm_command} {NEVER_PULL}", *kubectl_commands).stdout

    rows = output[output.rindex("\nNAME ") :].strip().splitlines()[1:]
    scheduled_column = {name: scheduled for name, scheduled, *_ in map(str.split, rows)}
    names = [binding["metadata"]["name"] for binding in node.client.list("ResourceBinding")]
    assert scheduled_column.keys() == set(names)
    assert set(scheduled_column.values()) <= {"True", "False"}
    release.wait_for_samples()
    assert release.list_denied_requests() == []

    python_version = (ROOT / ".python-version").read_text().strip()
    assert release.run_in_scheduler("python --version").startswith(f"Python {python_version}.")
    assert release.run_in_scheduler("whoami; test ! -w /opt/moorage") == "moorage\n"
    assert "--leader-elect" in release.run_in_scheduler("/bin/karmada-scheduler --help")


def test_documented_install_fails_with_a_missing_image(node, release):
    result = release.install("--set=image.tag=missing", "--timeout=10s", check=False)

    assert result.returncode != 0
    assert "context deadline exceeded" in result.stderr
    status = node.sandbox.run("helm", "status", "moorage", f"--namespace={NAMESPACE}", "--output=json").stdout
    assert json.loads(status)["info"]["status"] == "failed"


def test_uninstall_releases_the_leases_and_a_reinstall_resumes(node, release, member):
    release.install(WITH_COLLECTOR)
    member.join()
    member.deploy_workload("web", 2)
    release.apply_samples()
    decisions, registration = release.get_decisions(), member.get_registration()

    release.uninstall()

    assert release.list_pods() == []
    assert [release.get_lease(name).get("holderIdentity") for name in (SCHEDULER_LEASE, COLLECTOR_LEASE)] == ["", ""]
    assert release.list_denied_requests() == []

    release.install(WITH_COLLECTOR)

    member.deploy_workload("after-reinstall", 1)
    assert release.get_decisions(decisions.keys()) == decisions
    assert member.get_registration() == registration

    release.uninstall()
    member.unjoin()

    assert SECRET_NAME not in [secret["metadata"]["name"] for secret in node.client.list("Secret")]
    kinds = "serviceaccounts,roles,rolebindings,clusterroles,clusterrolebindings"
    assert "moorage" not in node.run_kubectl("get", kinds, "--all-namespaces", "--output=name").stdout
