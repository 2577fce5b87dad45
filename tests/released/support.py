"""Where the recordings are, and what the tests of them share."""

import io
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
import yaml

import moorage

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests" / "data" / "released"
VERSIONS = ("v1", "v2")


def documents(text):
    return list(yaml.load_all(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def released(subject, version):
    [recording] = documents((RELEASED / version / f"{subject}.yaml").read_text())
    return recording


def read_all_versions(subject):
    return {version: released(subject, version) for version in VERSIONS}


def parametrize_entries(recordings, section=None):
    """Runs a test with each `version`, and each `name` in that version's recording or in its `section`."""
    entries = {version: recording[section] if section else recording for version, recording in recordings.items()}
    return pytest.mark.parametrize(
        ("version", "name"), [(version, name) for version, names in entries.items() for name in names]
    )


def command(*words):
    """Runs `moorage` in this process. Returns the exit code, stdout and stderr."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err):
        code = moorage.main(argv=[str(word) for word in words])
    return code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode()


def output_of(*words):
    code, out, err = command(*words)
    assert code == 0, err
    return out


def lost(then, now, path=""):
    """What is gone or different. A mapping may have gained keys; anything else must be equal."""
    if not (isinstance(then, dict) and isinstance(now, dict)):
        return [] if then == now else [f"{path}: was {then!r}, is {now!r}"]
    gone = [f"{path}/{key}: is gone" for key in then if key not in now]
    return gone + [loss for key in then if key in now for loss in lost(then[key], now[key], f"{path}/{key}")]
