"""What can happen in a soak, and the seeded order in which it does.

A *trouble* lasts for a `with` block, and gives a condition: that the fleet has coped with it. A *shock* is one act.
"""

import signal
import time
from contextlib import contextmanager, suppress
from dataclasses import replace

from tests.live.rig import condition
from tests.live.server import ApiError
from tests.live.soak.fleet import GPUS, JOBS, NODES, SERVICES, URGENT, shape_of
from tests.live.waiting import wait_for

_MOST_JOBS = 4


def open_for_business(run):
    run.note("start")
    run.calm_down()
    for shape in (*JOBS, *SERVICES):
        run.add(shape, shape.replicas)
    run.calm_down()


def play_round(run, *, is_wild):
    """Each trouble and each shock once. A wild round adds slow shocks, and its troubles may overlap or end early."""
    shocks = run.shuffled(SHOCKS + SLOW_SHOCKS if is_wild else SHOCKS)
    for number, trouble in enumerate(run.shuffled(TROUBLES)):
        finish_a_job(run)
        with trouble(run) as has_coped:
            for shock in shocks[number :: len(TROUBLES)]:
                _linger(run)
                shock(run)
            if is_wild and run.pick([True, False]):
                with run.pick(other for other in TROUBLES if other is not trouble)(run):
                    _linger(run, longest=8)
                    run.pick(shocks)(run)
            if not is_wild or run.pick([True, True, False]):
                run.wait_for(has_coped, f"the fleet to cope with {trouble.__name__}")
        run.calm_down()


@contextmanager
def drain(run):
    member = _a_busy_member(run)
    run.note(f"drain: {member}", upsets=True)
    run.rig.command("drain", member)
    yield lambda: _runs_without(run, lambda pod: pod.member == member)
    run.note(f"uncordon: {member}", upsets=True)
    run.rig.command("uncordon", member)


@contextmanager
def lost_node(run):
    """No Job is hit twice: Kubernetes would wait for minutes before it replaced the pods."""
    hit_jobs = {pod.workload for pod in run.history.pods if pod.lost} & {*_jobs(run)}
    spared = {pod.place for name in hit_jobs for pod in run.ready_pods(name)}
    name, node = place = run.pick(
        sorted(pod.place for pod in run.ready_pods() if pod.place not in spared and _is_up(run, pod.member))
    )
    run.note(f"lost node: {node} of {name}", upsets=True)
    run.lost_nodes.add(place)
    run.rig.members[name].remove_node(node)
    yield lambda: _runs_without(run, lambda pod: pod.place == place)
    run.wait_for(lambda: all(pod.place != place for pod in run.ready_pods()), "its pods to go")
    run.note(f"node back: {node} of {name}", upsets=True)
    run.lost_nodes.remove(place)
    run.rig.members[name].add_nodes(next(each for each in NODES[name] if each.name == node))


@contextmanager
def lost_member(run):
    """Its API server stops, and its pods run on."""
    member = _a_busy_member(run)
    run.note(f"lost member: {member}", upsets=True)
    run.rig.members[member].stop_api_server()
    yield lambda: _runs_without(run, lambda pod: pod.member == member)
    run.note(f"member back: {member}", upsets=True)
    run.rig.members[member].start_api_server()


@contextmanager
def blind_hub(run):
    """The collectors reach no member. The pipeline does, so it would carry out whatever the hub decided."""
    run.note("blind hub")
    for link in run.rig.links.values():
        link.down()
    yield lambda: all(_evicts(cluster) for cluster in run.rig.server.list("Cluster"))
    run.note("sight back", upsets=True)
    for link in run.rig.links.values():
        link.up()


@contextmanager
def preemption(run):
    batch = next(each for each in run.workloads.values() if each.name.startswith("batch"))
    if batch.replicas < GPUS:
        run.submit(replace(batch, replicas=GPUS), "scale")
    name = run.add(URGENT, run.pick(range(1, URGENT.replicas + 1)))
    yield lambda: len(run.ready_pods(name)) == run.workloads[name].replicas
    run.remove(name)


