"""Metric names, types and label names, as real processes serve them."""

import socket
import sys

import urllib3
from prometheus_client.parser import text_string_to_metric_families

from moorage.framework.testing import binding_object, cluster_object
from tests.live.waiting import wait_for
from tests.released.support import lost, read_all_versions

METRICS = read_all_versions("metrics")


def served(text):
    """By name: the type, then the labels."""
    found = {}
    for family in text_string_to_metric_families(text):
        labels = {label for sample in family.samples for label in sample.labels} - {"le"}
        found[family.name + "_total" * (family.type == "counter")] = [family.type, *sorted(labels)]
    return found


def wait_served(scrape, *groups):
    """A label shows only once its metric has a value."""
    groups += ("every process, on Linux",) * (sys.platform == "linux")

    def complete():
        now = served(scrape())
        for recording in METRICS.values():
            then = {name: facts for group in groups for name, facts in recording[group].items()}
            assert lost(then, {name: [each for each in now[name] if each in then.get(name, ())] for name in now}) == []
        return True

    wait_for(complete, "the released metrics", timeout=30)


def give_work(server):
    server.apply(cluster_object("alder", capacity={"cpu": 100}))
    queue = {"apiVersion": "moorage.dev/v1alpha1", "kind": "Queue", "metadata": {"name": "research"}}
    server.apply(queue | {"spec": {"guaranteed": {"cpu": "1"}, "max": {"cpu": "2"}}})
    report = {"clusterName": "alder", "applied": True, "health": "Healthy", "status": {"readyReplicas": 1}}
    reported = binding_object("reported", replicas=1, requests={"cpu": 1}, scheduling={"queue": "research"})
    server.apply(reported | {"status": {"aggregatedStatus": [report]}})
    # Plugins are timed in one cycle of ten.
    server.apply(*(binding_object(f"web-{n}", replicas=1, requests={"cpu": 1}) for n in range(11)))


def test_run(server, run_controller):
    give_work(server)

    wait_served(run_controller().metrics, "run", "run, unless in shadow mode")


def test_run_in_shadow_mode(server, run_controller):
    give_work(server)

    wait_served(run_controller("--shadow").metrics, "run", "run, in shadow mode")


def test_collect(run_collector, member):
    member("alder").join()
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    run_collector(f"--metrics-bind-address={address}")

    def scrape():
        try:
            return urllib3.request("GET", f"http://{address}/metrics", timeout=5, retries=False).data.decode()
        except urllib3.exceptions.HTTPError:
            return ""

    wait_served(scrape, "collect")
