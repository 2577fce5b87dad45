"""Which SchedulingPolicy speaks for a binding, and whom a change to one wakes."""

import random

import pytest

from moorage.framework.engine.policies import Policies
from tests.framework.support import WEB, Rig, cluster, workload


def policy(name, selector=None, namespace="default", **scheduling):
    metadata, spec = {"name": name, "namespace": namespace}, {"selector": selector or {}, "scheduling": scheduling}
    return {"apiVersion": "moorage.dev/v1alpha1", "kind": "SchedulingPolicy", "metadata": metadata, "spec": spec}


def queue_for(name, selector=None, **fields):
    return policy(name, selector, queue=name, **fields)


KIND, NAME, LABEL = {"kind": "Deployment"}, {"name": "web"}, {"matchLabels": {"app": "shop"}}
WINNERS = {
    "an empty selector selects all": ([queue_for("a")], "a"),
    "a label": ([queue_for("a", {"matchLabels": {"app": "other"}}), queue_for("b", LABEL)], "b"),
    "all parts must match": ([queue_for("a", LABEL | {"kind": "Job"})], None),
    "another namespace has no say": ([queue_for("a", namespace="other")], None),
    "a malformed selector selects none": (
        [queue_for("a", {"matchExpressions": [{"key": "a", "operator": "?"}]})],
        None,
    ),
    "a kind beats a label": ([queue_for("a", LABEL), queue_for("b", KIND)], "b"),
    "a name beats a kind": ([queue_for("a", KIND), queue_for("b", NAME)], "b"),
    "equals go by their own names": ([queue_for("b", LABEL), queue_for("a")], "a"),
}


@pytest.mark.parametrize(("policies", "want"), WINNERS.values(), ids=WINNERS)
async def test_precedence(policies, want):
    rig = await Rig().run(*policies, workload(labels={"app": "shop"}))

    assert rig.scheduler.handle.bindings[WEB].scheduling.queue == want


async def test_each_field_comes_from_the_first_to_set_it_and_the_binding_is_first():
    policies = policy("a", allowPartial=True, minAvailable=1), policy("b", minAvailable=2, queue="b")

    rig = await Rig().run(*policies, workload(scheduling={"allowPartial": False}))

    scheduling = rig.scheduler.handle.bindings[WEB].scheduling
    assert (scheduling.allow_partial, scheduling.min_available, scheduling.queue) == (False, 1, "b")


async def test_a_policy_wakes_exactly_the_bindings_whose_settings_change():
    rig = await Rig().run(cluster(), workload(), workload("other"), workload("own", scheduling={"queue": "own"}))

    async def woken():
        rig.turns.clear()
        return (await rig.run()).turns

    rig.apply(policy("a", NAME, queue="first"))
    assert await woken() == ["web"]
    rig.apply(policy("a", KIND, queue="first"))
    assert await woken() == ["other"]
    rig.apply(policy("b", queue="outranked"))
    assert await woken() == []
    rig.delete("SchedulingPolicy", "default/a")
    assert await woken() == ["web", "other"]


def rule(operator, key, *values):
    return {"key": key, "operator": operator, "values": values}


def selects(selector, labels):
    return all(
        (r["key"] in labels and (not r["values"] or labels[r["key"]] in r["values"]))
        == (r["operator"] in ("In", "Exists"))
        for r in selector["matchExpressions"]
    )


@pytest.mark.parametrize("seed", range(5))
async def test_any_selector_agrees_with_trying_every_pair(seed):
    dice, rig, selectors, labels = random.Random(seed), Rig(), {}, {}

    def any_rule():
        operator = dice.choice(["In", "NotIn", "Exists", "DoesNotExist"])
        return rule(operator, dice.choice("abc"), *dice.choices("xyz", k=2 * operator.endswith("In")))

    for _ in range(60):
        name = dice.choice("pqrstu")
        labels[name] = {key: dice.choice("xyz") for key in dice.sample("abc", dice.randrange(4))}
        rig.apply(workload(name, labels=labels[name]))
        if (name := dice.choice("pqrstu")) in selectors and dice.random() < 0.5:
            rig.delete("SchedulingPolicy", f"default/{name}")
            del selectors[name]
        else:
            selectors[name] = {"matchExpressions": [any_rule() for _ in range(dice.randrange(4))]}
            rig.apply(queue_for(name, selectors[name]))
        await rig.scheduler.take_in()

        assert {b.name: b.scheduling.queue for b in rig.scheduler.handle.bindings.values()} == {
            name: min((p for p in selectors if selects(selectors[p], own)), default=None)
            for name, own in labels.items()
        }


ONE_EACH = {
    "a label": lambda name: {"matchLabels": {"app": name}},
    "a shared label first": lambda name: {"matchLabels": {"tier": "web", "app": name}},
    "a nested expression": lambda name: {"labelSelector": {"matchExpressions": [rule("In", "app", name, "other")]}},
    "a key": lambda name: {"matchExpressions": [rule("NotIn", "tier", "db"), rule("Exists", name)]},
    "a name": lambda name: {"kind": "Deployment", "name": name},
}


@pytest.mark.parametrize("selector", ONE_EACH.values(), ids=ONE_EACH)
async def test_an_edit_looks_only_at_the_bindings_that_the_policy_may_select(selector, monkeypatch):
    rig, looked_at, applied_to = Rig(), set(), Policies.applied_to
    for name in (f"app-{number}" for number in range(20)):
        rig.apply(workload(name, labels={"app": name, "tier": "web", name: ""}), queue_for(name, selector(name)))
    await rig.scheduler.take_in()
    monkeypatch.setattr(Policies, "applied_to", lambda self, b: looked_at.add(b.name) or applied_to(self, b))

    rig.apply(policy("app-7", selector("app-7"), queue="new"))
    await rig.scheduler.take_in()

    assert looked_at == {"app-7"}
    assert rig.scheduler.handle.bindings["default/app-7"].scheduling.queue == "new"
