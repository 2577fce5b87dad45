import socket

import pytest

from moorage.controller.config.loader import load_configuration
from moorage.controller.extenders.breaker import OPEN_SECONDS
from moorage.framework.cycle.causes import has_same_cause
from tests.controller.config.support import write
from tests.controller.extenders.service import HANG, HANG_UP, Raw
from tests.controller.extenders.support import EVERYWHERE, decide

FILTER, SCORE, BIND = {"filterVerb": "verb"}, {"prioritizeVerb": "verb", "weight": 1}, {"bindVerb": "verb"}
IMPATIENT = {"httpTimeout": "20ms"}

FAULTS = {
    "too slow": (FILTER | IMPATIENT, HANG, "did not answer within 0.02s"),
    "hangs up": (FILTER, HANG_UP, "could not be reached"),
    "an error status": (FILTER, Raw(b"out of order", 503), "answered HTTP 503: 'out of order'"),
    "a redirect": (FILTER, Raw(b"", 307, (("Location", "/ext/other"),)), "answered HTTP 307"),
    "not JSON": (FILTER, Raw(b"<html>"), "not JSON: '<html>'"),
    "cut short": (FILTER, Raw(b"{", 200, (("Content-Length", 99),)), "not whole HTTP"),
    "too long": (FILTER, Raw(b" " * 5 * 2**20), "over 4 MiB longer than the request"),
    "null": (FILTER, None, "must be an object, found null"),
    "an empty object": (FILTER, {}, "unclear which clusters pass"),
    "a reply about nodes": (FILTER, {"NodeNames": ["alder"]}, "unclear which clusters pass"),
    "only some refusals": (FILTER, {"failedClusters": {"alder": "no"}}, "unclear which clusters pass"),
    "clusters without items": (FILTER, {"clusters": {}}, "unclear which clusters pass"),
    "a string for a list": (FILTER, {"clusterNames": "alder"}, "clusterNames: must be a list"),
    "an unknown cluster": (FILTER, {"clusterNames": ["oak"]}, "'oak', which it was not asked about"),
    "its own error": (FILTER, {"clusterNames": [], "error": "no database"}, "reported an error: no database"),
    "a score above 10": (SCORE, [{"cluster": "alder", "score": 11}], "[0].score: must be at most 10, found 11"),
    "a fractional score": (SCORE, [{"cluster": "alder", "score": 0.5}], "must be a whole number"),
    "two scores for one": (SCORE, [{"cluster": "alder", "score": 1}] * 2, "scored a cluster twice"),
    "an object for scores": (SCORE, {"alder": 1}, "must be a list"),
    "a failed bind": (BIND, {"Error": "no quota"}, "reported an error: no quota"),
    "a slow bind": (BIND | IMPATIENT, HANG, "did not answer within 0.02s"),
}


@pytest.mark.parametrize(("extender", "reply", "want"), FAULTS.values(), ids=FAULTS.keys())
async def test_a_fault_never_costs_a_placement(service, scheduler, extender, reply, want):
    service.replies["verb"] = reply

    # Under the karmada preset, a fault taken for a refusal would empty the placement.
    for preset in ("default", "karmada"):
        decision = await decide(scheduler(preset, **extender), replicas=2, previous={"birch": 1})

        assert decision[:2] == ({"birch": 1}, "SchedulerError")
        assert want in decision.message


@pytest.mark.parametrize("extender", [FILTER, SCORE, BIND], ids=["filter", "prioritize", "bind"])
async def test_an_ignorable_extender_is_skipped_and_logged_once(service, scheduler, caplog, extender):
    service.replies["verb"] = Raw(b"nonsense")
    simulation = scheduler(ignorable=True, **extender)

    assert [(await decide(simulation, name))[:2] for name in "ab"] == [(EVERYWHERE, "Success")] * 2
    assert ["Extender0 is ignorable" in message for message in caplog.messages] == [True]


