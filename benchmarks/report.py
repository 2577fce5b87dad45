"""The figures as Markdown tables and one chart."""

import statistics
from collections.abc import Iterator, Sequence

from benchmarks.figures import Figures

_SERIES = {
    "bare standalone": ("bare client, one write", "#b8c0cc"),
    "standalone": ("moorage, standalone", "#1f6feb"),
    "bare karmada": ("bare client, two writes", "#d8dde4"),
    "karmada": ("moorage, Karmada's CRDs", "#6ea8ff"),
    "karmada-scheduler": ("karmada-scheduler", "#d9730d"),
}
_RATIOS = (
    ("Standalone rate over karmada-scheduler's", "standalone", "karmada-scheduler", "rate"),
    ("Rate on Karmada's CRDs over karmada-scheduler's", "karmada", "karmada-scheduler", "rate"),
    ("Standalone rate over the bare client's", "standalone", "bare standalone", "rate"),
    ("Rate on Karmada's CRDs over the bare client's", "karmada", "bare karmada", "rate"),
    ("karmada-scheduler's CPU over simulate's", "karmada-scheduler", "simulate", "cpu ms"),
    ("Launch to the first decision, over karmada-scheduler's", "standalone", "karmada-scheduler", "first decision s"),
)
_SINGLE_RATIOS = (
    ("Rate by node over karmada-scheduler's with estimators", "standalone by node", "karmada-scheduler by node"),
    ("The same, if moorage asks the estimators too", "karmada by node", "karmada-scheduler by node"),
    ("A lost region's rate over karmada-scheduler's backlog rate", "region lost", "karmada-scheduler/1000"),
)


def tables(figures: Figures, fleets: Sequence[int]) -> Iterator[str]:
    yield from ("| Subject | Median (lowest to highest) |", "|---|---|")
    for subject in figures.subjects():
        cells = (f"{measure} {_spread(figures.values(subject, measure))}" for measure in figures.measures(subject))
        yield f"| {subject} | {'; '.join(cells)} |"
    yield from ("", f"| Clusters | {' | '.join(map(str, fleets))} |", "|---" * (len(fleets) + 1) + "|")
    for title, top, bottom, measure in _RATIOS:
        ratios = [_ratio(figures, f"{top}/{fleet}", f"{bottom}/{fleet}", measure) for fleet in fleets]
        yield f"| {title} | {' | '.join(ratios)} |"
    for title, top, bottom in _SINGLE_RATIOS:
        if ratio := _ratio(figures, top, bottom, "rate"):
            yield from ("", f"{title}: {ratio}")


def chart(figures: Figures, fleets: Sequence[int]) -> str:
    """An SVG with a group of bars per fleet size."""
    bars = [(fleet, name) for fleet in fleets for name in _SERIES if f"{name}/{fleet}" in figures]
    scale = 420 / max((figures.median(f"{name}/{fleet}", "rate") for fleet, name in bars), default=1)
    parts, y, group = [], 26, None
    for fleet, name in bars:
        if fleet != group:
            parts.append(f'<text x="16" y="{y + 26}" font-weight="bold">{fleet:,} clusters</text>')
            y, group = y + 34, fleet
        (label, colour), rate = _SERIES[name], figures.median(f"{name}/{fleet}", "rate")
        parts.append(f'<text x="196" y="{y + 13}" text-anchor="end">{label}</text>')
        parts.append(f'<rect x="204" y="{y}" width="{rate * scale:.0f}" height="16" fill="{colour}"/>')
        parts.append(f'<text x="{210 + rate * scale:.0f}" y="{y + 13}">{rate:.0f}</text>')
        y += 20
    frame = f'viewBox="0 0 680 {y + 12}" width="680" font-family="sans-serif" font-size="13" fill="#1f2328"'
    title = '<text x="16" y="24" font-size="15" font-weight="bold">Bindings placed per second, from a backlog</text>'
    backdrop = '<rect width="100%" height="100%" fill="#fff"/>'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', backdrop, title, *parts, "</svg>\n"])


def _ratio(figures: Figures, top: str, bottom: str, measure: str) -> str:
    """Round by round, where both were measured in the same rounds."""
    if top not in figures or bottom not in figures:
        return ""
    tops, bottoms = figures.values(top, measure), figures.values(bottom, measure)
    if bottom.startswith("simulate/") or len(tops) != len(bottoms):
        return _spread([statistics.median(tops) / statistics.median(bottoms)])
    return _spread([a / b for a, b in zip(tops, bottoms, strict=True)])


def _spread(values: Sequence[float]) -> str:
    middle = f"{statistics.median(values):.4g}"
    return f"{middle} ({min(values):.4g} to {max(values):.4g})" if len(values) > 1 else middle
