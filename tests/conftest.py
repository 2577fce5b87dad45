import functools
import gc
import shutil
import subprocess
import sys

import pytest
import typer.testing

from tests.repo import ROOT

pytest_plugins = ["tests.live.fixtures", "tests.live.marking", "tests.live.members"]

# At the usual pace, the collector walks everything that pytest has imported and collected again and again.
gc.set_threshold(50_000, 20, 100)
# typer would build the parser of every command anew for each call.
typer.main.get_command = typer.testing._get_command = functools.cache(typer.main.get_command)


@pytest.fixture(scope="session")
def example_site(tmp_path_factory):
    """A folder into which pip has installed the example plugin."""
    folder = tmp_path_factory.mktemp("example")
    source = shutil.copytree(ROOT / "samples" / "plugin", folder / "source")
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check", "--no-compile"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", folder / "site", source], check=True)
    return folder / "site"
