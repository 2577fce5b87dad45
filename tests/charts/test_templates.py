"""What the chart renders, and the values that it refuses."""

import json
import shutil
import tomllib

import pytest
import yaml

from moorage.controller.crds import REGENERATE
from tests.docs.pages import tokens
from tests.repo import CHART, ROOT, VALUES_FILES


@pytest.fixture
def render(control_plane):
    """Values in, the scheduler's objects out, by kind."""

    def render(values, *flags):
        args = ("template", "moorage", CHART, "--namespace=ops", "--set=crds.install=false", *flags, "--values=-")
        objects = yaml.safe_load_all(control_plane.helm(*args, input=json.dumps(values)).stdout)
        return {o["kind"]: o for o in objects if o["metadata"]["labels"]["app.kubernetes.io/component"] == "scheduler"}

    return render


def pod_of(objects):
    return objects["Deployment"]["spec"]["template"]


def mounted_volume(pod, flag):
    """The volume that holds the file which a flag names, and the file's name in it."""
    [container] = pod["spec"]["containers"]
    [path] = [arg.removeprefix(f"{flag}=") for arg in container["args"] if arg.startswith(f"{flag}=")]
    folder, _, name = path.rpartition("/")
    [mount] = [mount for mount in container["volumeMounts"] if mount["mountPath"] == folder]
    return next(volume for volume in pod["spec"]["volumes"] if volume["name"] == mount["name"]), name


@pytest.mark.parametrize("values", VALUES_FILES)
def test_lint(control_plane, values):
    assert "0 chart(s) failed" in control_plane.helm("lint", "--strict", CHART, "--values", CHART / values).stdout


def test_the_default_image_tag_is_the_package_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]

    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == version


def test_the_manuals_values_mount_the_estimators_certificates(render):
    [values] = [token.content for token in tokens("docs/estimator.md") if token.info == "yaml"]

    pod = pod_of(render(yaml.safe_load(values), "--values", CHART / "values-karmada.yaml"))

    for flag, file in {"ca": "ca.crt", "cert": "tls.crt", "key": "tls.key"}.items():
        volume, name = mounted_volume(pod, f"--scheduler-estimator-{flag}-file")
        assert ("secret" in volume, name) == (True, file)


def test_the_config_is_mounted_and_a_change_rolls_the_pods(render):
    first, second = (render({"scheduler": {"config": {"profiles": [{"schedulerName": name}]}}}) for name in "ab")

    volume, file = mounted_volume(pod_of(first), "--config")
    assert volume["configMap"]["name"] == first["ConfigMap"]["metadata"]["name"]
    assert yaml.safe_load(first["ConfigMap"]["data"][file]) == {
        "apiVersion": "moorage.dev/v1alpha1",
        "kind": "SchedulerConfiguration",
        "profiles": [{"schedulerName": "a"}],
    }
    assert pod_of(first)["metadata"]["annotations"] != pod_of(second)["metadata"]["annotations"]


def test_on_karmada_it_shares_the_lease_and_has_no_rights_on_the_host(render):
    objects = render({}, "--values", CHART / "values-karmada.yaml")

    pod = pod_of(objects)
    volume, file = mounted_volume(pod, "--kubeconfig")
    assert volume["secret"] == {
        "secretName": "karmada-scheduler-config",
        "items": [{"key": "karmada.config", "path": file}],
    }
    lease = {"--leader-elect-resource-name=karmada-scheduler", "--leader-elect-resource-namespace=karmada-system"}
    assert lease <= set(pod["spec"]["containers"][0]["args"])
    assert pod["spec"]["automountServiceAccountToken"] is False
    assert set(objects) == {"Deployment", "PodDisruptionBudget", "Service", "ServiceAccount"}


def test_a_shadow_may_only_read(render):
    objects = render({"scheduler": {"shadow": True}})

    assert "--shadow" in pod_of(objects)["spec"]["containers"][0]["args"]
    assert {verb for rule in objects["ClusterRole"]["rules"] for verb in rule["verbs"]} == {"get", "list", "watch"}
    assert "Role" not in objects


def test_the_service_monitor_reaches_the_pods(render):
    objects = render({"serviceMonitor": {"enabled": True}, "podLabels": {"app.kubernetes.io/name": "other"}})

    monitor, service = objects["ServiceMonitor"]["spec"], objects["Service"]
    assert monitor["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    assert monitor["endpoints"][0]["port"] == service["spec"]["ports"][0]["name"]
    assert service["spec"]["selector"].items() <= pod_of(objects)["metadata"]["labels"].items()


COLLECTORS = {
    "by default one": ({}, 1),
    "values from before the key": ({"replicaCount": None}, 1),
    "two": ({"replicaCount": 2}, 2),
    "none": ({"replicaCount": 0}, 0),
}


@pytest.mark.parametrize(("values", "replicas"), COLLECTORS.values(), ids=COLLECTORS.keys())
def test_collectors(control_plane, values, replicas):
    args = ("template", CHART, "--show-only=templates/collector-deployment.yaml", "--values=-")
    done = control_plane.helm(*args, input=json.dumps({"collector": {"enabled": True} | values}))

    assert yaml.safe_load(done.stdout)["spec"]["replicas"] == replicas


BAD_VALUES = {
    "a mistyped key": ({"replicas": 3}, "replicas"),
    "an unknown mode": ({"scheduler": {"mode": "hub"}}, "/scheduler/mode"),
    "no account to run as": ({"serviceAccount": {"create": False}}, "serviceAccount.name is empty"),
}


@pytest.mark.parametrize(("values", "named"), BAD_VALUES.values(), ids=BAD_VALUES.keys())
def test_bad_values_are_refused(control_plane, values, named):
    done = control_plane.helm("template", CHART, "--values=-", input=json.dumps(values), check=False)

    assert done.returncode != 0
    assert named in done.stderr


def test_the_chart_holds_real_copies_of_the_crds():
    def contents(folder):
        return {path.name: path.read_text() for path in folder.iterdir()}

    assert [path for path in CHART.rglob("*") if path.is_symlink()] == []
    up_to_date = contents(CHART / "definitions") == contents(ROOT / "crds")
    assert up_to_date, f"The chart's CRDs are out of date. Run `{REGENERATE}`."


def test_a_chart_that_lost_its_crds_is_refused(control_plane, tmp_path):
    shutil.copytree(CHART, tmp_path / "chart", ignore=shutil.ignore_patterns("definitions"))

    assert "holds no CRDs" in control_plane.helm("template", tmp_path / "chart", check=False).stderr


WAITS = {
    "by default the collector's own apply": ({}, []),
    "a grace alone sets both, as the flag does": ({"graceSeconds": 30}, ["--grace-seconds=30"]),
    "zero is a value": (
        {"graceSeconds": 0, "evictAfterSeconds": 90},
        ["--grace-seconds=0", "--evict-after-seconds=90"],
    ),
}


@pytest.mark.parametrize(("values", "want"), WAITS.values(), ids=WAITS.keys())
def test_the_collector_is_given_only_the_waits_that_are_set(control_plane, values, want):
    args = ("template", "moorage", CHART, "--show-only=templates/collector-deployment.yaml", "--values=-")

    rendered = control_plane.helm(*args, input=json.dumps({"collector": {"enabled": True} | values})).stdout

    [container] = yaml.safe_load(rendered)["spec"]["template"]["spec"]["containers"]
    assert [arg for arg in container["args"] if arg.startswith(("--grace", "--evict"))] == want
