from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

import moorage
from tests.controller.commands.render.support import cluster


class Done(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def objects(self):
        assert self.code == 0, self.err
        return list(yaml.safe_load_all(self.out))


@pytest.fixture
def render(tmp_path, monkeypatch, capfd):
    """Renders these objects, as the file `in.yaml`, for a fleet of alder, birch and cedar. No server can be found."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "no-kubeconfig"))
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)
    Path("fleet.yaml").write_text(yaml.safe_dump_all(map(cluster, ("alder", "birch", "cedar"))))

    def render(objects, *flags):
        Path("in.yaml").write_text(objects if isinstance(objects, str) else yaml.safe_dump_all(objects))
        code = moorage.main(argv=["render", "-f", "in.yaml", "-f", "fleet.yaml", *flags])
        return Done(code, *capfd.readouterr())

    return render


@pytest.fixture
def everywhere(render):
    """What each cluster that gets anything gets."""

    def everywhere(objects, *flags):
        found = {name: render(objects, "--cluster", name, *flags).objects for name in ("alder", "birch", "cedar")}
        return {name: objects for name, objects in found.items() if objects}

    return everywhere
