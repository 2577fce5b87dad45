"""client-go's `rest_client_requests_total`."""

from collections import Counter
from collections.abc import Iterator, Mapping

from prometheus_client.core import CounterMetricFamily, Metric
from prometheus_client.registry import Collector

RequestCounts = Mapping[tuple[str, str, str], int]
"""By status code, method and host."""


class RequestMetrics(Collector):
    """Sums the counts of several clients at scrape time, so that a request takes no lock."""

    def __init__(self) -> None:
        self._sources: list[RequestCounts] = []

    def add_source(self, counts: RequestCounts) -> None:
        self._sources.append(counts)

    def collect(self) -> Iterator[Metric]:
        totals: Counter[tuple[str, str, str]] = Counter()
        for counts in self._sources:
            totals.update(dict(counts))  # An atomic copy: the client's thread may add a key during the scrape.
        family = CounterMetricFamily(
            "rest_client_requests_total", "HTTP requests to the API server.", labels=("code", "method", "host")
        )
        for labels, count in totals.items():
            family.add_metric(labels, count)
        yield family
