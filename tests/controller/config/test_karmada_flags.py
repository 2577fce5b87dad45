"""--plugins, --feature-gates and --enable-empty-workload-propagation."""

import pytest

from moorage.controller.config.karmada_flags import describe_unknown_gates
from moorage.controller.errors import UserError
from moorage.plugins.presets import PRESETS
from tests.plugins.karmada.support import (
    AGGREGATED,
    DYNAMIC,
    OVERCOMMIT,
    decide,
    flagged,
    member,
    outcomes,
    short,
    workload,
)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("gates", ["", "AllAlpha=false,AllBeta=true", "Failover=true, WorkloadAffinity=F,"])
def test_defaults_and_other_components_gates_change_nothing(preset, gates):
    assert flagged(PRESETS[preset], gates=gates) == PRESETS[preset]


MISTAKES = {
    "a bad value of an unknown gate": ({"gates": "Future=maybe"}, "found 'Future=maybe'"),
    "no value": ({"gates": "Failover"}, "found 'Failover'. Write Failover=true or Failover=false"),
    "a bad value": ({"gates": "AllAlpha=yes"}, "found 'AllAlpha=yes'"),
    "an unknown plugin": ({"plugins": "*,-TaintTolerations"}, r"--plugins: .* Did you mean 'TaintToleration'\?"),
}


@pytest.mark.parametrize(("flags", "message"), MISTAKES.values(), ids=MISTAKES.keys())
def test_mistakes(flags, message):
    with pytest.raises(UserError, match=message):
        flagged(**flags)


@pytest.mark.parametrize("preset", PRESETS)
def test_an_unknown_gate_is_a_warning_and_changes_nothing(preset):
    gates = "Failovr=true,AllBeta=true,PriorityBasedPreemptiveScheduling=false"

    assert flagged(PRESETS[preset], gates=gates) == PRESETS[preset]
    assert describe_unknown_gates(gates) == [
        "--feature-gates: Failovr is ignored, as Karmada v1.20 has no such gate. Did you mean 'Failover'?"
    ]


PLUGINS = {
    "*": ["plain"],
    "*,-TaintToleration": ["plain", "tainted"],
    "-ClusterAffinity,*": ["excluded", "plain"],
    "*,-ClusterAffinity,ClusterAffinity": ["plain"],
    "TaintToleration,WorkloadAffinity": ["excluded", "plain"],
    "-TaintToleration": ["excluded", "plain", "tainted"],
}


@pytest.mark.parametrize(("plugins", "want"), PLUGINS.items(), ids=PLUGINS.keys())
def test_plugins(plugins, want):
    fleet = [member("excluded"), member("plain"), member("tainted", taints=[{"key": "k", "effect": "NoSchedule"}])]
    binding = workload(1, {"clusterAffinity": {"exclude": ["excluded"]}})

    assert list(decide(fleet, binding, flagged(plugins=plugins))) == want


@pytest.mark.parametrize("preset", PRESETS)
def test_empty_workload_propagation(preset):
    profile = flagged(PRESETS[preset], empty=True)

    assert decide([member("a", 1), member("b")], workload(2, AGGREGATED), profile) == {"a": 0, "b": 2}


MODELS = {
    "": 2,
    "CustomizedClusterResourceModeling=false": 10,
    "AllBeta=false": 10,
    "CustomizedClusterResourceModeling=true,AllBeta=false": 2,
}


@pytest.mark.parametrize(("gates", "room"), MODELS.items(), ids=MODELS.keys())
def test_resource_models(gates, room):
    assert decide([member("a", 10, nodes={1: 2})], workload(11, DYNAMIC), flagged(gates=gates)) == short(room)


ON = {"gates": "WorkloadAffinity=true"}
GROUPS = {
    "off by default": ({}, "ab", "ab"),
    "on": (ON, "a", "b"),
    "by AllAlpha": ({"gates": "AllAlpha=true"}, "a", "b"),
    "without one half": (ON | {"plugins": "*,-WorkloadAntiAffinity"}, "a", "ab"),
    "without the other": (ON | {"plugins": "*,-WorkloadAffinity"}, "ab", "b"),
    "without both": (ON | {"plugins": "ClusterAffinity"}, "ab", "ab"),
}


@pytest.mark.parametrize(("flags", "friend", "rival"), GROUPS.values(), ids=GROUPS.keys())
def test_workload_affinity(flags, friend, rival):
    together, apart = {"affinityGroup": "app=x"}, {"antiAffinityGroup": "app=y"}

    found = outcomes(
        member("a"),
        member("b"),
        workload(1, {"clusterAffinity": {"clusterNames": ["a"]}}, "db", workloadAffinityGroups=together | apart),
        workload(1, {}, "friend", workloadAffinityGroups=together),
        workload(1, {}, "rival", workloadAffinityGroups=apart),
        profile=flagged(**flags),
    )

    assert ("".join(found["friend"]), "".join(found["rival"])) == (friend, rival)


PRIORITIES = {
    "": "urgent",
    "AllBeta=true": "urgent",
    "AllAlpha=false": "urgent",
    "PriorityBasedScheduling=false": "early",
    "AllAlpha=true,AllBeta=false": "early",
    "AllBeta=false,PriorityBasedScheduling=true": "urgent",
}


def test_no_gate_turns_off_priorities_in_the_default_preset():
    assert flagged(PRESETS["default"], gates="PriorityBasedScheduling=false") == PRESETS["default"]


@pytest.mark.parametrize(("gates", "winner"), PRIORITIES.items(), ids=PRIORITIES.keys())
def test_priority(gates, winner):
    early, urgent = workload(10, DYNAMIC, "early"), workload(10, DYNAMIC, "urgent", schedulePriority={"priority": 9})

    found = outcomes(member("a"), early, urgent, profile=flagged(OVERCOMMIT, gates=gates))

    assert [name for name in ("early", "urgent") if found[name] == {"a": 10}] == [winner]
