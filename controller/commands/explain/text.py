"""An explanation for a person: the verdict, then the evidence, then what would help."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rich.text import Text

from moorage.controller.commands.explain.model import TOTALS, ClusterReport, Explanation, Refusal, Remedy, TermReport
from moorage.controller.output.terminal import Cell, Page
from moorage.controller.output.text import counted, shares, some_of
from moorage.controller.snapshot.probe import Decision
from moorage.framework import Reason

_ROWS = 12
_DETAILS = 3
_ONE_POD = ("pods", "1")
_STRATEGIES = {
    "Duplicated": "on every chosen cluster",
    "StaticWeight": "divided by static weights",
    "DynamicWeight": "divided by free room",
    "Aggregated": "packed into few clusters",
}
_HEADLINES = {
    Reason.SUCCESS: ("fits", "green"),
    Reason.PARTIALLY_SCHEDULED: ("fits only in part", "yellow"),
    Reason.WAITING: ("is waiting", "yellow"),
    Reason.INVALID_SPEC: ("is invalid", "red"),
    Reason.SCHEDULER_ERROR: ("could not be decided", "red"),
}


def print_explanation(page: Page, explanation: Explanation, *, everything: bool, cluster: str | None) -> None:
    _verdict(page, explanation)
    for term in explanation.terms:
        if term.name and (term.error or cluster):
            page.heading(f"Term {term.name} {'fails' if term.error else 'is used'}")
            if term.error:
                page.line(term.error, indent=2)
        if cluster:
            for report in term.clusters:
                _one_cluster(page, report)
        else:
            _candidates(page, explanation, term, None if everything else _ROWS)
            _refusals(page, term, None if everything else _ROWS)
    if explanation.division:
        page.heading("Why these numbers" if explanation.replicas else "Why these clusters")
        page.line(" ".join(explanation.division), indent=2)
    _remedies(page, explanation)


def _verdict(page: Page, explanation: Explanation) -> None:
    decision = explanation.decision
    words, colour = _HEADLINES.get(Reason(decision.reason), ("cannot be placed", "red"))
    name = "/".join(filter(None, (explanation.namespace, explanation.name)))
    placed = decision.reason == Reason.SUCCESS
    outcome = f": {shares(decision.clusters)}" if placed else f" ({decision.reason})"
    page.line(Text.assemble((f"{name} ", "bold"), (words, f"bold {colour}"), (outcome, "bold")))
    if not placed:
        page.line(decision.message, indent=2)
    page.line()
    page.table([(Text(label, "dim"), fact) for label, fact in _facts(explanation)])


def _facts(explanation: Explanation) -> Iterator[tuple[str, Cell]]:
    decision, stored = explanation.decision, explanation.stored
    if explanation.replicas:
        yield "Wants", f"{counted(explanation.replicas, 'replica')}, {_STRATEGIES[explanation.strategy]}"
    if requests := [f"{name} {amount}" for name, amount in explanation.requests.items() if (name, amount) != _ONE_POD]:
        yield "Each", ", ".join(requests)
    if decision.reason != Reason.SUCCESS and decision.clusters:
        yield "Runs on", shares(decision.clusters)
    if stored is None:
        yield "Stored", "no decision yet"
    elif explanation.differs:
        yield "Stored", Text(f"differs from what would be decided now: {_stored(stored)}", "yellow")
    elif stored.reason != Reason.SUCCESS and stored.message != decision.message:
        yield "Stored", f"its cause stands, so it keeps an earlier wording: {stored.message}"
    else:
        yield "Stored", "the same"
    if move := explanation.move:
        each = [f"{each.replicas or 'the copy'} on {each.name} since {each.since}" for each in move.leaving]
        yield "Leaving", f"{some_of(each)}{move.reason and f' ({move.reason})'}, until {move.waits_for}"
    if running := explanation.running:
        yield "Running", running.message if running.status else f"no ({running.reason}): {running.message}"
    for note in explanation.notes:
        yield "Note", note


def _stored(stored: Decision) -> str:
    term = f", term {stored.term}" if stored.term else ""
    failure = f" ({stored.reason}: {stored.message})" if stored.reason not in ("", Reason.SUCCESS) else ""
    return f"{shares(stored.clusters)}{term}{failure}"


def _candidates(page: Page, explanation: Explanation, term: TermReport, limit: int | None) -> None:
    feasible = [cluster for cluster in term.clusters if cluster.verdict != "Refused"]
    if not feasible:
        return
    chosen = [cluster for cluster in feasible if cluster.verdict == "Chosen"]
    # Runners-up show what the last chosen cluster beat, so a few always get a row.
    others = feasible[len(chosen) :]
    shown = feasible if limit is None else (chosen[: limit - min(len(others), 3)] + others)[:limit]
    _section(page, term, f"{len(feasible):,} of {counted(len(term.clusters), 'cluster')} passed the filters")
    columns = {
        "REPLICAS": [_share(cluster) for cluster in shown],
        "BEFORE": [_number(cluster.before) for cluster in shown],
        "WEIGHT": [_number(cluster.static_weight) for cluster in shown],
        "ROOM": [str(cluster.room.replicas) if cluster.room else "any" for cluster in shown],
        "BOUNDS": [_bounds(cluster, explanation) for cluster in shown],
        "SCORE": [_number(cluster.score) for cluster in shown],
    }
    columns = {title: cells for title, cells in columns.items() if set(cells) not in ({"-"}, {"any"})}
    names = [Text(cluster.name, "green" if cluster.verdict == "Chosen" else "") for cluster in shown]
    rows = zip(names, *columns.values(), (_remark(cluster, term) for cluster in shown), strict=True)
    page.table(rows, ("CLUSTER", *columns, ""), right=range(1, len(columns) + 1))
    if hidden := len(feasible) - len(shown):
        also_chosen = len(chosen) - sum(cluster.verdict == "Chosen" for cluster in shown)
        page.line(f"and {hidden:,} more, {also_chosen:,} of them chosen (--all lists them)", "dim", indent=2)
    _sources(page, shown)
    _scores(page, shown)


def _sources(page: Page, shown: list[ClusterReport]) -> None:
    sources: dict[str, list[str]] = defaultdict(list)
    for cluster in shown:
        if cluster.room:
            sources[cluster.room.source].append(cluster.name)
    if sources.keys() - {TOTALS}:
        each = (f"from {source} for {some_of(names)}" for source, names in sources.items())
        page.line(f"Room is counted {'; '.join(each)}.", "dim", indent=2)


def _share(cluster: ClusterReport) -> str:
    return "yes" if cluster.replicas == 0 else _number(cluster.replicas)


def _number(value: int | None) -> str:
    return "-" if value is None else str(value)


def _bounds(cluster: ClusterReport, explanation: Explanation) -> str:
    """Only where Select tightened what the room allows."""
    if cluster.least is None or not explanation.replicas or explanation.strategy == "Duplicated":
        return "-"
    capacity = cluster.room.replicas + (cluster.before or 0) if cluster.room else explanation.replicas
    most = explanation.replicas if cluster.most is None else min(cluster.most, explanation.replicas)
    return f"{cluster.least}..{most}" if cluster.least or most < min(capacity, explanation.replicas) else "-"


def _remark(cluster: ClusterReport, term: TermReport) -> str:
    room, added = cluster.room, (cluster.replicas or 0) - (cluster.before or 0)
    remarks = [f"overflow {cluster.overflow}"] if cluster.overflow else []
    if cluster.static_weight == 0 and not cluster.replicas:
        remarks.append("no weight")
    elif room and room.detail and (term.error or room.replicas <= added):
        remarks.append(room.detail)
    elif cluster.verdict == "Feasible" and not term.error:
        remarks.append("not selected")
    return "; ".join(remarks)


def _scores(page: Page, shown: list[ClusterReport]) -> None:
    plugins = [name for name in shown[0].scores if any(c.scores[name].raw or c.scores[name].weighted for c in shown)]
    if len(plugins) == 1 and all(cluster.scores[plugins[0]].raw == cluster.score for cluster in shown):
        page.line(f"The scores are all from {plugins[0]}.", "dim", indent=2)
        return
    # As many plugins side by side as the page holds.
    tables: list[dict[str, list[str]]] = [{}]
    left = room = page.width - 2 - max(len("raw -> weighted"), *(len(cluster.name) for cluster in shown))
    for plugin in plugins:
        cells = [f"{cluster.scores[plugin].raw} -> {cluster.scores[plugin].weighted}" for cluster in shown]
        width = 2 + max(map(len, (plugin, *cells)))
        if width > left and tables[-1]:
            tables.append({})
            left = room
        tables[-1][plugin], left = cells, left - width
    for columns in filter(None, tables):
        page.line()
        rows = zip((cluster.name for cluster in shown), *columns.values(), strict=True)
        page.table(rows, ("raw -> weighted", *columns), right=range(1, len(columns) + 1))


def _refusals(page: Page, term: TermReport, limit: int | None) -> None:
    refused = [cluster for cluster in term.clusters if cluster.verdict == "Refused"]
    if not refused:
        return
    _section(page, term, f"{counted(len(refused), 'cluster')} refused")
    if limit is not None and len(refused) > limit:
        page.table(_by_plugin(refused), right=(0,))
        return
    alike: dict[tuple[tuple[str, str], ...], list[str]] = defaultdict(list)
    for cluster in refused:
        alike[tuple((refusal.plugin, _why(refusal)) for refusal in cluster.refusals)].append(cluster.name)
    for refusals, names in sorted(alike.items(), key=lambda item: (len(item[0]), len(item[1]))):
        page.line(", ".join(names), indent=2)
        page.table(((Text(plugin, "red"), why) for plugin, why in refusals), indent=4)


def _by_plugin(refused: list[ClusterReport]) -> Iterator[tuple[Cell, ...]]:
    """A cluster counts under every filter that refuses it."""
    groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for cluster in refused:
        for refusal in cluster.refusals:
            groups[refusal.plugin][_why(refusal)].append(cluster.name)
    for plugin, details in groups.items():
        largest = sorted(details.items(), key=lambda item: -len(item[1]))
        for why, names in largest[:_DETAILS]:
            yield f"{len(names):,}", Text(plugin, "red"), Text.assemble(why, (f"\n{some_of(sorted(names), 3)}", "dim"))
        if rest := largest[_DETAILS:]:
            count = sum(len(names) for _, names in rest)
            yield f"{count:,}", Text(plugin, "red"), f"for {counted(len(rest), 'other reason')} (--all lists them)"


def _why(refusal: Refusal) -> str:
    return refusal.detail or re.sub(r"^cluster\(s\) ", "", refusal.reason)


def _section(page: Page, term: TermReport, title: str) -> None:
    page.heading(f"Term {term.name}: {title}" if term.name else title)


def _one_cluster(page: Page, cluster: ClusterReport) -> None:
    verdicts = {
        "Chosen": f"is chosen, with {counted(cluster.replicas, 'replica')}" if cluster.replicas else "is chosen",
        "Selected": "passes the filters and Select, but is given nothing",
        "Feasible": "passes the filters, but is not selected",
        "Refused": f"is refused ({cluster.code})",
    }
    page.heading(f"{cluster.name} {verdicts[cluster.verdict]}")
    facts: list[tuple[Cell, Cell]] = [(Text(r.plugin, "red"), _why(r)) for r in cluster.refusals]
    if cluster.before is not None:
        facts.append(("Before", counted(cluster.before, "replica")))
    if room := cluster.room:
        facts.append(("Room", f"{room.replicas:,} more, by {room.plugin}{room.detail and ': '}{room.detail}"))
        facts.extend(("", f"{n:,} more, by {plugin}") for plugin, n in room.by_plugin.items() if plugin != room.plugin)
        facts.append(("Counted from", room.source))
    elif not cluster.refusals:
        facts.append(("Room", "nothing sets a limit"))
    if cluster.least is not None:
        facts.append(("Bounds", f"{cluster.least} to {'any number' if cluster.most is None else cluster.most}"))
    optional = {"Weight": cluster.static_weight, "Overflow": cluster.overflow, "Score": cluster.score}
    page.table(facts + [(label, str(value)) for label, value in optional.items() if value is not None])
    if cluster.scores:
        page.line()
        rows = [(name, str(s.raw), str(s.normalized), str(s.weighted)) for name, s in cluster.scores.items()]
        page.table(rows, ("PLUGIN", "RAW", "NORMALIZED", "WEIGHTED"), right=(1, 2, 3))


def _remedies(page: Page, explanation: Explanation) -> None:
    decision = explanation.decision
    if explanation.remedies:
        helps = any(remedy.fixes or remedy.kind == "Edit" for remedy in explanation.remedies)
        failed = decision.reason != Reason.SUCCESS
        page.heading("What would help (each was tried)" if failed and helps else "Near misses")
        for remedy in explanation.remedies:
            page.line(remedy.change, indent=2)
            page.line(_result(remedy, decision), indent=4)


def _result(remedy: Remedy, decision: Decision) -> Text:
    lead = "Without that," if remedy.kind == "Refusal" else "Then"
    if remedy.fixes and remedy.result == decision:
        return Text(f"{lead} the decision is the same.", "dim")
    if remedy.fixes:
        return Text(f"{lead} it fits: {shares(remedy.result.clusters, 4)}", "green")
    if remedy.result.reason == Reason.PARTIALLY_SCHEDULED:
        return Text(f"{lead} part of it fits: {shares(remedy.result.clusters, 4)}", "yellow")
    return Text(f"{lead} it still fails: {remedy.result.message}", "yellow")
