import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.repo import ROOT, assert_samples_placed

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = [line for extra in PROJECT["optional-dependencies"].values() for line in extra]
PINNED = {"image.txt": PROJECT["dependencies"], "dev.txt": PROJECT["dependencies"] + EXTRAS}


def copy_checkout(target):
    for name in ("controller", "crds", "framework", "moorage", "plugins", "samples"):
        shutil.copytree(ROOT / name, target / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("LICENSE", "README.md", "pyproject.toml", "setup.py"):
        shutil.copy(ROOT / name, target)


def build(kind, source):
    script = f"from setuptools import build_meta; build_meta.build_{kind}('dist')"
    return subprocess.run([sys.executable, "-c", script], cwd=source, capture_output=True, text=True)


def built(kind, source):
    done = build(kind, source)
    assert done.returncode == 0, done.stderr
    [artifact] = (source / "dist").iterdir()
    return artifact


def test_a_wheel_built_from_the_sdist_works_outside_the_checkout(tmp_path):
    copy_checkout(tmp_path / "checkout")
    subprocess.run(["tar", "-xf", built("sdist", tmp_path / "checkout")], cwd=tmp_path, check=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(built("wheel", next(tmp_path.glob("moorage-*")))) as wheel:
        wheel.extractall(site)

    shipped = {str(path.relative_to(site / "moorage")) for path in (site / "moorage").rglob("*") if path.is_file()}
    data = ("crds/*", "samples/*.yaml", "controller/estimator/estimator.*", "controller/commands/simulate/page/*.*")
    patterns = (
        *data,
        "samples/shop/*",
        "samples/scripts/*",
        "controller/**/*.py",
        "framework/**/*.py",
        "plugins/**/*.py",
    )
    sources = {str(path.relative_to(ROOT)) for pattern in patterns for path in ROOT.glob(pattern)}
    assert shipped == sources | {"__init__.py", "__main__.py", "py.typed"}

    simulate = [sys.executable, "-m", "moorage", "simulate", "-o", "json", "-f", site / "moorage" / "samples"]
    output = subprocess.check_output(simulate, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)})
    assert_samples_placed(json.loads(output)["items"])


def test_a_checkout_without_symbolic_links_does_not_build(tmp_path):
    copy_checkout(tmp_path)
    # What Git writes in place of a link where core.symlinks is off.
    for link in [path for path in (tmp_path / "moorage").iterdir() if path.is_symlink()]:
        target = link.readlink()
        link.unlink()
        link.write_text(str(target))

    done = build("wheel", tmp_path)

    assert done.returncode != 0
    assert "moorage/controller, moorage/crds, moorage/framework" in done.stderr
    assert "git clone -c core.symlinks=true" in done.stderr


@pytest.mark.parametrize(("file", "declared"), PINNED.items(), ids=PINNED.keys())
def test_every_dependency_is_pinned_within_its_range(file, declared):
    pins = [Requirement(line) for line in (ROOT / "requirements" / file).read_text().splitlines()]
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}

    assert [str(pin) for pin in pins if pin.url or not str(pin.specifier).startswith("==")] == []
    for wanted in map(Requirement, declared):
        if wanted.name != "moorage":
            version = versions.get(canonicalize_name(wanted.name))
            assert version, f"{wanted} is not in {file}: run `make pins`"
            assert version in wanted.specifier
