"""From the command line to a study, and from that to what is printed."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from moorage.controller.commands.simulate import listing, text
from moorage.controller.commands.simulate.failures import Witness
from moorage.controller.commands.simulate.html_report import report_html
from moorage.controller.commands.simulate.report_data import ReportData
from moorage.controller.commands.simulate.study import Question, Study, run_study
from moorage.controller.errors import UserError
from moorage.controller.manifests.objects import read_manifests
from moorage.controller.output.text import note, printable
from moorage.controller.snapshot.dumps import apply_dumps
from moorage.controller.snapshot.objects import Snapshot, from_manifests, read_live, suggest_mode
from moorage.controller.snapshot.view import Rules, check_estimator, configured
from moorage.framework.host import NOTHING


class Sources(NamedTuple):
    files: Sequence[str]
    live: bool
    kubeconfig: Path | None
    context: str | None
    rules: Rules
    dumps: Mapping[str, str] = NOTHING


def run_simulate(sources: Sources, question: Question, output: str | None, report: Path | None) -> Study:
    if report:
        _check_report_path(report)
    with _rare_collections():
        data = ReportData()
        study = asyncio.run(_study(sources, question, data.witness if report else None))
        if report:
            _write_report(report, report_html(data.of(study)))
        _print(study, output, as_changes=sources.live or bool(text.scenario(question)))
    return study


async def _study(sources: Sources, question: Question, witness: Witness | None) -> Study:
    rules = sources.rules
    found = read_manifests(sources.files, note)
    async with _server(sources) if sources.live else nullcontext() as live:
        files = from_manifests(found, note, live.mode if live else rules.mode, rules.preset)
        apply_dumps(sources.dumps, *filter(None, (live, files)))
        base = live or files
        if not live:
            suggest_mode(files, rules.mode, note)
        if not (base.bindings or files.bindings):
            note("the input holds no ResourceBinding or ClusterResourceBinding")
        async with configured(base, rules) as configuration:
            study = await run_study(question, live, files, configuration, note, witness)
    check_estimator(base, rules, study.simulation.scheduler.handle.bindings.values())
    return study


@asynccontextmanager
async def _server(sources: Sources) -> AsyncIterator[Snapshot]:
    from moorage.controller.kube.client import connect

    async with connect(sources.kubeconfig, sources.context) as client:
        yield await read_live(client, sources.rules.mode)


def _print(study: Study, output: str | None, *, as_changes: bool) -> None:
    each_failure = study.question.each_failure
    if output and each_failure:
        listing.write_failures(sys.stdout.buffer, output, each_failure, study.failures)
    elif output:
        listing.write_bindings(sys.stdout.buffer, output, (each.unpack() for each in study.at_once.bindings.values()))
    else:
        view = text.ranking if each_failure else text.changes if as_changes else text.placements
        sys.stdout.buffer.writelines(f"{printable(line)}\n".encode() for line in view(study))
    sys.stdout.buffer.flush()


def _check_report_path(path: Path) -> None:
    """Before the work, which may be long. The suffix keeps a slip from overwriting a manifest."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"--report: {path} does not end in .html. Give a name such as report.html.")
    if not path.parent.is_dir():
        raise UserError(f"--report: there is no folder {path.parent}. Create it first.")


def _write_report(path: Path, page: bytes) -> None:
    try:
        path.write_bytes(page)
    except OSError as error:
        raise UserError(f"--report: {path} cannot be written: {error.strerror}") from None


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Nearly all that a run keeps, it keeps to the end, so looking for garbage in it at the usual pace is wasted."""
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000, 100, 100)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