def scale(run):
    workload = run.pick(_services(run))
    sizes = (size for size in range(shape_of(workload.name).replicas + 1) if size != workload.replicas)
    run.submit(replace(workload, replicas=run.pick(sizes)), "scale")


def replace_a_service(run):
    shape = shape_of(name := run.pick(_services(run)).name)
    run.remove(name)
    run.add(shape, run.pick(range(1, shape.replicas + 1)))


def start_a_job(run):
    if len(jobs := _jobs(run)) >= _MOST_JOBS:
        run.remove(jobs[0])
    shape = run.pick(JOBS)
    run.add(shape, run.pick(range(1, shape.replicas + 1)))


def finish_a_job(run):
    """Only in a calm, and the hub gets to hear of it: nobody can spare a Job whose end has not been reported."""
    name, is_due = run.pick(name for name in _jobs(run) if run.ready_pods(name)), run.pick([True, False])
    if name and (is_due or not any(map(run.is_finished, _jobs(run)))):
        run.note(f"finish: {name}")
        run.rig.members[run.ready_pods(name)[0].member].complete_pods(name)

        def is_reported():
            items = run.rig.server.get("ResourceBinding", name)["status"]["aggregatedStatus"]
            return any(condition(item, "Complete") for item in items)

        run.wait_for(is_reported, f"the end of {name} to be reported")


def rebalance(run):
    run.note("rebalance", upsets=True)
    run.rig.command("rebalance", "--all")


def kill_the_scheduler(run):
    run.note("kill: the leading scheduler")
    run.rig.end_leader("scheduler", signal.SIGKILL)


def stop_the_collector(run):
    run.note("stop: the leading collector")
    run.rig.end_leader("collector", signal.SIGTERM)


def kill_the_collector(run):
    """Its Lease then lasts for 15 s, which no flag shortens."""
    run.note("kill: the leading collector")
    run.rig.end_leader("collector", signal.SIGKILL)


def restart_the_hub(run):
    run.note("restart: the hub's API server")
    run.rig.hub.stop_api_server()
    run.rig.hub.start_api_server()

    def serves():
        with suppress(ApiError):
            return run.rig.server.list("Cluster") and run.rig.server.list("ResourceBinding")

    wait_for(serves, "the hub to serve our kinds")


def restart_a_member(run):
    """On a slow machine this can last long enough to be a lost member."""
    name = run.pick(name for name in NODES if _is_up(run, name))
    run.note(f"restart: {name}'s API server", upsets=True)
    run.rig.members[name].stop_api_server()
    run.rig.members[name].start_api_server()


TROUBLES = [drain, lost_node, lost_member, blind_hub, preemption]
SHOCKS = [
    *(scale, scale, scale, replace_a_service, start_a_job, rebalance),
    *(kill_the_scheduler, stop_the_collector, restart_the_hub, restart_a_member),
]
SLOW_SHOCKS = [kill_the_collector]


def _linger(run, longest=1):
    """So that what comes next meets the fleet at some other point of its answer."""
    time.sleep(longest * run.pick(range(11)) / 10)


def _services(run):
    return [each for each in run.workloads.values() if shape_of(each.name) in SERVICES]


def _jobs(run):
    return [name for name in run.workloads if shape_of(name) in JOBS]


def _a_busy_member(run):
    return run.pick(sorted(pod.member for pod in run.ready_pods()))


def _is_up(run, member):
    return run.rig.members[member].api_server.poll() is None


def _runs_without(run, is_hit):
    for name, ask in run.history.asks().items():
        if not (ask.scarce or run.is_finished(name)):
            elsewhere = sum(not is_hit(pod) for pod in run.ready_pods(name))
            assert elsewhere >= ask.pods, f"{name} has {elsewhere} of {ask.pods} ready elsewhere"
    return True


def _evicts(cluster):
    return any(taint["effect"] == "NoExecute" for taint in cluster["spec"].get("taints", ()))
