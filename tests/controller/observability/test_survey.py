import itertools
from types import SimpleNamespace

import pytest

from moorage.controller.observability import survey
from moorage.controller.observability.survey import Sample, Survey

GAUGES = {"size": ("", ["name"])}


def sizes(**values):
    return lambda: ([Sample("size", (name,), value)] for name, value in values.items())


def scraped(collector):
    return {sample.labels["name"]: sample.value for family in collector.collect() for sample in family.samples}


@pytest.fixture
def hurried(monkeypatch):
    """Each step outlasts a slice, and a scrape does not wait."""
    monkeypatch.setattr(survey, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    monkeypatch.setattr(survey, "_PATIENCE_SECONDS", 0)


def test_a_busy_thread_is_asked_once_reads_in_slices_and_no_part_is_served(hurried):
    posted, readings = [], iter([sizes(alder=1, birch=2)(), sizes(alder=3)()])
    collector = Survey(GAUGES, readings.__next__, posted.append, lambda: True)

    for _ in range(3):
        assert scraped(collector) == {}
        [work] = posted
        posted.clear()
        work()
    assert scraped(collector) == {"alder": 1, "birch": 2}

    while posted:
        posted.pop()()
    assert scraped(collector) == {"alder": 3}


def test_a_standby_serves_and_reads_nothing():
    assert list(Survey(GAUGES, pytest.fail, pytest.fail, lambda: False).collect()) == []


def test_a_fault_does_not_reach_the_reading_thread(caplog):
    def read():
        yield from sizes(alder=1)()
        raise KeyError

    assert scraped(Survey(GAUGES, read, lambda work: work(), lambda: True)) == {"alder": 1}
    assert "KeyError" in caplog.text
