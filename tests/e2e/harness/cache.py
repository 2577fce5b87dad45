"""Directories that are built once and reused by later runs."""

import fcntl
import hashlib
import shutil
from contextlib import contextmanager

from moorage.controller.local.programs import get_cache_directory

CACHE_DIRECTORY = get_cache_directory() / "e2e"


@contextmanager
def acquire_lock(name):
    """Blocks while another process holds the lock `name`."""
    CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
    with (CACHE_DIRECTORY / f"{name}.lock").open("w") as lock_file:
        fcntl.flock(lock_file, fcntl.LOCK_EX)
        yield


def ensure_directory(name, cache_key, populate):
    """Returns the directory `name`, and calls `populate(directory)` unless it was completed for `cache_key`."""
    directory = CACHE_DIRECTORY / f"{name}-{hashlib.sha256(repr(cache_key).encode()).hexdigest()[:12]}"
    marker = directory / "complete"
    with acquire_lock(name):
        if not marker.exists():
            for outdated in CACHE_DIRECTORY.glob(f"{name}-{'[0-9a-f]' * 12}"):
                shutil.rmtree(outdated)
            directory.mkdir()
            populate(directory)
            marker.touch()
    return directory
