"""A study as plain text, in kubectl's columns: quick at any length, and each row a line for grep."""

from collections.abc import Container, Iterator

from moorage.controller.commands.simulate.study import Question, Study
from moorage.controller.kube.resources import Json
from moorage.controller.output.text import columns, counted, refused_clusters, some_of
from moorage.controller.snapshot.comparison import NOT_DECIDED, Comparison, Move, Unplaced
from moorage.controller.snapshot.use import ClusterUse, Use, resources_of
from moorage.framework import Binding, Targets
from moorage.framework.host import Simulation

_CLUSTERS_PER_CELL = 8
_ROWS_PER_SECTION = 40
_BINDINGS_PER_FAILURE = 5
_RESOURCE_COLUMNS = 4


def scenario(question: Question) -> str:
    """Such as `without cluster alder, region west`; empty if nothing is taken away."""
    lost = [f"cluster {name}" for name in question.without_clusters]
    lost += [f"region {name}" for name in question.without_regions]
    return f"without {', '.join(lost)}" if lost else ""


def placements(study: Study) -> Iterator[str]:
    """Every binding and where it is."""
    comparison = study.comparison
    bindings = comparison.after.bindings.values()
    reasons = {each.binding.key: each.reason for each in comparison.unplaced}
    moved = {b.key: was for b in comparison.changed if (was := comparison.was(b)) and was != b.previous}
    rows = [["BINDING", "REASON", "READY", "CLUSTERS", "WAS", "LEAVING", "NOTE"]]
    for binding in bindings:
        stored = binding.record.reason or NOT_DECIDED
        reason = reasons.get(binding.key) or ("LeftAlone" if comparison.is_exempt(binding) else stored)
        earlier = _placement(moved[binding.key]) if binding.key in moved else ""
        ready = study.running[binding.key].ready if binding.key in study.running else ""
        on_the_way = _on_the_way(study, Move(binding, comparison.was(binding)))
        rows.append([binding.key, reason, ready, _placement(binding.previous), earlier, *on_the_way])
    yield from _table(rows, always=("BINDING", "REASON", "CLUSTERS"))
    yield from _not_running(study)
    for each in comparison.unplaced:
        yield ""
        yield from _explained(study, each)
    yield from _notes(study)
    wanted = sum(not comparison.is_exempt(binding) for binding in bindings)
    yield ""
    fleet = counted(len(comparison.after.clusters), "cluster")
    yield f"{wanted - len(reasons):,} of {counted(wanted, 'binding')} placed, in a fleet of {fleet}."


def changes(study: Study) -> Iterator[str]:
    """What moves, what does not fit, and how full the clusters get."""
    comparison = study.comparison
    yield _headline(study.question, comparison)
    if overfull := sum(use.is_overfilled for use in study.use):
        yield f"{counted(overfull, 'cluster')} would be filled past 100%."
    if comparison.moves:
        yield from ("", "Moves")
        # Those that cost something must not be cut off.
        shown = sorted(comparison.moves, key=lambda move: not study.course.leaves_state(move))[:_ROWS_PER_SECTION]
        rows = [[move.binding.key, *_from_and_to(move), *_on_the_way(study, move)] for move in shown]
        yield from _indented(_table([["BINDING", "FROM", "TO", "LEAVING", "NOTE"], *rows]), len(comparison.moves))
    for title, newly in (("No longer fits", True), ("Also unplaced" if comparison.broken else "Unplaced", False)):
        if unplaced := [each for each in comparison.unplaced if each.newly is newly]:
            yield from ("", title)
            lines = (line for each in unplaced[:_ROWS_PER_SECTION] for line in _explained(study, each))
            yield from _indented(lines, len(unplaced))
    yield from _notes(study)
    yield from _not_running(study)
    if study.use:
        yield from ("", "Use per cluster")
        yield from _indented(columns(_use_rows(study.use)), len(study.use))


def ranking(study: Study) -> Iterator[str]:
    kind, failures = study.question.each_failure, study.failures
    fatal = [failure for failure in failures if failure.broken]
    lead = f"{lost}, the" if (lost := scenario(study.question)) else "the"
    yield _sentence(
        f"{lead} fleet survives {len(failures) - len(fatal):,} of {counted(len(failures), f'{kind} failure')}"
    )
    if unplaced := len(study.comparison.unplaced):
        yield f"Unplaced even with no such failure, and not counted: {counted(unplaced, 'binding')}."
    shown = failures[: max(len(fatal), _ROWS_PER_SECTION)]
    rows = [[kind.upper(), "SURVIVED", "UNPLACED", "REPLICAS LOST", "MOVED", "LEAVE STATE BEHIND"]]
    for f in shown:
        counts = map(str, (len(f.broken), f.replicas_lost, f.moved))
        rows.append([f.name, "no" if f.broken else "yes", *counts, some_of(f.leave_state, 2)])
    yield ""
    yield from _table(rows)
    if len(failures) > len(shown):
        yield f"... and {len(failures) - len(shown):,} more that it survives"
    for failure in fatal[:_ROWS_PER_SECTION]:
        yield from ("", f"Without {failure.name}")
        lines = (f"{u.binding.key}: {u.reason}: {u.message}" for u in failure.broken[:_BINDINGS_PER_FAILURE])
        yield from _indented(lines, len(failure.broken), _BINDINGS_PER_FAILURE)


