"""Installs conda-forge packages without conda. Imported only when needed: py-rattler is an extra."""

import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

import rattler
from rattler.install import InstallerReporter
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TaskID, TextColumn

# kubernetes-server depends on the kubelet's package, 42 MB that nothing here runs.
_UNUSED = {"kubernetes-node"}


class _ProgressBars(InstallerReporter):
    """One bar a package. rattler hands back the number that each `on_*_start` returns."""

    def __init__(self, progress: Progress, sizes: dict[str, int | None]) -> None:
        self._progress = progress
        self._bars = {name: progress.add_task(name, total=size) for name, size in sizes.items()}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return self._bars[package_name]

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._progress.update(TaskID(download_idx), completed=progress, total=total)


async def download(packages: Sequence[str], prefix: Path) -> None:
    message = f"Installing etcd, kube-apiserver, kubectl and helm into {prefix} (once, about 130 MB)"
    Console(stderr=True).print(message, markup=False)
    await install_packages(packages, prefix, excluded=_UNUSED)


async def install_packages(
    packages: Sequence[str], prefix: Path, *, excluded: Collection[str] = (), runtime_prefix: Path | None = None
) -> None:
    """Installs `packages` and their dependencies, except those named in `excluded`, into `prefix`.

    Paths embedded in the installed files point to `runtime_prefix`, which defaults to `prefix`.
    """
    console = Console(stderr=True)
    # Inside the prefix, so that whoever clears an interrupted install clears its half-fetched files too.
    scratch = prefix / "downloads"
    scratch.mkdir(parents=True)
    with console.status("Reading the conda-forge index"):
        solved = await rattler.solve(
            ["conda-forge"],
            packages,
            gateway=rattler.Gateway(cache_dir=scratch),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
    records = [record for record in solved if record.name.normalized not in excluded]
    with Progress(TextColumn("{task.description}"), BarColumn(), DownloadColumn(), console=console) as progress:
        sizes = {record.name.normalized: record.size for record in records}
        # The protocol's other callbacks do nothing by design, which mypy takes for abstract.
        bars = _ProgressBars(progress, sizes)  # type: ignore[abstract]
        await rattler.install(
            records,
            prefix,
            cache_dir=scratch,
            show_progress=False,
            reporter=bars,
            alternative_target_prefix=runtime_prefix,
        )
    shutil.rmtree(scratch)
