import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from typer.testing import CliRunner

from moorage.controller.cli import app
from moorage.controller.local import ProcessGroup, find_programs
from tests.docs.pages import tokens
from tests.repo import assert_samples_placed, sample_binding_names, still_running

DEMO = [sys.executable, "-m", "moorage", "demo"]
# A shell starts background jobs with SIGINT ignored, and children inherit that; a terminal does not.
DEMO_IN_A_TERMINAL = [
    sys.executable,
    "-c",
    "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); import moorage.__main__",
    "demo",
]
FIT_ERROR = "0/7 clusters are available: "


@pytest.mark.live
def test_without_a_members_programs_it_prints_every_decision_and_the_fit_error(tmp_path):
    for name in ("etcd", "kube-apiserver", "kubectl"):
        (tmp_path / name).symlink_to(find_programs().path(name))
    (tmp_path / "rm").symlink_to(shutil.which("rm"))
    env = os.environ | {"PATH": str(tmp_path)}

    done = subprocess.run([*DEMO, "--programs=."], cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300)

    assert done.returncode == 0, done.stderr
    assert "So no member is started" in done.stdout
    assert sample_binding_names() <= set(done.stdout.split())
    assert re.search(r"storefront .* Success +frankfurt-a=6 virginia=3", done.stdout)
    assert FIT_ERROR in done.stdout
    assert "TaintToleration refused oregon-gpu" in done.stdout


@pytest.mark.live
def test_after_the_tour_keep_serves_kubectl_until_ctrl_c_and_leaves_nothing():
    programs = find_programs()
    with ProcessGroup() as group:
        demo = group.start("demo", [*DEMO_IN_A_TERMINAL, "--keep", "--programs", programs.folder])
        output = group.log_file("demo").read_text
        group.wait_until(lambda: "Press Ctrl-C" in output(), "the demo to settle", demo, timeout=400)
        told = " ".join(output().split())
        kubeconfig = Path(re.search(r"export KUBECONFIG=(\S+)", output())[1])
        kubectl = [programs.path("kubectl"), f"--kubeconfig={kubeconfig}", f"--cache-dir={group.folder}"]
        listed = subprocess.check_output([*kubectl, "get", "resourcebindings,clusterresourcebindings", "-o", "json"])
        children = psutil.Process(demo.pid).children()

        demo.send_signal(signal.SIGINT)

        assert demo.wait(60) == 0
    assert "The nodes are stand-ins" in told
    assert "no node has 4 nvidia.com/gpu free" in told
    shown = next(token.content for token in tokens("README.md") if token.info == "text")
    assert [line for line in shown.splitlines() if line != "..." and " ".join(line.split()) not in told] == []
    assert_samples_placed(json.loads(listed)["items"])
    assert len(children) == 4  # etcd, the API server, the controller and their watchdog
    assert not still_running(children)
    assert not kubeconfig.exists()


def test_without_the_programs_it_says_so_and_simulates(monkeypatch, tmp_path, capfd):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.delenv("MOORAGE_PROGRAMS", raising=False)
    monkeypatch.setattr("platform.machine", lambda: "riscv64")

    result = CliRunner().invoke(app, ["demo"])

    assert result.exit_code == 0
    assert "on riscv64" in result.output
    simulated = capfd.readouterr().out
    assert all(name in simulated for name in sample_binding_names())
