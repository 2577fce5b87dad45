"""The strategy and the image of each Deployment, and the documented upgrade and rollback on a real API server."""

import json
import re
from contextlib import closing

import pytest
import yaml

from moorage.controller.local import ControlPlane
from tests.docs.pages import blocks
from tests.live.server import Server
from tests.repo import CHART, ROOT

NAMESPACE = "moorage-system"
ALL_COMPONENTS = "--set=collector.enabled=true,argocd.enabled=true,argocd.token.secretName=token"
DEPLOYMENT_NAMES = {"moorage", "moorage-collector", "moorage-argocd"}
SURGE_FIRST = {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}


def render_objects(control_plane, *flags, values_yaml=""):
    arguments = ("template", "moorage", CHART, ALL_COMPONENTS, "--set=crds.install=false", *flags, "--values=-")
    return list(yaml.safe_load_all(control_plane.helm(*arguments, input=values_yaml).stdout))


def render_deployments(control_plane, *flags, values_yaml=""):
    objects = render_objects(control_plane, *flags, values_yaml=values_yaml)
    return {obj["metadata"]["name"]: obj["spec"] for obj in objects if obj["kind"] == "Deployment"}


def get_images(deployment_specs):
    pods = [spec["template"]["spec"] for spec in deployment_specs]
    return {container["image"] for pod in pods for container in pod["containers"] + pod.get("initContainers", [])}


@pytest.mark.parametrize("create_rbac", [True, False])
@pytest.mark.parametrize("replica_count", [1, 4])
def test_no_deployment_stops_a_pod_before_its_replacement_is_ready(control_plane, replica_count, create_rbac):
    replicas = {"replicaCount": replica_count}
    values = replicas | {"collector": replicas, "argocd": replicas, "rbac": {"create": create_rbac}}

    deployments = render_deployments(control_plane, values_yaml=json.dumps(values))

    strategies = {name: spec["strategy"] for name, spec in deployments.items()}
    assert strategies == dict.fromkeys(DEPLOYMENT_NAMES, SURGE_FIRST)


@pytest.mark.parametrize(
    "tag", ["0", "1234567", "20270108", "0012345", "1.10", "1234e56", "20270108123456789", "9" * 25]
)
def test_a_numeric_tag_in_set_is_rendered_unchanged(control_plane, tag):
    deployments = render_deployments(control_plane, f"--set=image.tag={tag},pluginPackages[0]=example")

    assert get_images(deployments.values()) == {f"moorage:{tag}"}


@pytest.mark.parametrize("tag", ["0", "20270108", "20270108123456"])
def test_an_integer_tag_in_a_values_file_is_rendered_unchanged(control_plane, tag):
    deployments = render_deployments(control_plane, values_yaml=f"image: {{tag: {tag}}}")

    assert get_images(deployments.values()) == {f"moorage:{tag}"}


@pytest.mark.parametrize("tag", ["1.10", "1234e56", "20270108123456789"])
def test_a_tag_that_yaml_parses_inexactly_is_rejected_with_a_remedy(control_plane, tag):
    result = control_plane.helm("template", CHART, "--values=-", input=f"image: {{tag: {tag}}}", check=False)

    assert result.returncode != 0
    assert "quote it, or use --set-string" in result.stderr


def test_a_numeric_namespace_is_rendered_as_a_string(control_plane):
    monitoring = "--set=serviceMonitor.enabled=true,prometheusRule.enabled=true,grafanaDashboard.enabled=true"

    objects = render_objects(control_plane, "--namespace=2027", monitoring, "--set=scheduler.config.profiles=null")

    references = [reference for obj in objects for reference in (obj["metadata"], *obj.get("subjects", ()))]
    assert {reference["namespace"] for reference in references if "namespace" in reference} == {"2027"}


@pytest.fixture(scope="module")
def bare_plane():
    """A server without the CRDs, which the chart installs."""
    with ControlPlane() as plane:
        yield plane


@pytest.fixture
def list_deployments(bare_plane):
    """A function that returns the spec of each Deployment by name. The release is uninstalled after the test."""
    with closing(Server(bare_plane)) as client:
        path = f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments"
        yield lambda: {item["metadata"]["name"]: item["spec"] for item in client.request("GET", path)["items"]}
    bare_plane.helm("uninstall", "moorage", f"--namespace={NAMESPACE}")


def run_documented_command(plane, verb, *flags, tag=""):
    """Runs the first `helm VERB` of docs/install.md. No kubelet runs here, so --wait is required and then removed."""
    commands = (command.words for block in blocks("docs/install.md") for command in block)
    _, *words = next(words for words in commands if words[:2] == ["helm", verb])
    words.remove("--wait")
    arguments = (ROOT / word if word == "charts/moorage" else word.replace("NEW_TAG", tag) for word in words)
    return plane.helm(*arguments, *flags)


def scale_deployments(plane, replica_count):
    plane.kubectl("scale", "deployments", "--all", f"--namespace={NAMESPACE}", f"--replicas={replica_count}")


@pytest.mark.parametrize("server_side", ["true", "false"])
def test_upgrade_and_rollback_reset_a_manual_scale(bare_plane, list_deployments, server_side):
    run_documented_command(bare_plane, "install", ALL_COMPONENTS, f"--server-side={server_side}")
    installed = list_deployments()
    scale_deployments(bare_plane, 5)

    run_documented_command(bare_plane, "upgrade", tag="next")

    replica_counts = {name: spec["replicas"] for name, spec in list_deployments().items()}
    assert replica_counts == {"moorage": 2, "moorage-collector": 1, "moorage-argocd": 1}
    scale_deployments(bare_plane, 5)

    run_documented_command(bare_plane, "rollback")

    assert list_deployments() == installed


def test_a_numeric_tag_survives_reuse_of_values(bare_plane, list_deployments):
    run_documented_command(bare_plane, "install", "--set=image.tag=20270108123456")

    bare_plane.helm("upgrade", "moorage", CHART, f"--namespace={NAMESPACE}", "--reset-then-reuse-values")

    assert get_images(list_deployments().values()) == {"registry.example.com/moorage:20270108123456"}


def test_the_notes_name_every_deployment(bare_plane, list_deployments):
    notes = run_documented_command(bare_plane, "install", ALL_COMPONENTS).stdout

    assert set(re.findall(r"rollout status deployment/(\S+)", notes)) == list_deployments().keys() == DEPLOYMENT_NAMES
