import pytest

from tests.controller.nodes.support import deleted, labelled, nodes_in, refused, status_of, tainted, with_spec
from tests.live.members import a_container, a_node, a_pod

FULL = {"cpu": "4", "memory": "16Gi", "pods": "110"}
NONE = {"cpu": "0", "memory": "0", "pods": "0"}
POD = {"cpu": "1", "pods": "1"}
ON_N = a_pod("p", "n", cpu="1")
WAITING = a_pod("p", cpu="1")
GATED = with_spec(WAITING, schedulingGates=[{"name": "quota"}])
TOLERANT = with_spec(WAITING, tolerations=[{"operator": "Exists"}])
TOTALS = {
    "no nodes is no room, not unknown room": ([], [WAITING], (NONE, {}, {})),
    "a pod on a ready node": ([a_node("n")], [ON_N], (FULL, POD, {})),
    "a cordoned node is left out with its pods": ([a_node("m"), a_node("n", cordoned=True)], [ON_N], (FULL, {}, {})),
    "so is an unready one": ([a_node("n", ready=False, gpu="8")], [ON_N], (NONE | {"gpu": "0"}, {}, {})),
    "so is one being deleted": ([deleted(a_node("n"))], [ON_N], (NONE, {}, {})),
    "so is a tainted one": ([tainted(a_node("n"))], [ON_N, TOLERANT], (NONE, {}, {})),
    "unless its taint is a preference": ([tainted(a_node("n"), effect="PreferNoSchedule")], [], (FULL, {}, {})),
    "a terminating pod holds its room": ([a_node("n")], [deleted(ON_N)], (FULL, POD, {})),
    "a pod without a node is allocating": ([a_node("n")], [WAITING], (FULL, {}, POD)),
    "unless it is being deleted, gated or too large": (
        [a_node("n")],
        [deleted(WAITING), GATED, a_pod("p", cpu="500"), a_pod("p", memory="8E")],
        (FULL, {}, {}),
    ),
    "an absurd sum stays readable": (
        [a_node("n", gpu="1")],
        [a_pod("p", "n", gpu="4E")] * 3,
        (FULL | {"gpu": "1"}, {"gpu": str(2**62), "pods": "3"}, {}),
    ),
}


@pytest.mark.parametrize(("nodes", "pods", "want"), TOTALS.values(), ids=TOTALS.keys())
def test_resource_summary(nodes, pods, want):
    status = status_of(nodes, pods)
    summary = status["resourceSummary"]

    assert (summary["allocatable"], summary["allocated"], summary["allocating"]) == want
    assert nodes_in(status) is not None


def needing(key, operator, *values, on="matchExpressions"):
    terms = [{on: [{"key": key, "operator": operator, "values": values}]}]
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
    return with_spec(WAITING, affinity={"nodeAffinity": required})


def nominated(node, cpu):
    return refused(a_pod("p", status={"nominatedNodeName": node}, cpu=cpu))


