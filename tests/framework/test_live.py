"""Plugins and policies in `moorage run`, on the real API server."""

import itertools
import json
import os
import re

import yaml

from tests.framework.engine.test_policies import policy
from tests.framework.support import cluster, workload
from tests.framework.test_example import licensed, site
from tests.live.server import placement, scheduled_condition
from tests.live.waiting import wait_for
from tests.repo import ROOT

DECIDING = ["pre_enqueue", "plan", "pre_filter", "filter", "room", "pre_score", "score", "normalize_score"]
DECIDING += ["select", "assign", "reserve", "permit"]


def first_turn(controller, name):
    """The example's calls for a binding, up to the first PostBind or Unreserve, with repeats folded."""
    ended = wait_for(lambda: re.match(rf"(?s).*?Seats: default/{name} (post_bind|unreserve)\n", controller.log))
    return [call for call, _ in itertools.groupby(re.findall(rf"Seats: default/{name} (\w+)", ended[0]))]


def test_the_installed_example_is_called_in_order(server, run_controller, example_site, tmp_path):
    config = yaml.safe_load((ROOT / "samples" / "plugin" / "config.yaml").read_text())
    licences = tmp_path / "licences"
    config["profiles"][0]["pluginConfig"][0]["args"] = {
        "folder": str(licences),
        "partnerTimeoutSeconds": 0.2,
        "trace": True,
    }
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    # A folder where its licence file belongs makes Bind fail.
    (obstacle := licences / "default_blocked.json").mkdir(parents=True)
    server.apply(site("alder", 20), licensed("fine", 3, 2), licensed("lonely", partner="nobody"), licensed("blocked"))

    env = os.environ | {"PYTHONPATH": str(example_site)}
    controller = run_controller("--config", tmp_path / "config.yaml", env=env)

    assert first_turn(controller, "fine") == [*DECIDING, "pre_bind", "bind", "post_bind"]
    assert placement(server.decided("fine", reason="Success")) == {"alder": 3}
    assert json.loads((licences / "default_fine.json").read_text()) == {"alder": 6}

    assert first_turn(controller, "lonely") == [*DECIDING, "unreserve"]
    lonely = server.decided("lonely", reason="Unschedulable")
    assert scheduled_condition(lonely)["message"].startswith("timed out after 0.2s waiting on plugin Seats")
    assert placement(lonely) == {}

    assert first_turn(controller, "blocked") == [*DECIDING, "pre_bind", "bind", "unreserve"]
    blocked = server.decided("blocked", reason="SchedulerError")
    assert scheduled_condition(blocked)["message"].startswith("plugin Seats failed at bind: IsADirectoryError")
    assert placement(blocked) == {}
    obstacle.rmdir()
    assert placement(server.decided("blocked", reason="Success")) == {"alder": 1}


def test_changing_or_deleting_a_policy_wakes_its_bindings(server, run_controller):
    server.apply(*map(cluster, ("alder", "birch", "cedar")))
    server.apply(policy("limit", {"name": "web"}, maxReplicasPerCluster=1), workload(replicas=9))
    run_controller()
    assert placement(server.decided("web", reason="Unschedulable")) == {}

    server.apply(policy("limit", {"name": "web"}, maxReplicasPerCluster=3))
    assert placement(server.decided("web", reason="Success")) == {"alder": 3, "birch": 3, "cedar": 3}

    server.patch("ResourceBinding", "web", {"spec": {"replicas": 10}})
    server.decided("web", reason="Unschedulable")
    server.delete("SchedulingPolicy", "limit")
    assert sum(placement(server.decided("web", reason="Success")).values()) == 10
