"""The alerts and the dashboard: what Prometheus makes of them, and that the programs serve what they ask for."""

import json
import os
import re
import shutil
import subprocess

import pytest
import urllib3
import yaml
from prometheus_client.parser import text_string_to_metric_families

from moorage.controller.local import free_port
from tests.controller.scheduler.support import divided
from tests.live.waiting import wait_for
from tests.repo import CHART, ROOT

CASES = yaml.load((ROOT / "tests/charts/alert_cases.yaml").read_text(), yaml.CSafeLoader)
EVERYTHING = "--set=" + ",".join(
    f"{part}.enabled=true" for part in ("collector", "serviceMonitor", "prometheusRule", "grafanaDashboard")
)
SCHEDULER, COLLECTOR = "prod-moorage", "prod-moorage-collector"
METRIC = re.compile(r"\b((?:moorage|karmada|workqueue|process)_\w+)(?:\{((?:[^\"}]|\"[^\"]*\")*)\})?")


def render(control_plane, *flags):
    text = control_plane.helm("template", "prod", CHART, "--namespace=ops", "--set=crds.install=false", *flags).stdout
    return {(each["kind"], each["metadata"]["name"]): each for each in yaml.safe_load_all(text) if each}


@pytest.fixture(scope="module")
def chart(control_plane):
    return render(control_plane, EVERYTHING)


@pytest.fixture(scope="module")
def rules(chart):
    return {
        rule["alert"]: rule for group in chart["PrometheusRule", SCHEDULER]["spec"]["groups"] for rule in group["rules"]
    }


@pytest.fixture(scope="module")
def dashboard(chart):
    return json.loads(chart["ConfigMap", f"{SCHEDULER}-dashboard"]["data"]["moorage.json"])


