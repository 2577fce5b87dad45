"""Whether a stored message still names the cause of a failure, however its figures have changed.

The text is all there is to go by, as karmada-scheduler or an earlier release may have written it.
"""

import re
from collections.abc import Container

from moorage.framework.errors import FitError, PlacementError
from moorage.framework.extension.verdicts import FilterResults

_Cause = set[tuple[str, ...]]

_ASIDES = re.compile(
    r" \([^()]*\)"
    r"| and \d+ more"
    r"|(?<=; )[\w.-]+/[\w.-]+: "  # The binding that is quoted as an example.
    r"|(?<=is being freed):.*"  # What is lacking changes as each victim goes.
    r"|^cannot patch \S+: "
)
_BREAKS = re.compile(r"[;,:] | and ")
_WORDS = re.compile(r"taint \{[^{}]*\}|\w+(?:[.-]\w+)*")
# An amount with any unit, a time or an address; or the identifier of a request.
_FIGURE = re.compile(r"\d.*|(?=.*\d)[0-9a-f-]{8,}")


def has_same_cause(stored: str, message: str, clusters: Container[str] = ()) -> bool:
    """Which `clusters` are named makes no difference."""
    return stored == message or _cause(stored, clusters) == _cause(message, clusters)


def still_explains(stored: str, error: PlacementError | None) -> bool:
    """Whether each reason that is stored still refuses some cluster, and together they refuse all.

    A cluster that two filters refuse may be counted under either, so a second refusal of it is no news.
    """
    results = error.diagnosis.cluster_to_result_map if isinstance(error, FitError) else None
    if not isinstance(results, FilterResults):
        return False
    told = _cause(stored.partition(": ")[2])
    holding = {reason: cause for reason in results.every_reason() if (cause := _cause(reason)) <= told}
    return set().union(*holding.values()) == told and results.all_refused_for(holding)


def _cause(message: str, clusters: Container[str] = ()) -> _Cause:
    """Its clauses without their figures. Their order often follows those, so it is left out too."""
    clauses = (_WORDS.findall(clause) for clause in _BREAKS.split(_ASIDES.sub("", message)))
    kept = ([word for word in words if word not in clusters and not _FIGURE.fullmatch(word)] for words in clauses)
    return {tuple(word.removesuffix("s") for word in words) for words in kept if words}