NODES = [labelled(a_node("a", cpu="8"), age="3"), labelled(a_node("b"), disk="ssd"), tainted(a_node("c", cpu="16"))]
ON_B = {"nodeSelector": {"disk": "ssd"}}
REQUIRED = {"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "zone"}]}
OTHER_RULES = {
    "affinity": {"affinity": {"podAffinity": REQUIRED}},
    "anti-affinity": {"affinity": {"podAntiAffinity": REQUIRED}},
    "a hard spread": {"topologySpreadConstraints": [{"whenUnsatisfiable": "DoNotSchedule"}]},
    "a volume claim": {"volumes": [{"persistentVolumeClaim": {}}]},
    "an inline disk": {"volumes": [{"iscsi": {}}]},
    "a scheduling group": {"schedulingGroup": {"podGroupName": "workers"}},
    "a workload reference": {"workloadRef": {"name": "training", "podGroup": "workers"}},
    "another scheduler": {"schedulerName": "volcano"},
    "a user namespace on the host network": {"hostNetwork": True, "hostUsers": False},
    "a rule that restarts all containers": {
        "initContainers": [{"name": "init", "restartPolicyRules": [{"action": "RestartAllContainers"}]}]
    },
    "bind mount options": {"initContainers": [{"name": "init", "volumeMounts": [{"bindMountOptions": ["noexec"]}]}]},
    "a device claim": {"resourceClaims": [{"name": "gpu"}]},
    "a host port": {"containers": [a_container(cpu="1") | {"ports": [{"hostPort": 80}]}]},
}
SOFT_SPREAD = {"topologySpreadConstraints": [{"whenUnsatisfiable": "ScheduleAnyway"}]}
FREE_CPU = {
    "the emptiest node": ([WAITING], [7, 4, 16]),
    "by the share that is left": ([a_pod("p", "a", cpu="2"), WAITING], [6, 3, 16]),
    "each pod sees those before it": ([WAITING] * 6, [4, 2, 16]),
    "only as many as fit": ([a_pod("p", cpu="3")] * 9, [2, 1, 16]),
    "a selector": ([with_spec(WAITING, **ON_B)], [8, 3, 16]),
    "a selector that no node matches": ([with_spec(WAITING, nodeSelector={"disk": "hdd"})], [8, 4, 16]),
    "NotIn": ([needing("age", "NotIn", "3")], [8, 3, 16]),
    "Exists": ([needing("disk", "Exists")], [8, 3, 16]),
    "Gt": ([needing("age", "Gt", "2")] * 9, [0, 4, 16]),
    "a name": ([needing("metadata.name", "In", "b", on="matchFields")], [8, 3, 16]),
    "a malformed term": ([needing("disk", "Like", "ssd")], [8, 4, 16]),
    "a toleration": ([TOLERANT], [8, 4, 15]),
    "a device that no node has": ([a_pod("p", cpu="1", gpu="1")], [8, 4, 16]),
    "higher priority first": (
        [with_spec(a_pod("p", cpu="2"), **ON_B), with_spec(a_pod("p", cpu="3"), priority=1, **ON_B)],
        [8, 1, 16],
    ),
    "a nominated node, though its victims are still there": (
        [deleted(a_pod("p", "b", cpu="3")), nominated("b", "2")],
        [8, 0, 16],
    ),
    "before any other pod": ([nominated("b", "2"), with_spec(a_pod("p", cpu="3"), priority=1, **ON_B)], [8, 2, 16]),
    "unless it is barred or gone": ([nominated("c", "1"), nominated("d", "1")], [6, 4, 16]),
    "a refused pod that fits by now": ([refused(with_spec(WAITING, **SOFT_SPREAD))], [7, 4, 16]),
    "a refused pod whose fields constrain nothing": (
        [refused(with_spec(WAITING, schedulerName="default-scheduler", hostNetwork=True, volumes=[{"emptyDir": {}}]))],
        [7, 4, 16],
    ),
    "other rules, not refused yet": ([with_spec(WAITING, **OTHER_RULES["affinity"])], [7, 4, 16]),
    **{
        f"refused, with {name}": ([refused(with_spec(WAITING, **rule))], [8, 4, 16])
        for name, rule in OTHER_RULES.items()
    },
    "an overfull node takes nothing from the others": ([a_pod("p", "b", cpu="9")], [8, 0, 16]),
    "nor does a pod on a node that is gone": ([a_pod("p", "d", cpu="1")], [8, 4, 16]),
}


def test_pending_pods_with_gt_and_lt_tolerations_take_room_on_the_matching_nodes():
    nodes = [
        with_spec(a_node(name), taints=[{"key": "sla", "value": value, "effect": "NoSchedule"}])
        for name, value in (("a", "850"), ("b", "900"), ("c", "950"))
    ]
    pods = [
        with_spec(a_pod("p", cpu=cpu), tolerations=[{"key": "sla", "operator": operator, "value": "900"}])
        for operator, cpu in (("Lt", "1"), ("Gt", "2"))
    ]

    groups = status_of(nodes, pods)["nodeRoom"]["groups"]

    free_cpu = {node["name"]: node["free"][0] for group in groups for node in group["nodes"]}
    assert free_cpu == {"a": 3000, "b": 4000, "c": 2000}


@pytest.mark.parametrize(("pods", "want"), FREE_CPU.values(), ids=FREE_CPU.keys())
def test_where_pods_take_room(pods, want):
    status = status_of(NODES, pods)
    nodes, room = nodes_in(status), status["nodeRoom"]

    assert dict(zip(nodes.layout.names(), nodes.free[0] / 1000, strict=True)) == dict(zip("abc", want, strict=True))
    assert (room["allocatable"][0], room["used"][0]) == (28_000, 28_000 - 1000 * sum(want))
