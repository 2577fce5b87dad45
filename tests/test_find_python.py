"""requirements/find-python.sh, with which make chooses the interpreter of its environment."""

import shutil
import subprocess
import sys

import pytest

from tests.repo import ROOT

RUNNING_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
# It knows of no interpreter until it has installed one.
STUB_UV = """#!/bin/sh
case $2 in
    find) [ -e "$HOME/installed" ] && echo /managed/python ;;
    install) [ -z "$OFFLINE" ] && : >"$HOME/installed" ;;
esac
"""


@pytest.fixture
def find_python(tmp_path):
    """Runs the script with only `python3` and a stub of uv on PATH."""
    for program in ("mktemp", "rm"):
        (tmp_path / program).symlink_to(shutil.which(program))
    for name, text in {"uv": STUB_UV, "python3": f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)

    def run(version, **variables):
        command = [shutil.which("sh"), ROOT / "requirements" / "find-python.sh", version]
        environment = {"PATH": str(tmp_path), "HOME": str(tmp_path), **variables}
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


def test_an_interpreter_on_path_is_used(find_python):
    assert find_python(RUNNING_VERSION).stdout == f"{sys.executable}\n"


def test_another_version_comes_from_uv(find_python):
    assert find_python("3.99").stdout == "/managed/python\n"


def test_a_failed_download_is_an_error_that_names_the_version(find_python):
    result = find_python("3.99", OFFLINE="1")

    assert (result.returncode, result.stdout) == (1, "")
    assert "uv could not download Python 3.99" in result.stderr
