"""Finds etcd, kube-apiserver, kubectl and helm: the user's own, or conda-forge's builds in a cache."""

import asyncio
import hashlib
import importlib.util
import os
import platform
import shutil
from dataclasses import dataclass
from pathlib import Path

from moorage.controller.errors import UserError

PACKAGES = ("etcd==3.4.16", "kubernetes-client==1.34.3", "kubernetes-helm==4.2.0", "kubernetes-server==1.34.3")
OWN_PROGRAMS_VARIABLE = "MOORAGE_PROGRAMS"
_OWN_PROGRAMS_ADVICE = f"set {OWN_PROGRAMS_VARIABLE} to a folder with your own etcd, kube-apiserver and kubectl"


class ProgramsUnavailableError(UserError):
    """The programs cannot be installed here, and the user has not named their own."""


@dataclass(frozen=True)
class Programs:
    folder: Path

    def path(self, name: str) -> Path:
        """The program in our folder, or else on PATH."""
        found = shutil.which(name, path=self.folder) or shutil.which(name)
        if found is None:
            raise UserError(f"{name} is neither in {self.folder} nor on PATH. Put it in one of the two.")
        return Path(found).absolute()


def find_programs(own: Path | None = None) -> Programs:
    """The folder given here or in MOORAGE_PROGRAMS; otherwise the pinned builds, installed on first use."""
    if os.name != "posix":
        raise ProgramsUnavailableError("A local control plane needs Linux or macOS; on Windows, use WSL.")
    folder = own or os.environ.get(OWN_PROGRAMS_VARIABLE)
    if not folder:
        return Programs(_cached_prefix() / "bin")
    if not Path(folder).is_dir():
        raise UserError(f"{folder} is not a folder. Name the one that holds etcd, kube-apiserver and kubectl.")
    return Programs(Path(folder))


def get_cache_directory() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "moorage"


def _cached_prefix() -> Path:
    cache = get_cache_directory()
    prefix = cache / f"programs-{hashlib.sha256(' '.join(PACKAGES).encode()).hexdigest()[:12]}"
    # Written last, so an interrupted install is never taken for a whole one.
    complete = prefix / "complete"
    if complete.exists():
        return prefix
    _check_installable()
    import fcntl  # Windows has none, and must get as far as the message above.

    try:
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                shutil.rmtree(prefix, ignore_errors=True)
                _install(prefix)
                complete.write_text("\n".join(PACKAGES) + "\n")
    except OSError as error:
        raise UserError(f"Cannot install into {cache}: {error}. Set XDG_CACHE_HOME to a writable folder.") from error
    return prefix


def _check_installable() -> None:
    system, machine = platform.system(), platform.machine()
    if (system, machine) != ("Linux", "x86_64"):
        raise ProgramsUnavailableError(
            f"The pinned etcd and kube-apiserver are built for Linux on x86_64, and this is {system} on {machine}. "
            f"To run a real control plane, {_OWN_PROGRAMS_ADVICE}."
        )
    if importlib.util.find_spec("rattler") is None:
        raise ProgramsUnavailableError(
            "Downloading etcd and kube-apiserver needs the `demo` extra, which is not installed. "
            f"Run `pip install '.[demo]'` in a checkout, or {_OWN_PROGRAMS_ADVICE}."
        )


def _install(prefix: Path) -> None:
    from moorage.controller.local.download import download

    try:
        asyncio.run(download(PACKAGES, prefix))
    except Exception as error:  # rattler's errors share no base class
        raise UserError(
            f"Could not install {', '.join(PACKAGES)} from conda-forge: {error}\n"
            f"Check the network and try again, or {_OWN_PROGRAMS_ADVICE}."
        ) from error