def _headline(question: Question, comparison: Comparison) -> str:
    moved = sum(bool(move.was) for move in comparison.moves)
    parts = {
        "would move": moved,
        "would be placed for the first time": len(comparison.moves) - moved,
        "would no longer fit": len(comparison.broken),
        "would stay unplaced": len(comparison.unplaced) - len(comparison.broken),
    }
    outcome = ", ".join(f"{count:,} {what}" for what, count in parts.items() if count) or "none would move"
    lead = f"{lost}: " if (lost := scenario(question)) else ""
    return _sentence(f"{lead}of {counted(len(comparison.after.bindings), 'binding')}, {outcome}")


def _on_the_way(study: Study, move: Move) -> tuple[str, str]:
    """What keeps running until the new replicas are ready, and what else to know."""
    leaving = study.course.leaving.get(move.binding.key)
    return _placement(leaving) if leaving else "", "; ".join(study.course.marks(move))


def _table(rows: list[list[str]], always: Container[str] = ()) -> Iterator[str]:
    """Without the columns that are empty, and with a dash in each gap."""
    kept = [at for at, title in enumerate(rows[0]) if title in always or any(row[at] for row in rows[1:])]
    last = [max((at for at in kept if row[at]), default=0) for row in rows]
    return columns([[row[at] or "-" * (at < end) for at in kept] for row, end in zip(rows, last, strict=True)])


def _not_running(study: Study) -> Iterator[str]:
    found = study.running.items()
    lines = [f"{key}: {r.reason}: {r.message}" for key, r in found if not r.holds and r.reason != "Completed"]
    if lines:
        yield from ("", "Not running")
        yield from (f"  {line}" for line in lines[:_ROWS_PER_SECTION])
        yield from [f"  ... and {len(lines) - _ROWS_PER_SECTION:,} more"] * (len(lines) > _ROWS_PER_SECTION)


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _indented(lines: Iterator[str], total: int, shown: int = _ROWS_PER_SECTION) -> Iterator[str]:
    yield from (f"  {line}" for line in lines)
    if total > shown:
        yield f"  ... and {total - shown:,} more; --report FILE.html has them all"


def _placement(targets: Targets) -> str:
    names = sorted(targets)[:_CLUSTERS_PER_CELL]
    text = ",".join(f"{name}={targets[name]}" if targets[name] else name for name in names)
    return f"{text},+{len(targets) - len(names)} more" if len(targets) > len(names) else text or "<none>"


def _from_and_to(move: Move) -> tuple[str, str]:
    """What each cluster loses, and what each gains."""
    losses: dict[str, int] = {}
    gains: dict[str, int] = {}
    for name, was, now in move.changes():
        change = (now or 0) - (was or 0)
        (losses if change < 0 or now is None else gains)[name] = abs(change)
    return _placement(losses) if losses else "-", _placement(gains) if gains else "-"


def _notes(study: Study) -> Iterator[str]:
    claiming = (b for b in study.comparison.after.bindings.values() if any(g.rules.is_selective for g in b.pod_groups))
    if notes := [f"{b.key}: {note}" for b in claiming for note in _decision(study.simulation, b).get("notes", ())]:
        yield from ("", "Notes")
        yield from _indented(iter(notes[:_ROWS_PER_SECTION]), len(notes))


def _decision(simulation: Simulation, binding: Binding) -> Json:
    return (simulation.bindings[binding.key].get("status") or {}).get("decision") or {}


def _explained(study: Study, unplaced: Unplaced) -> Iterator[str]:
    binding = unplaced.binding
    short = f" ({unplaced.missing:,} of {counted(binding.replicas, 'replica')} missing)" if unplaced.missing else ""
    yield f"{binding.key}: {unplaced.reason}{short}"
    yield f"  {unplaced.message}"
    yield from (f"  {line}" for line in rejections(study.simulation, binding))


def rejections(simulation: Simulation, binding: Binding) -> Iterator[str]:
    if binding.record.scheduled:
        return
    for rejection in _decision(simulation, binding).get("rejections", ()):
        if refused := refused_clusters(rejection):
            detail = f" ({rejection['detail']})" if rejection.get("detail") else ""
            yield f"{rejection.get('plugin', 'A plugin')} refused {refused}{detail}"


def _use_rows(uses: list[ClusterUse]) -> list[list[str]]:
    """The clusters that are gone, then those whose use changes, the fullest first."""
    ranked = sorted(uses, key=lambda use: (bool(use.after), use.before == use.after, -_fullest(use.after)))
    shown = ranked[:_ROWS_PER_SECTION]
    resources = resources_of(shown)[:_RESOURCE_COLUMNS]
    rows = [["CLUSTER", "REGION", *map(str.upper, resources), "BINDINGS", ""]]
    for name, region, before, after in shown:
        cells = [_arrow(_percent(before, resource), _percent(after, resource)) for resource in resources]
        bindings = _arrow(*(str(side.bindings) if side else "-" for side in (before, after)))
        rows.append([name, region or "-", *cells, bindings, "lost" if not after else "" if before else "new"])
    return rows


def _fullest(use: Use | None) -> float:
    return use.fullest if use else 0.0


def _percent(use: Use | None, resource: str) -> str:
    share = use.share(resource) if use else None
    return "-" if share is None else f"{share:.0%}"


def _arrow(before: str, after: str) -> str:
    if before == after or before == "-":
        return after
    return f"was {before}" if after == "-" else f"{before} -> {after}"
