"""Room on clusters that tell little of their nodes."""

import pytest

from tests.repo import ROOT

FLEETS = ROOT / "tests/data/room/fleets"
PLACED = {
    "models-gpu-and-plain-nodes": {"api": {"alder": 20}},
    "models-lopsided-nodes": {"encoder": {"alder": 4}},
    "models-miss-nodes": {"worker": {"alder": 12}},
    "models-small-nodes": {"web": {"alder": 4}},
    "node-size-unknown": {"solver": {"birch": 1}},
}


@pytest.mark.parametrize(("name", "expected"), PLACED.items(), ids=PLACED)
def test_what_is_placed(simulate, name, expected):
    assert simulate("-f", FLEETS / f"{name}.yaml", "-o", "json").placements == expected


def test_a_selector_that_went_unread_is_noted(simulate):
    agent = simulate("-f", FLEETS / "node-selector-ignored.yaml", "-o", "json").items["agent"]

    assert "nodeClaim could not be checked" in agent["status"]["decision"]["notes"][0]
