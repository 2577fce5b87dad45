"""What deliver.sh must never delete or stop. No controller runs on the members, so the tests write the ready counts."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import yaml

from tests.controller.commands.render.support import cluster, decided, deployment, leaving, service, template, thing
from tests.live.waiting import wait_for
from tests.repo import SAMPLES

WEB, API, SLOW = deployment(), deployment("api"), deployment("slow")
CLAIM_SPEC = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
APPS_KINDS = ("deployments", "statefulsets", "daemonsets")
LOCK_MESSAGE = "waiting for another run"


class Delivery:
    """A hub, the members alder and birch, and the runs of the script on them."""

    def __init__(self, hub, server, members, directory):
        self.hub, self.server, self.members, self.directory = hub, server, members, directory
        # The lock is shared by the whole machine, so each test process needs its own name.
        self.name = f"test-{os.getpid()}"
        self.processes = []

    def write_manifests(self, *objects):
        (self.directory / "manifests.yaml").write_text(yaml.safe_dump_all(objects))

    def bind_object(self, obj, shares, **outcome):
        """Replaces the binding with a new one, as deleting it and creating it again would."""
        binding = decided(obj, shares, **outcome)
        if binding["metadata"]["name"] in [each["metadata"]["name"] for each in self.server.list("ResourceBinding")]:
            self.server.delete("ResourceBinding", binding["metadata"]["name"])
        self.server.create(binding)

    def start_script(self, manifests=None, members=None, cwd=None, stdin=subprocess.DEVNULL, **variables):
        search_path = (self.hub.programs.path("kubectl").parent, Path(sys.executable).parent, os.environ["PATH"])
        path = os.pathsep.join(map(str, (self.directory / "bin", *search_path)))
        arguments = (manifests or self.directory / "manifests.yaml", members or self.directory / "members")
        log_file = self.directory / f"run-{len(self.processes)}.log"
        with log_file.open("w") as log:
            process = subprocess.Popen(
                [SAMPLES / "scripts" / "deliver.sh", self.name, *arguments],
                env=self.hub.environment("kubectl")
                | {"PATH": path, "ROLLOUT": "0", "TMPDIR": str(self.directory)}
                | variables,
                cwd=cwd,
                stdin=stdin,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        process.read_log = log_file.read_text
        self.processes.append(process)
        return process

    def start_blocked_script(self, **variables):
        """Returns a run that waits for a rollout."""
        process = self.start_script(ROLLOUT="5m", **variables)
        wait_for(lambda: "Waiting for deployment" in process.read_log(), timeout=120)
        return process

    def run_script(self, **variables):
        return self.start_script(**variables).wait(180)

    def get_replicas(self, name="web", kind="deployments"):
        return {
            member.name: obj["spec"].get("replicas")
            for member in self.members.values()
            for obj in member.server.request("GET", get_apps_path(kind))["items"]
            if obj["metadata"]["name"] == name
        }

    def set_status(self, member, kind, name, status):
        server, path = self.members[member].server, f"{get_apps_path(kind)}/{name}"
        status = status | {"observedGeneration": server.request("GET", path)["metadata"]["generation"]}
        server.request("PATCH", f"{path}/status", {"status": status}, "application/merge-patch+json")

    def set_ready(self, member, count, name="web"):
        fields = ("replicas", "readyReplicas", "updatedReplicas", "availableReplicas")
        self.set_status(member, "deployments", name, dict.fromkeys(fields, count))

    def list_services(self, member):
        services = self.members[member].server.request("GET", "/api/v1/namespaces/default/services")["items"]
        return {obj["metadata"]["name"] for obj in services} - {"kubernetes"}


def get_apps_path(kind):
    return f"/apis/apps/v1/namespaces/default/{kind}"


def delete_workloads(member):
    """Other tests share the members."""
    for kind in APPS_KINDS:
        member.server.request("DELETE", get_apps_path(kind))
    member.server.request("DELETE", "/api/v1/namespaces/default/services?labelSelector=moorage.dev/delivery")


@pytest.fixture
def delivery(member, server, control_plane, tmp_path):
    members = {name: member(name) for name in ("alder", "birch")}
    (tmp_path / "members").mkdir()
    for name, each in members.items():
        (tmp_path / "members" / f"{name}.kubeconfig").symlink_to(each.kubeconfig)
        server.apply(cluster(name))
        delete_workloads(each)
    delivery = Delivery(control_plane, server, members, tmp_path)
    yield delivery
    for process in delivery.processes:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        print(process.read_log())
    shutil.rmtree(f"/tmp/moorage-deliver-default.{delivery.name}.lock", ignore_errors=True)
    for each in members.values():
        delete_workloads(each)


@pytest.mark.parametrize(
    "obj",
    [thing("Namespace", "payments"), thing("PersistentVolumeClaim", "ledger", spec=CLAIM_SPEC), service("foreign")],
    ids=lambda obj: obj["kind"],
)
def test_an_object_that_was_not_delivered_is_not_deleted(delivery, obj):
    birch, binding = delivery.members["birch"].plane, decided(obj, {"alder": 0}, replicas=0)
    birch.kubectl("apply", "-f-", input=json.dumps(obj))
    delivery.write_manifests(obj)
    delivery.server.create(binding | {"kind": "ClusterResourceBinding"} if obj["kind"] == "Namespace" else binding)

    assert delivery.run_script() == 0

    for member in delivery.members.values():
        stored = json.loads(member.plane.kubectl("get", obj["kind"], obj["metadata"]["name"], "-o=json").stdout)
        assert "deletionTimestamp" not in stored["metadata"]
    birch.kubectl("delete", "service", "foreign", "--ignore-not-found")


def test_a_delivered_claim_stays_when_its_binding_moves(delivery):
    claim = thing("PersistentVolumeClaim", "moved", spec=CLAIM_SPEC)
    delivery.write_manifests(claim)
    for name in ("alder", "birch"):
        delivery.bind_object(claim, {name: 0}, replicas=0)
        assert delivery.run_script() == 0

    stored = json.loads(delivery.members["alder"].plane.kubectl("get", "pvc/moved", "-o=json").stdout)
    assert "deletionTimestamp" not in stored["metadata"]


def test_a_statefulset_from_a_pipe_retains_its_claims(delivery):
    policy = {"persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Delete", "whenScaled": "Delete"}}
    database = thing("StatefulSet", "web", "apps/v1", spec=WEB["spec"] | policy)
    delivery.write_manifests(database)
    delivery.bind_object(database, {"alder": 6})

    with (delivery.directory / "manifests.yaml").open() as manifests:
        assert delivery.run_script(manifests="-", stdin=manifests) == 0

    stored = delivery.members["alder"].server.request("GET", f"{get_apps_path('statefulsets')}/web")
    assert stored["spec"]["persistentVolumeClaimRetentionPolicy"] == {"whenDeleted": "Retain", "whenScaled": "Retain"}


def test_a_workload_without_a_binding_stays_until_its_manifest_is_removed(delivery):
    delivery.write_manifests(WEB, service(), API)
    delivery.bind_object(WEB, {"alder": 6})
    delivery.bind_object(API, {"alder": 6})
    assert delivery.run_script() == 0

    delivery.server.delete("ResourceBinding", "web-deployment")
    delivery.bind_object(API, {"birch": 6})
    assert delivery.run_script() == 3
    assert (delivery.get_replicas(), delivery.get_replicas("api")) == ({"alder": 6}, {"birch": 6})

    delivery.server.delete("ResourceBinding", "api-deployment")
    assert delivery.run_script() == 3
    assert (delivery.get_replicas(), delivery.get_replicas("api")) == ({"alder": 6}, {"birch": 6})
    assert delivery.list_services("alder") == {"web"}

    delivery.write_manifests(API)
    assert delivery.run_script() == 3
    assert (delivery.get_replicas(), delivery.get_replicas("api")) == ({}, {"birch": 6})
    assert delivery.list_services("alder") == set()


def test_old_replicas_stop_only_as_new_ones_turn_ready_though_the_binding_lost_its_move(delivery):
    delivery.write_manifests(WEB, service())
    delivery.bind_object(WEB, {"birch": 6}, status=leaving(alder=6))
    assert delivery.run_script() == 0
    delivery.set_ready("alder", 6)

    delivery.bind_object(WEB, {"birch": 6})
    assert delivery.run_script() == 0
    assert delivery.get_replicas() == {"alder": 6, "birch": 6}
    assert delivery.list_services("alder") == {"web"}

    delivery.bind_object(WEB, {"alder": 2, "birch": 4})
    delivery.set_ready("birch", 1)
    assert delivery.run_script() == 0
    assert delivery.get_replicas() == {"alder": 5, "birch": 4}

    # The run that waits for birch also completes the scale-down of alder.
    delivery.set_ready("alder", 5)
    process = delivery.start_blocked_script()
    assert delivery.get_replicas() == {"alder": 5, "birch": 4}
    delivery.set_ready("birch", 4)
    assert process.wait(180) == 0
    assert delivery.get_replicas() == {"alder": 2, "birch": 4}


def test_a_daemonset_stays_until_its_replacement_has_a_ready_pod(delivery):
    spec = {"selector": WEB["spec"]["selector"], "template": template("web")}
    agent, ready = thing("DaemonSet", "web", "apps/v1", spec=spec), {"desiredNumberScheduled": 2, "numberReady": 2}
    delivery.write_manifests(agent)
    delivery.bind_object(agent, {"alder": 0}, replicas=0)
    assert delivery.run_script() == 0
    delivery.set_status("alder", "daemonsets", "web", ready)

    delivery.bind_object(agent, {"birch": 0}, replicas=0)
    assert delivery.run_script() == 0
    assert delivery.get_replicas(kind="daemonsets").keys() == {"alder", "birch"}

    delivery.set_status("birch", "daemonsets", "web", ready)
    assert delivery.run_script() == 0
    assert delivery.get_replicas(kind="daemonsets").keys() == {"birch"}


@pytest.fixture
def blocked_run(delivery):
    """Starts a run that has applied web on alder, and waits there for the rollout of slow."""

    def start_run():
        delivery.write_manifests(WEB, SLOW)
        delivery.bind_object(WEB, {"alder": 6})
        delivery.bind_object(SLOW, {"alder": 6})
        process = delivery.start_blocked_script()
        delivery.set_ready("alder", 6)
        return process

    return start_run


@pytest.mark.parametrize("has_flock", [True, False], ids=["flock", "no flock"])
def test_a_second_run_waits_for_the_first(delivery, blocked_run, has_flock):
    if not has_flock:
        (delivery.directory / "bin").mkdir()
        (delivery.directory / "bin" / "flock").write_text("#!/bin/sh\nexit 127\n")
        (delivery.directory / "bin" / "flock").chmod(0o755)
    first = blocked_run()
    delivery.bind_object(WEB, {"birch": 6})
    other_directory = shutil.copytree(delivery.directory / "members", delivery.directory / "other", symlinks=True)

    second = delivery.start_script(members="./", cwd=other_directory, TMPDIR=str(other_directory), ROLLOUT="5m")
    wait_for(lambda: LOCK_MESSAGE in second.read_log())
    assert delivery.get_replicas() == {"alder": 6}
    delivery.set_ready("alder", 6, "slow")
    assert first.wait(180) == 0
    wait_for(lambda: "birch" in delivery.get_replicas())
    delivery.set_ready("birch", 6)

    assert second.wait(180) == 0
    assert delivery.get_replicas() == {"birch": 6}


def test_a_killed_run_leaves_no_lock(delivery, blocked_run):
    first = blocked_run()
    # Only the script is killed: its `kubectl rollout status` runs on.
    first.kill()
    first.wait()

    second = delivery.start_script()

    wait_for(lambda: second.poll() is not None or LOCK_MESSAGE in second.read_log(), timeout=180)
    assert second.poll() == 0


def test_a_run_does_not_prune_what_another_machine_delivered_meanwhile(delivery, blocked_run):
    first = blocked_run()
    delivery.bind_object(WEB, {"birch": 6})
    # A run on another machine has a lock of its own.
    shutil.rmtree(f"/tmp/moorage-deliver-default.{delivery.name}.lock", ignore_errors=True)
    assert delivery.run_script() == 0

    delivery.set_ready("alder", 6, "slow")

    assert first.wait(180) == 0
    assert delivery.get_replicas() == {"alder": 6, "birch": 6}
