from pathlib import Path

import pytest

from moorage.controller.manifests.objects import read_manifests


@pytest.fixture
def notes():
    return []


@pytest.fixture
def read(tmp_path, monkeypatch, notes):
    """Reads text or bytes as the file `f`, in an empty current folder."""
    monkeypatch.chdir(tmp_path)

    def read(content):
        Path("f").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_manifests(["f"], notes.append)

    return read
