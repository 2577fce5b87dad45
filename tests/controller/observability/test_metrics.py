"""What karmada-scheduler's dashboards ask for, beside what was released."""

import pytest

from moorage.controller.observability.metrics import Metrics
from moorage.framework import Reason
from moorage.framework.host import Conclusion, Update
from moorage.framework.testing import a_binding

QUEUE = {"name": "scheduler-queue", "controller": "scheduler-queue"}


def after(reason, **decision):
    metrics, binding = Metrics(), a_binding()
    metrics.watch_queue(lambda: {"active": 7})
    update = Update(binding, binding.record._replace(reason=reason), decision)
    metrics.concluded(Conclusion(update, True, 0.5, {"Filter": 0.00015}))
    return metrics.registry.get_sample_value


@pytest.mark.parametrize(
    ("reason", "result"),
    [(Reason.SUCCESS, "scheduled"), (Reason.NO_CLUSTER_FIT, "scheduled"), (Reason.UNSCHEDULABLE, "error")],
)
def test_attempts_are_counted_as_karmada_counts_them(reason, result):
    labels = {"result": result, "schedule_type": "ReconcileSchedule"}

    assert after(reason)("karmada_scheduler_schedule_attempts_total", labels) == 1


def test_only_a_decision_that_moves_counts_as_a_move():
    assert after(Reason.SUCCESS)("moorage_moves_total") == 0
    assert after(Reason.SUCCESS, move="from alder to birch")("moorage_moves_total") == 1


def test_buckets_have_karmadas_bounds_and_the_released_ones():
    value, point = after(Reason.SUCCESS), {"extension_point": "Filter", "result": "Success"}
    name = "karmada_scheduler_framework_extension_point_duration_seconds_bucket"

    assert [value(name, point | {"le": le}) for le in ("0.0001", "0.0002", "0.2048", "0.001", "16.384")] == [
        0,
        *[1] * 4,
    ]
    bounds = ("1e-08", "9.999999999999999e-06", "0.256", "0.512", "1000.0")
    assert [value("workqueue_work_duration_seconds_bucket", QUEUE | {"le": le}) for le in bounds] == [0, 0, 0, 1, 1]


def test_the_queues_series_have_karmadas_labels():
    value = after(Reason.SUCCESS)

    assert value("workqueue_depth", QUEUE | {"priority": ""}) == 7
    assert (value("workqueue_adds_total", QUEUE), value("workqueue_retries_total", QUEUE)) == (0, 0)


def test_request_counts_are_summed_over_clients_at_scrape_time():
    metrics, key = Metrics(), ("200", "GET", "hub:6443")
    first, second = {key: 2}, {}
    metrics.requests.add_source(first)
    metrics.requests.add_source(second)

    second[key] = 3

    labels = {"code": "200", "method": "GET", "host": "hub:6443"}
    assert metrics.registry.get_sample_value("rest_client_requests_total", labels) == 5


@pytest.mark.parametrize(("durations", "expected_sum", "expected_maximum"), [([], 0, 0), ([2, 5, 1], 8, 5)])
def test_unfinished_work_gauges(durations, expected_sum, expected_maximum):
    metrics = Metrics()
    metrics.watch_flights(lambda: durations)
    get_value = metrics.registry.get_sample_value

    assert get_value("workqueue_unfinished_work_seconds", QUEUE) == expected_sum
    assert get_value("workqueue_longest_running_processor_seconds", QUEUE) == expected_maximum
