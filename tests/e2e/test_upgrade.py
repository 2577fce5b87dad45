"""Upgrades that succeed, and their rollback."""

import json

import pytest

from tests.e2e.harness.commands import run_command
from tests.e2e.harness.images import open_builder
from tests.e2e.harness.manual import IMAGE_REFERENCE, IMAGE_REPOSITORY, IMAGE_TAG
from tests.e2e.harness.release import COLLECTOR_LEASE, NAMESPACE, SCHEDULER_LEASE, WITH_COLLECTOR
from tests.repo import ROOT

pytestmark = pytest.mark.live

PREVIOUS_COMMIT = "a87dd85"
PREVIOUS_TAG = "0.1.0"


@pytest.fixture(scope="module")
def previous_checkout(tools, node, tmp_path_factory):
    """The files of PREVIOUS_COMMIT, whose image is built and imported into the node."""
    if run_command("git", "cat-file", "-e", PREVIOUS_COMMIT, cwd=ROOT, check=False).returncode:
        pytest.skip(f"requires a Git clone that contains the commit {PREVIOUS_COMMIT}")
    checkout = tmp_path_factory.mktemp("previous")
    run_command("git", "archive", f"--output={checkout}.tar", PREVIOUS_COMMIT, cwd=ROOT)
    run_command("tar", "--extract", f"--file={checkout}.tar", cwd=checkout)
    with open_builder(tools) as builder:
        archive = builder.build_dockerfile("previous", checkout, f"{IMAGE_REPOSITORY}:{PREVIOUS_TAG}")
    node.run_ctr("images", "import", archive)
    return checkout


def get_deployment_spec(node, name):
    return node.client.request("GET", f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments/{name}")["spec"]


def test_upgrade_from_the_previous_version_and_rollback_move_nothing(node, previous_checkout, release, member):
    release.install(WITH_COLLECTOR, cwd=previous_checkout)
    assert release.run_in_scheduler("python --version") == "Python 3.13.7\n"
    assert get_deployment_spec(node, "moorage-collector")["strategy"] == {"type": "Recreate"}
    member.join()
    member.deploy_workload("web", 2)
    release.apply_samples()
    decisions = release.get_decisions()
    registration, ready_condition = member.get_registration(), member.get_ready_condition()

    def assert_nothing_changed(tag, new_workload):
        release.wait_for_image(tag)
        release.wait_for_leader(SCHEDULER_LEASE)
        release.wait_for_leader(COLLECTOR_LEASE)
        # This succeeds only after the new scheduler and the new collector have both loaded the existing state.
        member.deploy_workload(new_workload, 1)
        assert release.get_decisions(decisions.keys()) == decisions
        assert (member.get_registration(), member.get_ready_condition()) == (registration, ready_condition)
        assert member.get_report("web") == ("Healthy", 2)

    release.upgrade(IMAGE_TAG)

    assert_nothing_changed(IMAGE_TAG, "after-upgrade")
    assert get_deployment_spec(node, "moorage-collector")["strategy"]["rollingUpdate"]["maxUnavailable"] == 0

    release.roll_back()

    assert_nothing_changed(PREVIOUS_TAG, "after-rollback")
    assert release.list_denied_requests() == []


def test_upgrade_to_a_numeric_tag_after_kubectl_scale(node, release):
    node.run_ctr("images", "tag", "--force", IMAGE_REFERENCE, f"{IMAGE_REPOSITORY}:20270108")
    release.install()
    node.run_kubectl("scale", "deployment/moorage", f"--namespace={NAMESPACE}", "--replicas=1")

    release.upgrade("20270108")

    release.wait_for_image("20270108")
    assert len(release.get_ready_pod_names()) == 2


def test_rollout_of_a_collector_whose_role_lacks_the_lease(node, release, member):
    node.run_ctr("images", "tag", "--force", IMAGE_REFERENCE, f"{IMAGE_REPOSITORY}:next")
    release.install(WITH_COLLECTOR, "--set=collector.replicaCount=0")
    # Helm keeps these roles when rbac.create is turned off, so they become the user's own.
    kinds = "roles,rolebindings,clusterroles,clusterrolebindings"
    selection = (kinds, f"--namespace={NAMESPACE}", "--selector=app.kubernetes.io/instance=moorage")
    node.run_kubectl("annotate", *selection, "helm.sh/resource-policy=keep")
    try:
        secrets_only = {"rules": [{"apiGroups": [""], "resources": ["secrets"], "verbs": ["get"]}]}
        role = f"role/moorage:{NAMESPACE}:collector"
        node.run_kubectl("patch", role, f"--namespace={NAMESPACE}", f"--patch={json.dumps(secrets_only)}")
        release.upgrade(IMAGE_TAG, "--set=rbac.create=false,collector.replicaCount=1")
        member.join()
        member.deploy_workload("web", 2)
        decisions, ready_condition = release.get_decisions(), member.get_ready_condition()

        release.upgrade("next")

        release.wait_for_image("next")
        member.deploy_workload("after-upgrade", 1)
        assert COLLECTOR_LEASE not in [lease["metadata"]["name"] for lease in node.client.list("Lease", NAMESPACE)]
        assert release.get_decisions(decisions.keys()) == decisions
        assert (member.get_ready_condition(), member.get_report("web")) == (ready_condition, ("Healthy", 2))
    finally:
        node.run_kubectl("delete", *selection)