@pytest.fixture
def promtool(tmp_path):
    if not shutil.which("promtool"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("no promtool on PATH. Install Prometheus.")

    def run(*words, **files):
        for name, content in files.items():
            (tmp_path / name).write_text(json.dumps(content))
        done = subprocess.run(["promtool", *words], cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def queries_of(dashboard):
    return [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]


def job_of(metric):
    return COLLECTOR if metric.startswith("moorage_collector_") else SCHEDULER


def test_monitoring_is_off_by_default_and_with_values_from_before_it(control_plane):
    for flags in ((), ("--set=prometheusRule=null,grafanaDashboard=null",)):
        assert {kind for kind, _ in render(control_plane, *flags)}.isdisjoint({"PrometheusRule", "ConfigMap"})


def test_without_a_collector_nothing_scrapes_or_misses_one(control_plane):
    objects = render(control_plane, EVERYTHING, "--set=collector.enabled=false")

    assert "collector_" not in json.dumps(objects["PrometheusRule", SCHEDULER])
    assert COLLECTOR not in {name for _, name in objects}


def test_alerts_that_nothing_would_feed_are_refused(control_plane):
    done = control_plane.helm("template", CHART, "--set=prometheusRule.enabled=true", check=False)

    assert "prometheusRule.enabled needs serviceMonitor.enabled" in done.stderr


@pytest.mark.parametrize("job", [SCHEDULER, COLLECTOR])
def test_each_monitor_reaches_its_own_pods_alone(chart, job):
    def selected(kind, selector, labels_of):
        return [name for (k, name), obj in chart.items() if k == kind and selector.items() <= labels_of(obj).items()]

    monitor, service = chart["ServiceMonitor", job]["spec"], chart["Service", job]["spec"]
    [container] = chart["Deployment", job]["spec"]["template"]["spec"]["containers"]
    assert selected("Service", monitor["selector"]["matchLabels"], lambda o: o["metadata"]["labels"]) == [job]
    assert selected("Deployment", service["selector"], lambda o: o["spec"]["template"]["metadata"]["labels"]) == [job]
    assert monitor["endpoints"][0]["port"] == service["ports"][0]["name"]
    assert service["ports"][0]["targetPort"] in [port["name"] for port in container["ports"]]


def test_each_alert_fires_when_it_should_and_not_otherwise(rules, promtool):
    def story(name, values, expected):
        """Another release has the same series, and must add no alert."""
        series = [
            {"series": key.replace("{", f'{{namespace="{namespace}",job="{job_of(key)}",'), "values": each}
            for key, each in values.items()
            for namespace in ("ops", "other")
        ]
        return {"name": name, "interval": "1m", "input_series": series, "promql_expr_test": expected}

    def firing(alert, minute, *label_sets, over="1s"):
        samples = [
            {"labels": "{" + ",".join(f'{k}="{v}"' for k, v in each.items()) + "}", "value": 1} for each in label_sets
        ]
        alerts = f'max_over_time(ALERTS{{alertname="{alert}",alertstate="firing"}}[{over}])'
        query = f"count without (alertname, alertstate, severity) ({alerts})"
        return {"expr": query, "eval_time": f"{minute}m", "exp_samples": samples}

    assert CASES.keys() == rules.keys()
    tests = []
    for alert, case in CASES.items():
        labels = {"namespace": "ops", "job": job_of(next(iter(case["fires"])))} | case.get("labels", {})
        tests.append(story(alert, case["fires"], [firing(alert, case["at"] - 1), firing(alert, case["at"], labels)]))
        never = [firing(alert, 75, over="75m")]
        tests += [story(f"{alert}: {name}", values, never) for name, values in case["quiet"].items()]
    groups = {"groups": [{"name": "all", "rules": list(rules.values())}]}

    assert "SUCCESS" in promtool(
        "test", "rules", "cases", rules=groups, cases={"rule_files": ["rules"], "tests": tests}
    )


def test_the_rule_files_and_the_dashboards_queries_parse(dashboard, promtool):
    queries = [
        {"record": f"q{n}", "expr": q.replace("$__rate_interval", "5m")} for n, q in enumerate(queries_of(dashboard))
    ]
    files = ["queries", *CHART.glob("monitoring/*.yaml")]

    said = promtool("check", "rules", *files, queries={"groups": [{"name": "dashboard", "rules": queries}]})

    assert said.count("SUCCESS") == 3


def test_the_programs_serve_every_series_that_is_named(rules, dashboard, server, member, run_controller, run_collector):
    alder = member("alder")
    alder.add_node("n1", cpu="8")
    alder.join()
    quota = {"guaranteed": {"cpu": 2}, "max": {"cpu": 4}}
    server.apply({"apiVersion": "moorage.dev/v1alpha1", "kind": "Queue", "metadata": {"name": "shop"}, "spec": quota})
    server.apply(divided("web", 3, scheduling={"queue": "shop"}), divided("large", 5, scheduling={"queue": "shop"}))
    address = f"127.0.0.1:{free_port()}"
    run_collector(f"--metrics-bind-address={address}")
    controller = run_controller()
    queries = [*(rule["expr"] for rule in rules.values()), *queries_of(dashboard)]
    queries += [variable["query"] for variable in dashboard["templating"]["list"]]

    def scrape():
        try:
            text = (
                controller.metrics(),
                urllib3.request("GET", f"http://{address}/metrics", retries=False).data.decode(),
            )
        except urllib3.exceptions.HTTPError:
            return []
        served = zip((SCHEDULER, COLLECTOR), map(text_string_to_metric_families, text), strict=True)
        return [(job, sample) for job, families in served for family in families for sample in family.samples]

    def values(name):
        return {tuple(sample.labels.values()): sample.value for _, sample in scrape() if sample.name == name}

    def all_are_served():
        served = scrape()
        for query in queries:
            grouped = re.findall(r"\w+", " ".join(re.findall(r"(?:by \(|^label_values.*, )(.*?)\)", query)))
            for name, selector in METRIC.findall(query):
                job = COLLECTOR if '-collector"' in selector else SCHEDULER
                labels = {*grouped, *re.findall(r'(\w+)=~?"', selector)} - {"namespace", "job"}
                exact = {(k, v) for k, v in re.findall(r'(\w+)="([^"$]*)"', selector) if k in labels}
                found = (sample.labels for by, sample in served if (by, sample.name) == (job, name))
                assert any(labels <= each.keys() and exact <= each.items() for each in found), query
        return True

    wait_for(all_are_served, "every series")
    wait_for(lambda: values("moorage_cluster_placed_replicas") == {("alder",): 3})
    wait_for(lambda: values("moorage_quota_used")["shop", "cpu"] == 3)
    wait_for(lambda: values("moorage_quota_waiting_bindings") == {("shop",): 1})

    # The age starts again at each look, and grows once the member cannot be read.
    ages = [0.0]
    wait_for(lambda: ages.append(values("moorage_collector_report_age_seconds")["alder",]) or ages[-1] < ages[-2])
    server.delete("Secret", "moorage-member-alder", "moorage-system")
    wait_for(lambda: values("moorage_cluster_ready") == {("alder",): 0})
    assert values("moorage_collector_report_age_seconds")["alder",] >= 1, "the grace time has passed"

    server.delete("Cluster", "alder")
    server.delete("Queue", "shop")
    wait_for(lambda: {"alder", "shop"}.isdisjoint(v for _, sample in scrape() for v in sample.labels.values()))
