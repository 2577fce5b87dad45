"""An upgrade to an image that cannot run stops nothing, and a rollback ends it."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.e2e.harness.images import PAUSE_IMAGE
from tests.e2e.harness.manual import IMAGE_REPOSITORY, IMAGE_TAG
from tests.e2e.harness.release import COLLECTOR_LEASE, NAMESPACE, WITH_COLLECTOR

pytestmark = pytest.mark.live

COMPONENTS = {"scheduler", "collector", "argocd"}
# The scheduler marks a member as stale after its collector's Lease is unchanged for 45 s. The rest is margin.
STALENESS_WINDOW = timedelta(seconds=60)


@pytest.fixture
def all_components(node, release):
    """The release with all three Deployments, and the default of one collector."""
    metadata = {"name": "argocd-token", "namespace": NAMESPACE}
    node.client.create({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": {"token": "0" * 32}})
    release.install(WITH_COLLECTOR, "--set=argocd.enabled=true,argocd.token.secretName=argocd-token")
    assert len(release.list_pods("collector")) == 1


def upgrade_to_bad_image(release, tag, expected_reasons):
    """Returns when each Deployment has a pod with the image `tag` that is waiting for one of `expected_reasons`."""
    result = release.upgrade(tag, "--timeout=10s", check=False)
    assert "UPGRADE FAILED" in result.stderr

    def check_new_pods():
        failing_components = {
            pod["metadata"]["labels"]["app.kubernetes.io/component"]
            for pod in release.list_pods()
            for status in pod["status"].get("containerStatuses", ())
            if pod["spec"]["containers"][0]["image"].endswith(f":{tag}")
            and status["state"].get("waiting", {}).get("reason") in expected_reasons
        }
        assert failing_components == COMPONENTS
        return True

    release.node.wait_until(check_new_pods, f"the new pods to be in {expected_reasons}")


@pytest.mark.usefixtures("all_components")
def test_a_member_stays_ready_and_takes_placements(node, release, member):
    member.join()
    member.deploy_workload("web", 2)
    old_pod_names, ready_condition = release.get_ready_pod_names(), member.get_ready_condition()

    upgrade_to_bad_image(release, "missing", {"ErrImageNeverPull"})

    # Had the upgrade stopped the collector, the scheduler would have marked the member as stale by this time.
    stale_time = datetime.now(UTC) + STALENESS_WINDOW
    node.wait_until(
        lambda: (
            member.get_ready_condition() != ready_condition
            or datetime.fromisoformat(release.get_lease(COLLECTOR_LEASE)["renewTime"]) > stale_time
        ),
        "the collector to renew its Lease past the staleness threshold",
    )
    assert member.get_ready_condition() == ready_condition
    member.deploy_workload("web", 3)
    member.deploy_workload("during-failure", 1)
    assert release.get_ready_pod_names() == old_pod_names
    decisions = release.get_decisions()

    release.roll_back()

    release.wait_for_image(IMAGE_TAG)
    assert release.get_ready_pod_names() == old_pod_names
    member.deploy_workload("after-rollback", 1)
    assert release.get_decisions(decisions.keys()) == decisions
    assert member.get_ready_condition() == ready_condition


@pytest.mark.usefixtures("all_components")
def test_old_pods_survive_consecutive_bad_upgrades(node, release):
    node.run_ctr("images", "tag", "--force", PAUSE_IMAGE, f"{IMAGE_REPOSITORY}:without-moorage")
    release.apply_samples()
    old_pod_names = release.get_ready_pod_names()

    upgrade_to_bad_image(release, "without-moorage", {"RunContainerError", "CrashLoopBackOff"})
    upgrade_to_bad_image(release, "missing", {"ErrImageNeverPull"})

    release.assert_scheduler_decides("during-failure")
    release.roll_back("1")
    release.wait_for_image(IMAGE_TAG)
    assert release.get_ready_pod_names() == old_pod_names
