"""A backlog with room by node: moorage on the collector's summaries, and karmada-scheduler on its estimators."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks import backlog, members, workload
from benchmarks.figures import Figures
from benchmarks.rig import Rig, each
from moorage.controller.kube.client import connect
from moorage.controller.kube.resources import CLUSTER, NODE, POD, Json
from moorage.controller.local import ControlPlane, free_port

_MEMBERS, _NODES = 20, 200
_NAMESPACE = "default"
_ASK_ESTIMATORS = ("--enable-scheduler-estimator=true", f"--scheduler-estimator-service-namespace={_NAMESPACE}")
_WENT_WITHOUT = {"moorage": " WARNING ", "karmada": "Max cluster available replicas error"}


async def measure(rig: Rig, figures: Figures, *, bindings: int, runs: int, karmada: tuple[str, str] | None) -> None:
    """`karmada` has the paths of its scheduler and its estimator."""
    nodes = members.nodes(_NODES)
    pods = members.pods(nodes, 0)
    reported = members.figures(nodes, pods)
    await each(range(_MEMBERS), lambda number: rig.client.create(CLUSTER, members.cluster(number, reported)))
    waiting = [workload.binding(number, _MEMBERS) for number in range(bindings)]
    await backlog.decide(rig, waiting)  # The warm-up.
    if not karmada:
        for _ in range(runs):
            figures.add("standalone by node", (await backlog.decide(rig, waiting))[0])
        return
    scheduler, estimator = karmada
    # The members are alike, so one server can play them all.
    with ControlPlane(api_server_flags=["--disable-admission-plugins=TaintNodesByCondition,ServiceAccount"]) as member:
        async with connect(member.kubeconfig) as client:
            await each(nodes, lambda node: client.create(NODE, node))
            await each(pods, lambda pod: client.create(POD, pod))
        with _estimators(member, estimator) as ports:
            for name, port in ports.items():
                await rig.client.request("POST", f"/api/v1/namespaces/{_NAMESPACE}/services", body=_service(name, port))
            for _ in range(runs):
                await rig.use_crds(karmada=False)
                figures.add("standalone by node", (await backlog.decide(rig, waiting))[0])
                await rig.use_crds(karmada=True)
                ours, _ = await backlog.decide(rig, waiting, *_ASK_ESTIMATORS)
                theirs = await backlog.let_karmada_decide(rig, waiting, scheduler, *_ASK_ESTIMATORS)
                for name, complaint in _WENT_WITHOUT.items():
                    if complaint in (log := rig.plane.processes.log_file(name).read_text()):
                        raise RuntimeError(f"{name} decided without an estimator:\n{log[:4000]}")
                figures.add("karmada by node", ours)
                figures.add("karmada-scheduler by node", theirs)


@contextmanager
def _estimators(member: ControlPlane, program: str) -> Iterator[dict[str, int]]:
    """Each one's port, by cluster."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise SystemExit("Karmada's estimator listens on every address. Run this in a network namespace of its own.")
    ports = {workload.cluster_name(number): free_port() for number in range(_MEMBERS)}
    common = [f"--kubeconfig={member.kubeconfig}", "--metrics-bind-address=0", "--health-probe-bind-address=0"]
    processes = {
        name: member.processes.start(name, [program, *common, f"--cluster-name={name}", f"--server-port={port}"])
        for name, port in ports.items()
    }
    member.processes.wait_until(lambda: all(map(_listens, ports.values())), "the estimators", *processes.values())
    yield ports
    member.processes.check_running(*processes.values())


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _service(cluster: str, port: int) -> Json:
    spec = {"type": "ExternalName", "externalName": "127.0.0.1", "ports": [{"port": 10352, "targetPort": port}]}
    return {"metadata": {"name": f"karmada-scheduler-estimator-{cluster}"}, "spec": spec}
