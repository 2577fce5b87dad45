"""What the commands make of workload reports."""

import json

import pytest

from moorage.controller.cli import main
from moorage.controller.commands.daytwo import listing
from moorage.controller.snapshot.comparison import State
from moorage.framework.testing import placement_of
from tests.controller.commands.daytwo.support import flat
from tests.plugins.running.support import JOB, cluster, counted, ended, settled, web
from tests.repo import ROOT

FLEETS = {
    "pending-counted-as-room": {"web": {"alder": 2, "birch": 4}},
    "pending-stay-put": {"web": {"alder": 2, "birch": 3}},
    "descheduled-go-back": {"web": {"alder": 2, "birch": 4}},
    "finished-job-fails-over": {"invoices": {"alder": 3}},
    "finished-job-holds-quota": {"monday": {"alder": 4}, "tuesday": {"alder": 4}},
    "finished-job-preempted": {"backfill": {"alder": 4}, "urgent": {"alder": 4}},
}


@pytest.fixture
def run(monkeypatch, capsys):
    def run(name, *words):
        mode = ("--mode=karmada", "--preset=default") if name.startswith("descheduled") else ()
        file = str(ROOT / f"tests/data/running/{name}.yaml")
        monkeypatch.setattr("sys.argv", ["moorage", *words, "-f", file, "--now=2026-03-02T12:00:00Z", *mode])
        with pytest.raises(SystemExit):
            main()
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(("name", "expected"), FLEETS.items(), ids=FLEETS)
def test_what_is_decided(run, name, expected):
    items = json.loads(run(name, "simulate", "-o", "json"))["items"]

    assert {item["metadata"]["name"]: placement_of(item) for item in items} == expected


TOLD = [
    ("pending-stay-put", ["simulate"], "READY CLUSTERS WAS default/web Success 2/5 alder=2,birch=3 alder=5"),
    ("pending-stay-put", ["simulate"], "Not running default/web: NotReady: 2/5 ready; alder: 2 of 5 ready"),
    (
        "pending-stay-put",
        ["explain", "web"],
        "Running no (NotReady): 2/5 ready; alder: 2 of 5 ready, and the cluster is",
    ),
    ("pending-stay-put", ["explain", "web"], "Stuck on alder: 3 of 5, and 3 can go elsewhere."),
    ("finished-job-fails-over", ["explain", "invoices"], "It has finished on alder"),
    ("finished-job-holds-quota", ["simulate", "--without-cluster=alder"], "1 would no longer fit"),
]


@pytest.mark.parametrize(("name", "words", "text"), TOLD)
def test_what_is_told(run, name, words, text):
    assert text in flat(run(name, *words))


async def test_get_shows_what_is_ready():
    bindings = [
        web({"alder": 4}, counted("alder", 3, others=1)),
        web({"alder": 2}, ended("alder"), name="job", resource=JOB),
    ]
    world = await settled(cluster("alder"), *bindings)

    assert flat(" ".join(listing.bindings_on(State.of(world), "alder")[1])) == (
        "BINDING WORKLOAD REPLICAS READY CPU MEMORY STATUS "
        "default/job Job 2/2 Completed - - Success,Finished "
        "default/web Deployment 4/4 3/4 4 - Success"
    )
