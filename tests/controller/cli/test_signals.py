"""SIGTERM outside the operator. tests/charts/test_pods.py sends it to PID 1."""

import asyncio
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import moorage
from tests.repo import ROOT

# Stands in for the first library that a command imports.
TYPER = "import os, signal\nos.kill(os.getpid(), signal.SIGTERM)\nraise SystemExit(9)"
AS_PID_1 = "import os, signal; os.getpid = lambda: 1; os.kill = lambda _, n: signal.raise_signal(n)"
EARLY = {
    "run has done what was asked": ("", "run", 0),
    "so has collect": ("", "collect", 0),
    "another command is killed": ("", "drain", -signal.SIGTERM),
    "and says so as PID 1": (AS_PID_1, "drain", 128 + signal.SIGTERM),
    "a program keeps its own handler": ("import signal; signal.signal(15, lambda *_: exit(7))", "run", 7),
}


@pytest.mark.parametrize(("before", "command", "code"), EARLY.values(), ids=EARLY.keys())
def test_sigterm_during_the_imports(tmp_path, before, command, code):
    (tmp_path / "typer.py").write_text(TYPER)
    program = f"{before}\nimport moorage\nraise SystemExit(moorage.main())"
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT)))}

    assert subprocess.run([sys.executable, "-c", program, command], env=env).returncode == code


@pytest.mark.parametrize("handler", [signal.SIG_DFL, lambda *_: None], ids=["the default", "its own"])
def test_a_program_has_its_handlers_back(monkeypatch, handler):
    async def collect(*_, **__):
        for number in numbers:  # As kopf does.
            asyncio.get_running_loop().add_signal_handler(number, print)

    monkeypatch.setattr("moorage.controller.members.operator.collect", collect)
    monkeypatch.setattr("moorage.controller.observability.logs.set_up_logging", print)
    numbers = (signal.SIGTERM, signal.SIGINT)
    ours = {number: signal.signal(number, handler) for number in numbers}
    try:
        assert moorage.main(argv=["collect"]) == 0
        assert [signal.getsignal(number) for number in numbers] == [handler, handler]
    finally:
        for number, own in ours.items():
            signal.signal(number, own)


def test_another_thread_may_call_it():
    with ThreadPoolExecutor() as pool:
        assert pool.submit(moorage.main, argv=["collect", "--help"]).result() == 0
