"""The requests that Argo CD sends, to the chart's command with the chart's rights. Argo CD itself is not run."""

import json
import re
import sys
from contextlib import closing

import pytest
import urllib3
import yaml

import moorage
from moorage.controller.local import ProcessGroup, free_port
from tests.controller.modes.test_shares import ALDER, BIRCH, LEAVING, on_karmada, standalone, task
from tests.live.fault_proxy import FaultProxy
from tests.live.server import ApiError, Server
from tests.repo import CHART, SAMPLES

VALUES = {"argocd": {"enabled": True, "token": {"secretName": "moorage-argocd"}}}
WEB = {"namespace": "default", "name": "web"}


def chart(control_plane, values, namespace="default", check=True):
    only = [f"--show-only=templates/argocd-{part}.yaml" for part in ("deployment", "rbac")]
    args = ("template", "moorage", CHART, f"--namespace={namespace}", "--set=crds.install=false", *only, "--values=-")
    return control_plane.helm(*args, input=json.dumps(values), check=check)


def by_kind(text):
    return {obj["kind"]: obj for obj in yaml.safe_load_all(text)}


class Generator:
    def __init__(self, folder):
        self.address, self.token_file = f"127.0.0.1:{free_port()}", folder / "token"
        self.token_file.write_text("secret\n")

    def probe(self, path):
        try:
            return urllib3.request("GET", f"http://{self.address}{path}", retries=False).status
        except urllib3.exceptions.HTTPError:
            return None

    def post(self, body, authorization="Bearer secret"):
        headers = {"Content-Type": "application/json"} | ({"Authorization": authorization} if authorization else {})
        url = f"http://{self.address}/api/v1/getparams.execute"
        reply = urllib3.request("POST", url, body=body, headers=headers, retries=False)
        assert set(reply.json()) == {"output" if reply.status == 200 else "message"}
        return reply.status, reply.json().get("message") or reply.json()["output"]["parameters"]

    def ask(self, parameters=WEB, **options):
        return self.post(asking(parameters), **options)


def asking(parameters):
    return json.dumps({"applicationSetName": "web", "input": {"parameters": parameters}})


@pytest.fixture(scope="module")
def generator(control_plane):
    manifests = chart(control_plane, VALUES).stdout
    pod = by_kind(manifests)["Deployment"]["spec"]["template"]["spec"]
    [container] = pod["containers"]
    control_plane.kubectl("apply", "-f", "-", input=manifests)
    with ProcessGroup() as processes, closing(Server(control_plane)) as admin, FaultProxy(control_plane) as proxy:
        generator = Generator(processes.folder)
        generator.proxy, generator.account = proxy, admin.token_for(pod["serviceAccountName"])
        config = yaml.safe_load(proxy.kubeconfig.read_text())
        config["users"][0]["user"] = {"token": generator.account}
        proxy.kubeconfig.write_text(json.dumps(config))
        here = {"--bind-address": generator.address, "--token-file": generator.token_file}
        flags = dict(arg.split("=") for arg in container["args"]) | here | {"--kubeconfig": proxy.kubeconfig}
        command = [sys.executable, "-m", *container["command"], *(f"{flag}={value}" for flag, value in flags.items())]
        process = processes.start("argocd", command)
        readiness = container["readinessProbe"]["httpGet"]["path"]
        processes.wait_until(lambda: generator.probe(readiness) == 200, readiness, process)
        yield generator
        process.terminate()
        assert process.wait(60) == 0
        assert "Traceback" not in processes.log_file("argocd").read_text()
    control_plane.kubectl("delete", "-f", "-", input=manifests)


def test_it_follows_a_binding_from_before_it_exists_until_it_is_deleted(generator, server):
    assert generator.ask()[0] == 404
    binding = standalone("Success", BIRCH, ALDER | {"replicas": 999_999}, status=LEAVING)
    server.create(binding | {"status": None})
    assert generator.ask() == (409, "default/web has not been decided yet")

    server.patch("ResourceBinding", "web", {"status": binding["status"]}, status=True)
    shares = {"alder": "1000000", "birch": "2", "cedar": "3"}
    assert generator.ask() == (200, [{"cluster": name, "replicas": count} for name, count in shares.items()])

    server.patch(
        "ResourceBinding", "web", {"status": standalone("Preempted")["status"] | {"leaving": None}}, status=True
    )
    assert generator.ask() == (200, [])

    server.delete("ResourceBinding", "web")
    assert generator.ask()[0] == 404


def test_a_cluster_scoped_binding_in_karmadas_form(generator, server):
    server.create(on_karmada("Success", ALDER, namespace="", **task("birch", replicas=2)))

    want = [{"cluster": "alder", "replicas": "4"}, {"cluster": "birch", "replicas": "2"}]
    assert generator.ask({"name": "web"}) == (200, want)


def test_a_failing_api_server_is_an_error_even_after_an_answer(generator, server):
    server.create(standalone("Success", ALDER))
    answer = generator.ask()
    assert answer[0] == 200

    for code, status in {401: 503, 403: 503, 404: 404, 429: 503, 500: 503}.items():
        with generator.proxy.fail(code):
            assert generator.ask()[0] == status
    generator.proxy.down()
    try:
        assert (generator.ask()[0], generator.probe("/readyz"), generator.probe("/healthz")) == (503, 503, 200)
    finally:
        generator.proxy.up()
    assert generator.ask() == answer


