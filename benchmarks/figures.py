"""Measurements by subject, kept in a file as they come so that a run can be made in parts."""

import json
import statistics
from collections.abc import Mapping
from pathlib import Path


class Figures:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._runs: dict[str, list[Mapping[str, float]]] = json.loads(path.read_text()) if path.exists() else {}
        self._renewed: set[str] = set()

    def __contains__(self, subject: str) -> bool:
        return subject in self._runs

    def subjects(self) -> list[str]:
        return list(self._runs)

    def add(self, subject: str, run: Mapping[str, float]) -> None:
        """The first new run of a subject replaces those in the file."""
        if subject not in self._renewed:
            self._renewed.add(subject)
            self._runs[subject] = []
        self._runs[subject].append(run)
        self._path.write_text(json.dumps(self._runs, indent=1))
        print(f"{subject}: {', '.join(f'{name} {value:.4g}' for name, value in run.items())}", flush=True)

    def measures(self, subject: str) -> list[str]:
        return list(self._runs[subject][0])

    def values(self, subject: str, measure: str) -> list[float]:
        return [run[measure] for run in self._runs[subject]]

    def median(self, subject: str, measure: str) -> float:
        return statistics.median(self.values(subject, measure))
