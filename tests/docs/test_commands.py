"""Every command in a code block of the README or the docs is run as it is shown, or is listed in NOT_RUN."""

import contextlib
import itertools
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import typer
import yaml

import moorage
from moorage.controller import cli
from moorage.controller.scheduler.flags import parse_flags
from tests.docs.pages import PAGES, blocks
from tests.repo import ROOT, SAMPLES

# How a command starts, and why it is not run here.
NOT_RUN = {
    "make demo": "builds an environment; tests/controller/local/test_demo.py runs the demo",
    "make test": "is this suite",
    "make bench": "takes minutes, and needs the machine to itself",
    "pip install": "needs a package index; tests/test_packaging.py installs the package",
    "docker build": "needs Docker",
    "docker push": "needs Docker and a registry",
    "helm install moorage charts/moorage": "tests/charts/test_install.py does it",
    "helm upgrade moorage charts/moorage": "tests/charts/test_install.py does it",
    "helm rollback moorage": "needs a kubelet; tests/e2e runs it",
    "helm uninstall moorage": "tests/charts/test_install.py does it",
    "moorage run --kubeconfig karmada.config": "needs Karmada; tests/controller/scheduler runs it",
    "moorage simulate --live --kubeconfig karmada.config": "needs Karmada",
    "moorage crds --own-only | kubectl --kubeconfig karmada.config": "needs Karmada",
    "kubectl -n karmada-system scale": "needs Karmada",
    "kubectl --kubeconfig karmada.config get": "needs Karmada",
    "moorage bind -f samples/shop |": "is a step of the demo",
    "moorage join": "needs a member; tests/controller/members/test_join.py has one",
    "moorage unjoin": "needs a member; tests/controller/members/test_join.py has one",
    "moorage argocd": "runs until stopped; tests/controller/argocd runs it",
    "kubectl -n argocd": "needs Argo CD",
    "kubectl -n moorage-system create secret": "needs the chart's namespace",
    "moorage collect": "runs until stopped; tests/controller/members/test_collect.py runs it",
    "samples/scripts/deliver.sh": "needs members; tests/samples/test_deliver.py runs it",
    "moorage simulate --config samples/plugin/": "needs the plugin installed; test_plugin_pages.py does both",
    "KARMADA_SCHEDULER=/path/to/karmada-scheduler pytest": "is part of this suite",
    "MOORAGE_STORIES=500 MOORAGE_FLEETS=200 pytest": "is part of this suite, at greater length",
}
RUNNABLE = re.compile(r"cd |kubectl |moorage (?!run|collect|demo)")
# What a real drain leaves behind depends on the order in which the controller hears of its requests.
OUTPUT_VARIES = {"moorage rebalance --all --wait"}
EXIT_CODES = {"moorage drain dublin --wait": 1}
CHANGES_THE_FLEET = "docs/day-two.md"
OPERATORS = {"|", ">", ">>", "<", "&&", "||", ";"}

COMMANDS = [command for page in PAGES for block in blocks(page) for command in block]


def is_listed(command):
    return command.text.startswith(tuple(NOT_RUN))


def is_run(command):
    return bool(RUNNABLE.match(command.text)) and not is_listed(command)


def listed(program):
    commands = {command.text: command for command in COMMANDS if is_listed(command) and command.words[0] == program}
    return pytest.mark.parametrize("command", commands.values(), ids=commands.keys())


def test_each_command_is_either_run_or_listed():
    assert [command for command in COMMANDS if not is_run(command) and not is_listed(command)] == []


def test_the_list_holds_only_what_is_shown():
    assert [start for start in NOT_RUN if not any(command.text.startswith(start) for command in COMMANDS)] == []


@listed("moorage")
def test_a_listed_moorage_command_parses(command):
    _, name, *arguments = itertools.takewhile(lambda word: word not in OPERATORS, command.words)

    if name == "run":
        parse_flags(arguments)
    else:
        typer.main.get_command(cli.app).commands[name].make_context(name, arguments)


@listed("make")
def test_a_listed_make_target_exists(command):
    assert f"\n{command.words[1]}:" in (ROOT / "Makefile").read_text()


@pytest.fixture
def placed_samples(server, run_controller):
    """One at a time, as `simulate` takes them, since shares that go by free room depend on the order."""
    objects = [obj for path in sorted(SAMPLES.glob("*.yaml")) for obj in yaml.safe_load_all(path.read_text())]
    bindings = [obj for obj in objects if obj["kind"].endswith("Binding")]
    server.apply(*(obj for obj in objects if obj not in bindings))
    run_controller()
    for binding in bindings:
        server.apply(binding)
        server.decided(binding["metadata"]["name"], kind=binding["kind"])


@pytest.fixture
def shell(control_plane, tmp_path, monkeypatch, capfd):
    """Runs a command as a user of `moorage demo --keep` would, and returns its exit code and output."""
    shutil.copytree(SAMPLES, tmp_path / "samples")
    folders = (Path(sys.executable).parent, control_plane.programs.path("kubectl").parent, os.environ["PATH"])
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    monkeypatch.setenv("KUBECONFIG", str(control_plane.kubeconfig))
    monkeypatch.setenv("KUBECACHEDIR", str(control_plane.folder / "kubectl"))
    monkeypatch.setenv("KUBERC", "off")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(command):
        command = replace(command, text=command.text.replace("/tmp/", f"{tmp_path}/"))
        program, *arguments = command.words
        capfd.readouterr()
        code = 0
        if program == "cd":
            os.chdir(*arguments)
        elif program == "moorage" and OPERATORS.isdisjoint(arguments):
            code = moorage.main(argv=arguments)
        else:
            code = subprocess.run(["bash", "-o", "pipefail", "-c", command.text], timeout=120).returncode
        return code, "\n".join(capfd.readouterr())

    return run


def plain(line):
    """Without padding, or an age in the last column."""
    return re.sub(r" (\d+[smh])+$", " AGE", " ".join(line.split()))


def missing_lines(command, output):
    """The lines shown that the output lacks, in that order. `...` stands for lines left out."""
    printed = map(plain, output.splitlines())
    shown = (line for line in map(plain, command.shown) if line not in ("", "..."))
    return [] if command.text in OUTPUT_VARIES else [line for line in shown if line not in printed]


@pytest.mark.usefixtures("placed_samples")
def test_the_commands_do_what_the_pages_show(shell, tmp_path):
    faults = []
    for page in sorted(PAGES, key=CHANGES_THE_FLEET.__eq__):
        for block in blocks(page):
            with contextlib.chdir(tmp_path):
                for command in filter(is_run, block):
                    code, output = shell(command)
                    if missing := missing_lines(command, output):
                        faults.append(f"{page}: `{command.text}` did not print {missing[0]!r}:\n{output}")
                    elif code != EXIT_CODES.get(command.text, 0):
                        faults.append(f"{page}: `{command.text}` exited with {code}:\n{output}")

    assert not faults, "\n".join(faults)
