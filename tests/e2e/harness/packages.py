"""Downloads conda-forge and Debian packages into the cache. Nothing is installed on the host."""

import asyncio
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from moorage.controller.local import find_programs
from moorage.controller.local.download import install_packages
from moorage.controller.local.programs import PACKAGES
from tests.e2e.harness.cache import ensure_directory
from tests.e2e.harness.commands import run_command

[KUBERNETES_VERSION] = (spec.partition("==")[2] for spec in PACKAGES if spec.startswith("kubernetes-server=="))
_CONDA_PACKAGES = (f"kubernetes-node=={KUBERNETES_VERSION}", "buildah==1.43.0")
# buildah does not start without netavark. busybox provides `ip`, and catatonit is both PID 1 and the pause container.
_DEBIAN_PACKAGES = ("busybox-static", "catatonit", "containerd", "containernetworking-plugins", "netavark", "runc")


@dataclass(frozen=True)
class Tools:
    conda_prefix: Path
    debian_root: Path
    control_plane_directory: Path

    @property
    def search_path(self):
        """A value for PATH that finds these tools, and this checkout's `moorage`, before the host's programs."""
        debian_directories = [self.debian_root / "usr" / name for name in ("bin", "sbin")]
        directories = [self.control_plane_directory, *debian_directories, self.conda_prefix / "bin"]
        return os.pathsep.join(map(str, [Path(sys.executable).parent, *directories, os.environ["PATH"]]))


def install_tools():
    return Tools(
        ensure_directory("conda", _CONDA_PACKAGES, lambda prefix: install_conda_packages(_CONDA_PACKAGES, prefix)),
        ensure_directory("debian", _DEBIAN_PACKAGES, lambda root: unpack_debian_packages(_DEBIAN_PACKAGES, root)),
        find_programs().folder,
    )


def install_conda_packages(specs, prefix, runtime_prefix=None):
    asyncio.run(install_packages(specs, prefix, runtime_prefix=runtime_prefix))


def unpack_debian_packages(names, root, *, with_dependencies=False):
    """Extracts the packages `names` from the host's apt sources into `root`, and runs no maintainer script."""
    for name in ("bin", "sbin", "lib", "lib64"):
        (root / "usr" / name).mkdir(parents=True)
        (root / name).symlink_to(f"usr/{name}")
    with tempfile.TemporaryDirectory(dir=root) as temporary:
        state = Path(temporary)
        for name in ("lists", "archives"):
            (state / name / "partial").mkdir(parents=True)
        (state / "status").touch()
        # With an empty status file, apt resolves dependencies as if nothing were installed.
        options = {
            "Dir::State": state,
            "Dir::State::status": state / "status",
            "Dir::Cache": state,
            "APT::Sandbox::User": "root",
        }
        apt = ["apt-get", "--quiet", "--yes", *(f"--option={key}={value}" for key, value in options.items())]
        # An unrelated source may be unreachable. If a required one is, the download fails.
        run_command(*apt, "update", check=False)
        action = ("install", "--download-only", "--no-install-recommends") if with_dependencies else ("download",)
        run_command(*apt, *action, *names, cwd=state / "archives")
        extract = 'dpkg-deb --fsys-tarfile "$0" | tar --extract --keep-directory-symlink --directory "$1"'
        for package in sorted(state.glob("archives/*.deb")):
            run_command("bash", "-o", "pipefail", "-c", extract, package, root)
