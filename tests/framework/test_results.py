import datetime
import math

import pytest

from moorage.framework import Code, CycleState, Diagnosis, FitError, PluginToResult, Reason, Result

BROKEN = ValueError("broken")

MERGES = {
    "no answers": ({}, Result()),
    "None counts as success": ({"A": None, "B": Result.success()}, Result()),
    "reasons join in plugin order": (
        {"B": Result.unschedulable("b"), "A": Result.unschedulable("a1", "a2")},
        Result.unschedulable("b", "a1", "a2"),
    ),
    "unresolvable outranks unschedulable": (
        {"A": Result.unschedulable("a"), "B": Result.unresolvable("b")},
        Result.unresolvable("a", "b"),
    ),
    "an error outranks every refusal": (
        {"A": Result.from_exception(BROKEN), "B": Result.unresolvable("b")},
        Result(Code.ERROR, ("broken", "b"), BROKEN),
    ),
}


@pytest.mark.parametrize(("answers", "want"), MERGES.values(), ids=MERGES)
def test_merge(answers, want):
    assert PluginToResult(answers).merge() == want


def test_a_result_turns_into_an_exception_and_back():
    assert Result.from_exception(BROKEN).as_exception() is BROKEN
    assert Result.from_exception(TimeoutError()).message == "TimeoutError"
    assert str(Result.unschedulable("a", "b").as_exception()) == "a, b"
    assert Result.success().as_exception() is None


def test_reasons_become_a_tuple_of_text():
    assert Result(Code.UNSCHEDULABLE, "one reason").reasons == ("one reason",)
    assert Result(Code.UNSCHEDULABLE, ["a", "b"]).reasons == ("a", "b")
    assert Result.unschedulable(BROKEN).message == "broken"


@pytest.mark.parametrize("timeout", ["5", datetime.timedelta(seconds=5), math.nan, -1], ids=repr)
def test_a_timeout_must_be_seconds(timeout):
    with pytest.raises((TypeError, ValueError)):
        Result.wait(timeout=timeout)


FIT_ERRORS = {
    "no clusters": (0, {}, "0/0 clusters are available: no cluster exists."),
    "clusters are counted by reason": (
        3,
        {"a": Result.unschedulable("x"), "b": Result.unresolvable("x", "y"), "c": Result.unschedulable("z")},
        "0/3 clusters are available: 1 y, 1 z, 2 x.",
    ),
    "counts sort as text, as Karmada's do": (
        12,
        {str(n): Result.unschedulable("many" if n < 10 else "few") for n in range(12)},
        "0/12 clusters are available: 10 many, 2 few.",
    ),
}


@pytest.mark.parametrize(("total", "results", "want"), FIT_ERRORS.values(), ids=FIT_ERRORS)
def test_fit_error(total, results, want):
    error = FitError(total, Diagnosis(results))

    assert (str(error), error.reason) == (want, Reason.NO_CLUSTER_FIT)


def test_a_cloned_state_shares_nothing_unless_an_entry_says_so():
    class Shared:
        def clone(self):
            return self

    state = CycleState()
    state.update(nested={"list": [1]}, shared=Shared())

    twin = state.clone()
    twin["nested"]["list"].append(2)
    twin.notes["a"] = "b"
    twin.plan.fresh = True
    twin.retry_at(5)

    assert twin["shared"] is state["shared"]
    assert (state["nested"], state.notes, state.plan.fresh, state.wakeup.at) == ({"list": [1]}, {}, False, math.inf)
