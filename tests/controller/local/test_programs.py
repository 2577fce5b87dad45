import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from moorage.controller.errors import UserError
from moorage.controller.local import ProgramsUnavailableError, find_programs


@pytest.fixture(autouse=True)
def downloads(monkeypatch, tmp_path):
    """An empty cache on a supported machine, and a stand-in for the download that records its calls."""
    calls = []

    async def download(packages, prefix):
        calls.append(prefix)
        (prefix / "bin").mkdir(parents=True)
        (prefix / "bin" / "etcd").touch(mode=0o755)

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("MOORAGE_PROGRAMS", raising=False)
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    monkeypatch.setattr("moorage.controller.local.download.download", download)
    return calls


def test_installs_that_start_together_download_once(downloads):
    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(lambda _: find_programs().path("etcd"), range(4)))

    assert len(downloads) == 1
    assert found == {downloads[0] / "bin" / "etcd"}


def test_an_interrupted_install_is_done_again_from_nothing(monkeypatch, downloads):
    async def cut_off(packages, prefix):
        (prefix / "bin").mkdir(parents=True)
        (prefix / "bin" / "half-written").touch()
        raise ConnectionError("connection reset")

    with monkeypatch.context() as patch:
        patch.setattr("moorage.controller.local.download.download", cut_off)
        with pytest.raises(UserError, match="from conda-forge: connection reset\nCheck the network"):
            find_programs()

    assert [path.name for path in find_programs().folder.iterdir()] == ["etcd"]


def test_own_programs_are_used_and_nothing_is_downloaded(monkeypatch, tmp_path, downloads):
    (tmp_path / "etcd").touch(mode=0o755)
    monkeypatch.setenv("MOORAGE_PROGRAMS", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    programs = find_programs()

    assert programs.path("etcd") == tmp_path / "etcd"
    assert downloads == []
    with pytest.raises(UserError, match=r"kube-apiserver is neither in .* nor on PATH"):
        programs.path("kube-apiserver")


def test_a_mistyped_folder_is_refused(tmp_path):
    with pytest.raises(UserError, match="missing is not a folder"):
        find_programs(tmp_path / "missing")


def test_another_platform_is_named(monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "riscv64")

    with pytest.raises(ProgramsUnavailableError, match=r"this is Linux on riscv64.*MOORAGE_PROGRAMS"):
        find_programs()


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "rattler", None)

    with pytest.raises(ProgramsUnavailableError, match="needs the `demo` extra"):
        find_programs()
