"""Each rule, on made-up histories that keep it and that break it."""

import pytest

from tests.live.soak.history import Ask, Calm, Happening, History, Pod
from tests.live.soak.judge import verdict


def asked(at, pods, name="web", **traits):
    return Happening(at, "ask", Ask(name, pods, **traits))


def trouble(at):
    return Happening(at, "trouble", upsets=True)


def web(member, made, **times):
    return Pod("web", member, made, **{"ready": made + 1} | times)


def calm(at, scheduled=("web",), **shares):
    return Calm(at, {"web": shares}, set(scheduled))


def complaints(happenings, pods, calms=()):
    return [complaint for _, complaint in verdict(History(pods, happenings, [*calms]))]


def cases(table):
    return pytest.mark.parametrize(("history", "want"), [(c[:-1], c[-1]) for c in table.values()], ids=table.keys())


@cases(
    {
        "all run": ([asked(0, 2)], [web("a", 1), web("b", 1)], [calm(5, a=1, b=1)], []),
        "one never starts": (
            [asked(0, 2)],
            [web("a", 1), Pod("web", "a", 1)],
            [calm(5, a=2)],
            ["web is placed on {'a': 2}, but runs on {'a': 1} and has 1 waiting"],
        ),
        "an old copy is left over": (
            [asked(0, 1)],
            [web("a", 1), web("b", 2)],
            [calm(5, b=1)],
            ["web is placed on {'b': 1}, but runs on {'a': 1, 'b': 1} and has 0 waiting"],
        ),
        "too few are placed": ([asked(0, 2, scarce=True)], [web("a", 1)], [calm(5, a=1)], ["web runs 1 of 2"]),
        "scarce work says that it is short": ([asked(0, 2, scarce=True)], [web("a", 1)], [calm(5, (), a=1)], []),
        "scarce work waits beside free room": ([asked(0, 2, scarce=True)], [], [calm(5, ())], ["web runs 0 of 2"]),
        "other work has no such excuse": ([asked(0, 2)], [], [calm(5, ())], ["web runs 0 of 2"]),
        "a finished Job is deleted": ([asked(0, 1), asked(4, 0)], [web("a", 1, succeeded=3)], [calm(5)], []),
        "a finished pod has run": ([asked(0, 1, is_job=True)], [web("a", 1, succeeded=3)], [calm(5, a=1)], []),
    }
)
def test_once_calm_every_scheduled_replica_runs(history, want):
    assert complaints(*history) == want


DIP = "web dips to 0 of 1, as a pod is stopped on a"
EARLY_STOP = [web("a", 1, stopped=7), web("b", 7)]


@cases(
    {
        "the new pod is ready first": ([asked(0, 1), trouble(6)], [web("a", 1, stopped=9), web("b", 7)], []),
        "the old pod stops first": ([asked(0, 1), trouble(6)], EARLY_STOP, [DIP]),
        "a scale-down": ([asked(0, 1), asked(6, 0)], [web("a", 1, stopped=7)], []),
        "a later scale-down excuses nothing": ([asked(0, 1), trouble(6), asked(9, 0)], EARLY_STOP, [DIP]),
        "a lost node": ([asked(0, 1), trouble(6)], [web("a", 1, stopped=7, lost=True), web("b", 7)], []),
        "a node that is lost later": (
            [asked(0, 1), trouble(6), trouble(10)],
            [web("a", 1, stopped=7), web("b", 7, stopped=11, lost=True)],
            [DIP],
        ),
        "a lost pod that was replaced long before": (
            [asked(0, 1), trouble(6)],
            [web("a", 1, stopped=7, lost=True), web("a", 7, stopped=20)],
            [DIP],
        ),
        "a Job": ([asked(0, 1, is_job=True), trouble(6)], EARLY_STOP, []),
        "a victim": ([asked(0, 1, scarce=True), asked(6, 1, "urgent", scarce=True, preempts=True)], EARLY_STOP, []),
        "scarce work with no preemptor": ([asked(0, 1, scarce=True), trouble(6)], EARLY_STOP, [DIP]),
        "a bystander": ([asked(0, 1), trouble(6), asked(6, 1, "urgent", preempts=True)], EARLY_STOP, [DIP]),
    }
)
def test_no_voluntary_move_dips(history, want):
    assert complaints(*history, [calm(5, a=1)]) == want


def test_a_lost_node_excuses_only_its_own_pods():
    pods = [web("a", 1, stopped=7, lost=True), web("a", 1, stopped=8)]

    assert complaints([asked(0, 2), trouble(6)], pods, [calm(5, a=2)]) == [DIP]


@cases(
    {
        "it moves before it finishes": ([web("a", 1, stopped=3), web("b", 3, succeeded=5)], []),
        "it moves afterwards": (
            [web("a", 1, succeeded=3, stopped=4), web("b", 4)],
            ["web has finished, and runs again on b"],
        ),
        "it starts over in place": ([web("a", 1, succeeded=3), web("a", 4)], ["web has finished, and runs again on a"]),
    }
)
def test_no_finished_job_runs_again(history, want):
    assert complaints([asked(0, 1, is_job=True), trouble(2)], *history) == want


THERE_AND_BACK = [web("a", 1, stopped=9), web("b", 7, stopped=13), web("a", 11)]
BOUNCE = "web bounces on a: 2 turns for 1 reasons"


@cases(
    {
        "there and back for two reasons": ([trouble(6), trouble(10)], THERE_AND_BACK, []),
        "there and back for one": ([trouble(6)], THERE_AND_BACK, [BOUNCE]),
        "the second reason comes too late": ([trouble(6), trouble(12)], THERE_AND_BACK, [BOUNCE]),
        "a kill is no reason": ([trouble(6), Happening(10, "kill")], THERE_AND_BACK, [BOUNCE]),
        "nor is another's edit": ([trouble(6), asked(10, 1, "other")], THERE_AND_BACK, [BOUNCE]),
        "nor one from before the calm": ([trouble(4), trouble(6)], THERE_AND_BACK, [BOUNCE]),
        "a move for no reason": (
            [],
            [web("a", 1, stopped=9), web("b", 7)],
            ["web bounces on a: 1 turns for 0 reasons"],
        ),
        "a stuck pod goes on": (
            [trouble(6)],
            [web("a", 1, stopped=12), Pod("web", "b", 7, stopped=9), web("c", 9)],
            [],
        ),
    }
)
def test_nothing_bounces(history, want):
    happenings, pods = history

    assert complaints([asked(0, 1), *happenings], pods, [calm(5, a=1)]) == want
