"""The simple and the fast form of a plugin give one result."""

import asyncio

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from moorage.framework import UNLIMITED, Result, Verdicts
from tests.framework.support import Rig, cluster, only, workload

UNGRADED = Result.unresolvable("cluster(s) had no grade")
TOO_LOW = Result.unschedulable("cluster(s) had too low a grade")


def grade(cluster):
    return int(cluster.labels.get("grade", -1))


class Both:
    name = "Grades"

    def normalize_score(self, state, binding, scores):
        scores.rescale()


class Simple(Both):
    def filter(self, state, binding, cluster):
        return UNGRADED if grade(cluster) < 0 else TOO_LOW if grade(cluster) < binding.priority else None

    def room(self, state, binding, cluster):
        return grade(cluster) if grade(cluster) % 2 else None

    async def score(self, state, binding, cluster):
        return 1000 * grade(cluster)


class Fast(Both):
    def filter_clusters(self, state, binding, fleet):
        grades = fleet.column(self.name, grade)
        return Verdicts.refusing((grades < 0, UNGRADED), (grades < binding.priority, TOO_LOW))

    def room_in_clusters(self, state, binding, fleet):
        grades = fleet.column(self.name, grade)
        return np.where(grades % 2, grades, UNLIMITED)

    def score_clusters(self, state, binding, candidates):
        return 1000 * candidates.fleet.column(self.name, grade)[candidates.rows]


NAMES = st.sampled_from("abcdef")
LABELS = st.fixed_dictionaries({}, optional={"grade": st.sampled_from("012345")})
FLEETS = st.lists(st.builds(cluster, NAMES, st.integers(0, 9), labels=LABELS), max_size=8)
RULES = st.lists(NAMES, max_size=4).map(lambda names: only(*names))
WORKLOADS = st.lists(st.builds(workload, NAMES, st.integers(1, 8), st.integers(0, 4), RULES), min_size=1, max_size=4)


async def stored_by(form, fleet, bindings, changed_fleet):
    rig = await Rig(form).run(*fleet, *bindings)
    await rig.run(*changed_fleet, seconds=300)
    assert rig.faults == []
    return dict(rig.bindings)


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(FLEETS, WORKLOADS, FLEETS)
def test_both_forms_store_the_same_status(fleet, bindings, changed_fleet):
    simple, fast = (asyncio.run(stored_by(form, fleet, bindings, changed_fleet)) for form in (Simple, Fast))

    assert simple == fast
