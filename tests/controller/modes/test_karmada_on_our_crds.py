from tests.controller.scheduler.support import a_cluster, divided


def test_kubectl_can_wait(control_plane, server, run_controller):
    """Karmada's condition names no generation, so kubectl would go by the default of `status.observedGeneration`."""
    server.apply(a_cluster("alder"), divided(labels={"propagationpolicy.karmada.io/permanent-id": "1"}))
    run_controller("--mode=karmada", "--preset=default")

    control_plane.kubectl("wait", "rb/web", "--for=condition=Scheduled", "--timeout=60s")
    assert "observedGeneration" not in server.get("ResourceBinding", "web")["status"]
