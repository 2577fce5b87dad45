"""How long the command takes to answer when it has nothing to do."""

import resource
import subprocess
import sys
import time

from benchmarks.figures import Figures

_BARE = ("-c", "pass")
_FLAGS = ("--version", "--help")


def measure(figures: Figures, *, runs: int) -> None:
    """Each flag by turns with a bare Python, after a round that fills the caches."""
    for flag in _FLAGS:
        _seconds("-m", "moorage", flag)
    for _ in range(runs):
        for flag in _FLAGS:
            bare, bare_cpu = _seconds(*_BARE)
            took, cpu = _seconds("-m", "moorage", flag)
            run = {"bare python s": bare, "s over bare": took - bare, "cpu s over bare": cpu - bare_cpu}
            figures.add(f"command/{flag}", run)


def _seconds(*arguments: str) -> tuple[float, float]:
    """By the clock, and of CPU."""
    began, cpu_before = time.perf_counter(), _cpu_of_children()
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began, _cpu_of_children() - cpu_before


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
