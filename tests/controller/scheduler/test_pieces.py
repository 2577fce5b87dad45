"""The parts of the store that need no server."""

from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moorage.controller.kube.patches import difference
from moorage.controller.modes.karmada import read_from_spec
from moorage.controller.scheduler.quota import QuotaBackoff
from moorage.framework import Reason, WriteRefused
from moorage.framework.engine.store import Update
from moorage.framework.offline.simulation import apply_patch
from moorage.framework.testing import a_binding, binding_object

KEYS = st.sampled_from("abc")
VALUES = st.recursive(
    st.integers(0, 2) | st.lists(KEYS, max_size=2), lambda inner: st.dictionaries(KEYS, inner), max_leaves=6
)
OBJECTS = st.dictionaries(KEYS, VALUES)


@given(OBJECTS, OBJECTS, st.booleans())
@settings(derandomize=True, deadline=None)
def test_a_difference_turns_the_old_into_the_new(old, new, whole):
    assert apply_patch(old, difference(old, new, whole=whole)) == new
    assert difference(new, new) == {}


def test_in_a_full_namespace_each_binding_gets_one_try_a_round_and_rounds_grow():
    now, asked = 0.0, []
    quota = QuotaBackoff(lambda: now)

    def write(name, namespace="full"):
        binding = replace(a_binding(name, namespace=namespace), uid=name)
        with suppress(WriteRefused), quota.guard(Update(binding, binding.record, None)):
            asked.append((now, name))
            raise WriteRefused("over quota", Reason.QUOTA_EXCEEDED)

    for tick in range(16):
        now = tick / 2
        write("large")
        write("small")
    write("elsewhere", "other")

    assert asked == [(time, name) for time in (0, 1, 3, 7) for name in ("large", "small")] + [(7.5, "elsewhere")]


KEPT = '{"outcome": {"uid": "%s", "generation": %s, "reason": "Success", "term": "backup", "time": %s}}'
OUTCOMES = {
    "one that the status has not reached counts": (KEPT % ("u", 3, 1), "backup"),
    "one that the status has reached does not": (KEPT % ("u", 2, 1), "main"),
    "nor one from the future": (KEPT % ("u", 4, 1), "main"),
    "nor one copied from another object": (KEPT % ("other", 3, 1), "main"),
    "nor one with an absurd time": (KEPT % ("u", 3, 1e300), "main"),
    "nor one of the wrong shape": ('{"outcome": []}', "main"),
    "nor one that is no JSON": ("outcome", "main"),
}


@pytest.mark.parametrize(("state", "term"), OUTCOMES.values(), ids=OUTCOMES.keys())
def test_a_kept_outcome(state, term):
    status = {"schedulerObservedGeneration": 2, "schedulerObservingAffinityName": "main"}
    obj = binding_object(annotations={"moorage.dev/state": state}, status=status)
    obj["metadata"] |= {"uid": "u", "generation": 3}

    assert read_from_spec(obj).record.term == term
