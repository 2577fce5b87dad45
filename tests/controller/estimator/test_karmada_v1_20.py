"""SelectVictims, and the question about a set's growth. The field numbers are Karmada's, not taken from our .proto."""

import pytest
from grpclib import GRPCError, Status

from tests.controller.estimator.server import SETS, VICTIMS, fields, quantities
from tests.plugins.karmada.support import member
from tests.plugins.karmada.test_components import RESCHEDULE, build_placed_job, build_reported_member
from tests.plugins.preemption.test_karmada_preemption import build_preemptor, build_running, list_victims

STOCK_GATES = ["--feature-gates=AllAlpha=true,AllBeta=true"]


def encode_victims(*names, feasible=True):
    victims = (b"\x0a%c%s\x12\x07default" % (len(name), name.encode()) for name in names)
    return b"\x08\x01" * feasible + b"".join(b"\x12%c%s" % (len(victim), victim) for victim in victims)


def answer_victims_with(reply):
    return lambda call: reply if call.method == VICTIMS else 0


async def test_the_question_about_victims(scheduler, estimator):
    selector = {"matchLabels": {"app": "x"}, "matchExpressions": [{"key": "k", "operator": "In", "values": ["v"]}]}
    estimator.answers["a"] = answer_victims_with(encode_victims("low"))
    running = build_running("low", 1, podSelector=selector), build_running("mid", 2)

    simulation = await scheduler("karmada", member("a"), *running, build_preemptor(), flags=STOCK_GATES)

    assert list_victims(simulation) == ["low"]
    (call,) = [call for call in estimator.calls if call.method == VICTIMS]
    (component,) = map(fields, call.fields[2])
    assert (component[1], component[3], call.fields[3]) == ([b"default"], [2], [b"default"])
    assert quantities(fields(component[2][0])[4]) == {"cpu": "1"}
    first, second = map(fields, call.fields[4])
    assert (first[1], second[1], second[2]) == ([b"mid"], [b"low"], [b"default"])
    sent_selector = fields(second[3][0])
    assert fields(sent_selector[1][0]) == {1: [b"app"], 2: [b"x"]}
    assert fields(sent_selector[2][0]) == {1: [b"k"], 2: [b"In"], 3: [b"v"]}


USELESS_REPLIES = {
    "infeasible": encode_victims("low", feasible=False),
    "no victim is needed": encode_victims(),
    "a victim that was no candidate": encode_victims("low", "peer"),
    "an estimator before v1.20": GRPCError(Status.UNIMPLEMENTED),
    "not protobuf": b"\xff\xff",
}


@pytest.mark.parametrize("reply", USELESS_REPLIES.values(), ids=USELESS_REPLIES)
async def test_nobody_is_evicted_on_a_useless_reply(scheduler, estimator, reply):
    estimator.answers["a"] = answer_victims_with(reply)
    running = build_running("low", 1), build_running("peer", 100)

    simulation = await scheduler("karmada", member("a"), *running, build_preemptor(), flags=STOCK_GATES)

    assert VICTIMS in {call.method for call in estimator.calls}
    assert (list_victims(simulation), simulation.condition("default/high")["reason"]) == ([], "Unschedulable")


async def test_a_claim_is_deducted_from_an_estimators_answer(scheduler, estimator):
    estimator.answers["a"] = lambda call: encode_victims("low") if call.method == VICTIMS else 1
    other = build_preemptor(1, name="other", schedulePriority={"priority": 50})

    simulation = await scheduler(
        "karmada", member("a"), build_running("low"), build_preemptor(), other, flags=STOCK_GATES
    )

    assert (list_victims(simulation), simulation.placement("default/other")) == (["low"], {})


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        (build_placed_job(10), {"a": [(b"worker", 2)], "b": [(b"master", 1), (b"worker", 10)]}),
        (build_placed_job(8, **RESCHEDULE), {"b": [(b"master", 1), (b"worker", 8)]}),
    ],
    ids=["growth", "no growth"],
)
async def test_a_sets_own_cluster_is_asked_only_about_its_growth(scheduler, estimator, job, expected):
    estimator.answers = {"a": 1, "b": 1}
    clusters = build_reported_member("a", 50), build_reported_member("b", 50)

    simulation = await scheduler("karmada", *clusters, job, flags=STOCK_GATES)

    asked = {
        c.cluster: [(p[1][0], p[3][0]) for p in map(fields, c.fields[2])] for c in estimator.calls if c.method == SETS
    }
    assert (asked, simulation.placement()) == (expected, {"a": 0})