async def test_a_dead_extender_is_named_without_its_password(scheduler):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"

        decision = await decide(scheduler(urlPrefix=f"http://me:hunter2@{address}", **FILTER))

    assert f"{address}/verb could not be reached" in decision.message
    assert "hunter2" not in decision.message


async def test_bad_replies_fail_only_their_own_bindings(service, scheduler):
    def reply(request):
        return {"clusterNames": ["birch"]} if request["binding"]["metadata"]["name"] == "good" else Raw(b"", 500)

    service.replies["verb"] = reply
    simulation = scheduler(**FILTER)

    reasons = [(await decide(simulation, name)).reason for name in ("a", "b", "c", "d", "good")]

    assert reasons == ["SchedulerError"] * 4 + ["Success"]


async def test_after_three_timeouts_nobody_waits(service, scheduler):
    service.replies["verb"] = HANG
    simulation = scheduler(**FILTER | IMPATIENT)

    messages = [(await decide(simulation, name)).message for name in "abcde"]

    assert ["was not called" in message for message in messages] == [False] * 3 + [True] * 2
    assert "did not answer" in messages[0]
    assert has_same_cause(messages[0], messages[-1]), "a binding's status would be written at each turn of the breaker"


async def test_the_breaker_closes_once_the_extender_is_back(service, scheduler):
    service.replies["verb"] = HANG_UP
    simulation = scheduler(ignorable=True, **FILTER)
    for name in "abc":
        await decide(simulation, name)
    service.replies["verb"] = {"clusterNames": ["birch"]}

    simulation.clock.advance(OPEN_SECONDS - 1)
    assert (await decide(simulation, "early")).clusters == EVERYWHERE
    simulation.clock.advance(1)
    assert [(await decide(simulation, name)).clusters for name in "de"] == [{"birch": 1}] * 2


def test_a_decision_waits_as_long_as_its_extender_may_take(tmp_path):
    extender = FILTER | {"urlPrefix": "http://127.0.0.1:1", "httpTimeout": "10m"}

    assert load_configuration(write(tmp_path, {"extenders": [extender]})).settings.decision_timeout == 720


@pytest.mark.parametrize("ignorable", [False, True])
async def test_bindings_that_go_unanswered_cost_no_other_its_call(service, scheduler, ignorable):
    def reply(request):
        return HANG_UP if request["binding"]["metadata"]["name"].startswith("stuck") else {"clusterNames": ["birch"]}

    service.replies["verb"] = reply
    simulation = scheduler(ignorable=ignorable, **FILTER)
    for number in range(7):
        await decide(simulation, f"stuck-{number}")

    assert (await decide(simulation))[:2] == ({"birch": 1}, "Success")
    checks = [request for request in service.asked("verb") if request["dryRun"]]
    assert [request["binding"]["metadata"]["name"] for request in checks] == ["moorage-check"] * 2


async def test_no_bind_is_ever_made_up(service, scheduler):
    service.replies["verb"] = HANG_UP
    simulation = scheduler(**BIND)
    for name in "abcde":
        await decide(simulation, name)

    assert [request["binding"]["metadata"]["name"] for request in service.asked("verb")] == ["a", "b", "c"]


NONE_PASSES = {
    "null items": {"clusters": {"items": None}, "failedClusters": {"alder": "no"}},
    "null items, untagged": {"Clusters": {"metadata": {}, "Items": None}, "ClusterNames": None, "Error": ""},
    "null names": {"clusterNames": None, "failedClusters": dict.fromkeys(EVERYWHERE, "no")},
    "items left out": {"clusters": {"metadata": {}}, "failedClusters": dict.fromkeys(EVERYWHERE, "no")},
}


@pytest.mark.parametrize("reply", NONE_PASSES.values(), ids=NONE_PASSES.keys())
async def test_an_empty_list_as_go_writes_it_is_a_refusal(service, scheduler, reply):
    service.replies["verb"] = reply

    assert (await decide(scheduler(ignorable=True, **FILTER)))[:2] == ({}, "NoClusterFit")
