"""Refuses to build from a checkout without symbolic links, which would give an empty package and no error."""

from pathlib import Path

from setuptools import setup

LINKS = ("controller", "crds", "framework", "plugins", "samples")

# In an sdist they are real folders, which is as good.
if broken := [f"moorage/{name}" for name in LINKS if not (Path(__file__).parent / "moorage" / name).is_dir()]:
    raise SystemExit(
        f"error: {', '.join(broken)} should be symbolic links to the folders of the same name, and are not.\n"
        "Clone again with `git clone -c core.symlinks=true` (on Windows, turn on Developer Mode first), "
        "or install a wheel built elsewhere."
    )

setup()