BAD_REQUESTS = {
    "no body": ("", 400, "not JSON"),
    "a list": ("[]", 400, "input.parameters"),
    "no parameters": ('{"applicationSetName": "web", "input": {}}', 400, "input.parameters"),
    "null parameters": (asking(None), 400, "input.parameters"),
    "no name": (asking({"namespace": "default"}), 400, "name"),
    "an empty name": (asking(WEB | {"name": ""}), 400, "parameters.name must"),
    "a number": (asking(WEB | {"name": 7}), 400, "parameters.name must"),
    "a key for a name": (asking(WEB | {"name": "default/web"}), 400, "parameters.name must"),
    "dots for a namespace": (asking(WEB | {"namespace": ".."}), 400, "parameters.namespace must"),
    "a misspelt namespace": (asking({"ns": "default", "name": "web"}), 404, "has no namespace"),
    "too large": (asking(WEB | {"notes": "x" * 2**16}), 413, "65536 bytes"),
}


@pytest.mark.parametrize(("body", "status", "words"), BAD_REQUESTS.values(), ids=BAD_REQUESTS)
def test_a_bad_request(generator, body, status, words):
    answer = generator.post(body)

    assert (answer[0], words in answer[1]) == (status, True), answer


@pytest.mark.parametrize("header", [None, "Bearer", "secret", "Bearer secre", "Bearer secrets", "Bearer sécret"])
def test_a_wrong_token(generator, header):
    assert generator.ask(authorization=header) == (403, "the token is missing or wrong")


def test_the_token_is_rotated(generator):
    generator.token_file.write_text("next\r\n")
    assert (generator.ask()[0], generator.ask(authorization="Bearer next")[0]) == (403, 404)

    generator.token_file.write_text("\n")
    assert (generator.ask(authorization="Bearer ")[0], generator.probe("/readyz")) == (503, 503)

    generator.token_file.write_text("secret")
    assert generator.ask()[0] == 404


def test_its_account_may_only_get_bindings(generator, control_plane, server):
    server.create(standalone("Success", ALDER))

    with closing(Server(control_plane, generator.account)) as account:
        for refused in (lambda: account.patch("ResourceBinding", "web", {}), lambda: account.get("Secret", "any")):
            with pytest.raises(ApiError, match=r"^403"):
                refused()


BAD_STARTS = {
    "no token file": ("127.0.0.1:0", None, "cannot read"),
    "an empty token": ("127.0.0.1:0", "\n", "must hold a token"),
    "no address": ("0", "secret", "is not an address"),
}


@pytest.mark.parametrize(("address", "token", "words"), BAD_STARTS.values(), ids=BAD_STARTS)
def test_a_bad_start(tmp_path, capfd, monkeypatch, address, token, words):
    monkeypatch.setattr("moorage.controller.observability.logs.set_up_logging", lambda _: None)
    if token:
        (tmp_path / "token").write_text(token)
    flags = [f"--bind-address={address}", f"--token-file={tmp_path}/token", f"--kubeconfig={tmp_path}/none"]

    assert moorage.main(argv=["argocd", *flags]) == 2
    assert words in capfd.readouterr().err


def test_the_sample_reaches_the_charts_pods_and_uses_what_they_answer(control_plane, generator, server):
    objects = by_kind(chart(control_plane, VALUES, "moorage-system").stdout)
    text = (SAMPLES / "argocd" / "applicationset.yaml").read_text()
    sample, service = by_kind(text), objects["Service"]
    [plugin] = [each["plugin"] for each in sample["ApplicationSet"]["spec"]["generators"]]
    server.create(standalone("Success", ALDER, name="storefront"))

    assert sample["ConfigMap"]["data"]["baseUrl"] == "http://{name}.{namespace}.svc".format(**service["metadata"])
    assert service["spec"]["ports"][0]["port"] == 80
    labels = objects["Deployment"]["spec"]["template"]["metadata"]["labels"]
    assert service["spec"]["selector"].items() <= labels.items()
    assert plugin["configMapRef"]["name"] == sample["ConfigMap"]["metadata"]["name"]
    [output] = generator.ask(plugin["input"]["parameters"])[1]
    assert set(re.findall(r"{{\.(\w+)}}", text)) == set(output)


BAD_VALUES = {
    "off by default": ({}, "could not find template"),
    "values from before the key": ({"argocd": None}, "could not find template"),
    "no token": ({"argocd": {"enabled": True}}, "argocd.token.secretName is empty"),
    "only the scheduler's kubeconfig": (VALUES | {"kubeconfig": {"secretName": "a"}}, "argocd.kubeconfig.secretName"),
}


@pytest.mark.parametrize(("values", "words"), BAD_VALUES.values(), ids=BAD_VALUES)
def test_the_chart_makes_no_generator(control_plane, values, words):
    assert words in chart(control_plane, values, check=False).stderr


def test_for_another_server_it_has_its_own_kubeconfig_and_no_rights_here(control_plane):
    values = {
        "kubeconfig": {"secretName": "writer"},
        "argocd": VALUES["argocd"] | {"kubeconfig": {"secretName": "reader"}},
    }

    objects = by_kind(chart(control_plane, values).stdout)

    pod = objects["Deployment"]["spec"]["template"]["spec"]
    assert {each["secret"]["secretName"] for each in pod["volumes"] if "secret" in each} == {"moorage-argocd", "reader"}
    assert (set(objects), pod["automountServiceAccountToken"]) == ({"Deployment", "Service", "ServiceAccount"}, False)
