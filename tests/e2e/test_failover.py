"""Losing the scheduler that holds the Lease."""

import pytest

from tests.e2e.harness.release import NAMESPACE, SCHEDULER_LEASE

pytestmark = pytest.mark.live


def delete_pod(node, pod_name):
    node.run_kubectl("delete", "pod", pod_name, f"--namespace={NAMESPACE}")


def kill_container(node, pod_name):
    [status] = node.client.get("Pod", pod_name, NAMESPACE)["status"]["containerStatuses"]
    node.run_ctr("tasks", "kill", "--signal=SIGKILL", status["containerID"].removeprefix("containerd://"))


@pytest.mark.parametrize("stop_leader", [delete_pod, kill_container])
def test_another_process_takes_over_and_no_binding_moves(node, release, stop_leader):
    release.install()
    release.apply_samples()
    decisions = release.get_decisions()
    leader = release.wait_for_leader(SCHEDULER_LEASE)
    old_holder = release.get_lease(SCHEDULER_LEASE)["holderIdentity"]

    stop_leader(node, leader)

    node.wait_until(
        lambda: release.get_lease(SCHEDULER_LEASE)["holderIdentity"] not in ("", old_holder), "a new Lease holder"
    )
    release.assert_scheduler_decides("after-failover")
    node.wait_until(lambda: len(release.get_ready_pod_names()) == 2, "two ready replicas")
    assert release.get_decisions(decisions.keys()) == decisions
    assert release.list_denied_requests() == []
