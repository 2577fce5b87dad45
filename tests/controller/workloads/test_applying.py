from tests.controller.commands.simulate.support import cluster
from tests.controller.workloads.support import deployment
from tests.live.server import placement

APPLIED = {"client": "--server-side=false", "server": "--server-side=true"}


def test_without_replicas_the_first_apply_places_them_and_no_later_one_undoes_scaling(
    moorage, control_plane, server, run_controller
):
    def release(**changes):
        for name, how in APPLIED.items():
            bindings = moorage("bind", "--all", "--no-replicas", [deployment(name, **changes)]).out
            control_plane.kubectl("apply", how, "-f", "-", input=bindings)
        return [placement(server.decided(f"{name}-deployment")).get("a", 0) for name in APPLIED]

    server.apply(cluster("a", 50))
    run_controller()

    assert release(replicas=2) == [2, 2]
    for name, replicas in zip(APPLIED, (9, 0), strict=True):
        control_plane.kubectl("scale", f"rb/{name}-deployment", f"--replicas={replicas}")
    assert release(replicas=4, requests={"cpu": 2}) == [9, 0]
