"""Two replicas, bindings that keep coming, and one disaster after another. `make soak` runs it at length."""

import os
import random
import signal
import time
from collections import Counter

from tests.controller.scheduler.support import PATCHES, QUICK_BACKOFF, QUICK_LEASE, a_cluster, divided, metric
from tests.live.fault_proxy import calls
from tests.live.server import placement, scheduled_condition
from tests.live.waiting import wait_for

SEED = int(os.environ.get("SOAK_SEED", "1"))
ROUNDS = int(os.environ.get("SOAK_ROUNDS", "1"))
CAPACITY = {"alder": 30, "birch": 20, "cedar": 10}
MOST_BINDINGS = 30


class Soak:
    def __init__(self, control_plane, server, proxy, run_controller):
        self.random = random.Random(SEED)
        self.plane, self.server, self.proxy = control_plane, server, proxy
        self.start = lambda: run_controller(*QUICK_LEASE, *QUICK_BACKOFF, kubeconfig=proxy.kubeconfig, wait=False)
        self.replicas = [self.start(), self.start()]
        self.names = []
        self.once_placed = set()

    def churn(self, steps=6):
        for _ in range(steps):
            name, replicas = f"web-{self.random.randrange(MOST_BINDINGS)}", self.random.randint(1, 7)
            if name not in self.names:
                self.names.append(name)
                self.server.create(divided(name, replicas))
            elif self.random.random() < 0.6:
                self.server.patch("ResourceBinding", name, {"spec": {"replicas": replicas}})
            else:
                self.server.delete("ResourceBinding", name)
                self.server.create(divided(name, replicas))
        self.check()

    def check(self):
        """What must hold at every moment. A list is one consistent view."""
        bindings, used = self.server.list("ResourceBinding"), Counter()
        for binding in bindings:
            uid = binding["metadata"]["uid"]
            assert placement(binding) or uid not in self.once_placed, f"lost its placement: {binding}"
            self.once_placed |= {uid} if placement(binding) else set()
            used.update(placement(binding))
        assert all(used[name] <= CAPACITY[name] for name in used), f"overcommitted: {used}"
        return bindings

    def settle(self):
        failure = []

        def settled():
            try:
                bindings = self.check()
            except AssertionError as error:
                failure.append(error)  # To wait_for, it would only mean "not yet".
                return True
            free = sum(CAPACITY.values()) - sum(sum(placement(each).values()) for each in bindings)
            for binding in bindings:
                condition = scheduled_condition(binding)
                missing = binding["spec"]["replicas"] - sum(placement(binding).values())
                assert condition.get("observedGeneration") == binding["metadata"]["generation"], binding
                assert (condition["reason"], missing) == ("Success", 0) or (
                    condition["reason"] == "Unschedulable" and missing > free
                ), (free, binding)
            return True

        wait_for(settled, "every binding to be decided", timeout=120)
        assert not failure

    def leader(self):
        def find():
            running = [each for each in self.replicas if each.probe("/healthz") == 200]
            return next((each for each in running if metric(each, "moorage_leader")), None)

        return wait_for(find, "a leader", timeout=120)

    def kill_the_leader(self):
        leader = self.leader()
        self.churn()
        leader.kill()
        self.replicas[self.replicas.index(leader)] = self.start()

    def stop_the_leader_with_decisions_unwritten(self):
        leader = self.leader()
        with self.proxy.fail(429, PATCHES) as shedding:
            self.churn()
            wait_for(lambda: shedding.hits)
            leader.process.send_signal(signal.SIGSTOP)
        self.churn()
        self.settle()
        leader.process.send_signal(signal.SIGCONT)

    def restart_the_api_server(self):
        self.plane.stop_api_server()
        self.plane.start_api_server()

    def freeze_etcd(self):
        self.plane.etcd.send_signal(signal.SIGSTOP)
        try:
            time.sleep(self.random.uniform(0.5, 3 if ROUNDS > 1 else 1))
        finally:
            self.plane.etcd.send_signal(signal.SIGCONT)

    def lose_the_watches(self):
        self.proxy.fail_in_watch(410, calls(resource="resourcebindings"), times=2)
        self.proxy.cut_watches()

    def spoil_some_writes(self):
        self.proxy.lose_reply(PATCHES, times=2)
        self.proxy.refuse(PATCHES, times=1)
        self.proxy.fail(429, PATCHES, times=1, retry_after=1)
        for code in self.random.sample([400, 401, 409, 500, 503, 504], 6):
            self.proxy.fail(code, PATCHES, times=self.random.randint(1, 2))
        self.churn(12)


def test_no_disaster_loses_a_placement_or_overcommits_a_cluster(control_plane, server, proxy, run_controller):
    print(f"SEED={SEED}")
    server.apply(*(a_cluster(name, cpu) for name, cpu in CAPACITY.items()))
    soak = Soak(control_plane, server, proxy, run_controller)
    disasters = [
        soak.kill_the_leader,
        soak.stop_the_leader_with_decisions_unwritten,
        soak.restart_the_api_server,
        soak.freeze_etcd,
        soak.lose_the_watches,
        soak.spoil_some_writes,
    ]
    soak.leader()

    for _ in range(ROUNDS):
        for disaster in soak.random.sample(disasters, len(disasters)):
            print(disaster.__name__)
            soak.churn()
            disaster()
            soak.churn()
        soak.settle()

    reasons = {scheduled_condition(binding)["reason"] for binding in soak.check()}
    assert reasons == {"Success", "Unschedulable"}, "room was meant to be short"
    for replica in soak.replicas:
        replica.wait_ready()
        assert (replica.stop(), "Traceback" in replica.log) == (0, False)
