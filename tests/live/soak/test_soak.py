"""A hub and three members in one trouble after another, judged by their pods. `make soak` runs it at length."""

import os
import re
import time
from collections import Counter

import pytest

from tests.live.soak.fleet import GPUS
from tests.live.soak.happenings import open_for_business, play_round
from tests.live.soak.history import History
from tests.live.soak.rig import SoakRig
from tests.live.soak.run import Run
from tests.live.soak.watch import PodWatch

SEED = int(os.environ.get("SOAK_SEED", "1"))
ROUNDS = int(os.environ.get("SOAK_ROUNDS", "1"))


@pytest.mark.live
def test_the_members_run_what_was_promised(tmp_path, caplog):
    print(f"SEED={SEED}")
    history = History(scarce_room=GPUS)
    with SoakRig() as rig, PodWatch(rig.members, history) as watch:
        run = Run(rig, history, watch.lost_nodes, SEED)
        try:
            open_for_business(run)
            for number in range(ROUNDS):
                play_round(run, is_wild=number > 0)
        finally:
            logs = _keep_evidence(rig, history, tmp_path)
        told = "\n".join(event["message"] for event in rig.server.list("Event") for _ in range(event.get("count", 1)))
    print(f"{ROUNDS} rounds in {time.time() - run.began:.0f} s, with {len(history.pods)} pods")
    print("Happenings:", dict(Counter(each.words.partition(":")[0] for each in history.happenings)))
    print("Moves told in Events:", dict(Counter(re.findall(r"It moves .*?, for ([^.;]+)", told))))
    assert "Traceback" not in logs
    assert "Traceback" not in caplog.text, "the watch of the pods has missed something"


def _keep_evidence(rig, history, folder):
    """Returns the logs of moorage's processes."""
    logs = "".join(rig.hub.processes.log_file(name).read_text(errors="replace") for name in ("controller", "collector"))
    (folder / "moorage.log").write_text(logs)
    (folder / "history.txt").write_text("\n".join(map(str, (*history.happenings, *history.calms, *history.pods))))
    (folder / "hub.yaml").write_text(rig.hub.kubectl("get", "clusters,rb", "-o=yaml", check=False).stdout)
    print(f"The logs, the pods' history and the hub's objects are in {folder}")
    return logs
