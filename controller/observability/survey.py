"""Gauges whose values only another thread may read, and that are too many to read in one go."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

log = logging.getLogger(__name__)

_SLICE_SECONDS = 0.005
_PATIENCE_SECONDS = 2.0


class Sample(NamedTuple):
    name: str
    labels: tuple[str, ...]
    value: float


class Survey(Collector):
    """A scrape has them read afresh, slice by slice. If that takes too long, it gets the last whole reading."""

    def __init__(
        self,
        gauges: Mapping[str, tuple[str, Sequence[str]]],
        read: Callable[[], Iterator[list[Sample]]],
        post: Callable[[Callable[[], None]], object],
        is_wanted: Callable[[], bool],
    ) -> None:
        """`gauges` has the help and the labels of each. `post` hands work to the thread that may `read`."""
        self._gauges = gauges
        self._read = read
        self._post = post
        self._is_wanted = is_wanted
        self._last: list[Sample] = []
        self._idle = threading.Event()
        self._idle.set()

    def collect(self) -> Iterator[Metric]:
        if not self._is_wanted():
            self._last = []
            return
        if self._idle.is_set():
            self._idle.clear()
            self._post(lambda: self._read_on(self._read(), []))
        self._idle.wait(_PATIENCE_SECONDS)
        families = {name: GaugeMetricFamily(name, text, labels=labels) for name, (text, labels) in self._gauges.items()}
        for name, labels, value in self._last:
            families[name].add_metric(labels, value)
        yield from families.values()

    def _read_on(self, steps: Iterator[list[Sample]], found: list[Sample]) -> None:
        pause_at = time.monotonic() + _SLICE_SECONDS
        try:
            for samples in steps:
                found.extend(samples)
                if time.monotonic() >= pause_at:
                    self._post(lambda: self._read_on(steps, found))
                    return
        except Exception:
            # The thread that was asked has better things to do than to end over a metric.
            log.exception("Some metrics could not be read")
        self._last = found
        self._idle.set()
