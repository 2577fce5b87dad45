import json
import subprocess
import sys
from importlib.metadata import version

import pytest
import typer

from moorage.controller.cli import app
from moorage.framework.testing import binding_object, cluster_object
from tests.released.support import command, output_of

STEERING = "\x1b[2J\a\x7f\x9b\u202e"


def test_version():
    assert output_of("--version") == f"moorage {version('moorage')}\n"


HEAVY = {
    "aiohttp",
    "asyncio",
    "grpclib",
    "kopf",
    "kubernetes",
    "numpy",
    "pydantic",
    "rich",
    "yaml",
    "moorage.framework",
}


@pytest.mark.parametrize("flag", ["--version", "--help"])
def test_a_quick_question_loads_nothing_heavy(flag):
    words = [sys.executable, "-X", "importtime", "-m", "moorage", flag]
    log = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}

    assert "moorage.controller.cli.application" in imported
    assert imported & HEAVY == set()


def test_help_works_where_python_strips_docstrings():
    assert "simulate" in subprocess.check_output([sys.executable, "-BOO", "-m", "moorage", "--help"], text=True)


def test_help_says_what_each_command_does_and_is_the_answer_to_no_words():
    shown = output_of("--help")

    for name, each in typer.main.get_command(app).commands.items():
        assert " ".join([name, *each.help.split()]) in " ".join(shown.split())
    assert command() == (2, shown, "")


@pytest.mark.parametrize("words", [[], *([name] for name in typer.main.get_command(app).commands)], ids=str)
def test_help_shows_no_value_for_a_switch(words):
    assert "<bool>" not in output_of(*words, "--help")


PRINTERS = {
    "an error": ["simulate", "-f", STEERING],
    "a table": ["simulate", "--require-all"],
    "a list": ["simulate", "-o", "json"],
    "an explanation": ["explain", "web"],
    "an explanation as JSON": ["explain", "web", "-o", "json"],
}


@pytest.mark.parametrize("words", PRINTERS.values(), ids=PRINTERS.keys())
def test_users_text_cannot_steer_the_terminal(tmp_path, words):
    cluster = cluster_object(taints=[{"key": "k", "value": STEERING, "effect": "NoSchedule"}])
    (tmp_path / "in.json").write_text(json.dumps(cluster) + json.dumps(binding_object("web", replicas=1, placement={})))

    _, out, err = command(*words, "-f", tmp_path / "in.json")

    assert "[2J" in out + err
    assert not set("\x1b\a\x7f\x9b\u202e") & set(out + err)
