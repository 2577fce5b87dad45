"""The script on real members, with decisions written by the test. test_two_members.py has it beside a scheduler."""

import json

import yaml

import moorage
from tests.controller.commands.render.support import cluster, decided, deployment, job, service, thing
from tests.live.delivering import run_deliver

WEB, API, CRUNCH = deployment(), deployment("api"), job(parallelism=6, completions=12)
KINDS = "deployments,jobs,services,persistentvolumeclaims"


def test_a_folder_is_delivered_and_pruned(member, server, control_plane, tmp_path):
    alder, birch = member("alder"), member("birch")
    for each in (alder, birch):
        (tmp_path / f"{each.name}.kubeconfig").symlink_to(each.kubeconfig)
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    objects = [
        WEB,
        service(),
        API,
        CRUNCH,
        thing("PersistentVolumeClaim", "data", spec=claim),
        thing("Namespace", "shop"),
    ]
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop" / "all.yaml").write_text(yaml.safe_dump_all(objects))

    def decide(obj, shares, **outcome):
        binding = decided(obj, shares, **outcome)
        name, status = binding["metadata"]["name"], json.dumps({"status": binding.pop("status")})
        hub("apply", "-f-", input=json.dumps(binding))
        hub("patch", "rb", name, "--subresource=status", "--type=merge", "-p", status)

    def hub(*words, **given):
        control_plane.kubectl("-n", "shop", *words, **given)

    def deliver():
        return run_deliver(control_plane, "shop", tmp_path / "shop", tmp_path, NAMESPACE="shop").returncode

    def on(member):
        found = json.loads(member.plane.kubectl("get", KINDS, "-n", "shop", "-o=json").stdout)["items"]
        return {
            f"{obj['kind']}/{obj['metadata']['name']}": obj["spec"].get("replicas", obj["spec"].get("completions"))
            for obj in found
            if "deletionTimestamp" not in obj["metadata"]
        }

    data = {"PersistentVolumeClaim/data": None}
    web = {"Deployment/web": 6, "Service/web": None}
    hub("apply", "-f-", input=json.dumps(thing("Namespace", "shop")))
    server.apply(cluster("alder"), cluster("birch"))
    decide(WEB, {"alder": 6})
    decide(API, {"birch": 6})
    decide(CRUNCH, {"alder": 4, "birch": 2})
    assert deliver() == 0
    assert on(alder) == data | web | {"Job/crunch": 8}
    assert on(birch) == data | {"Deployment/api": 6, "Job/crunch": 4}
    birch.plane.kubectl("-n", "shop", "create", "service", "clusterip", "not-ours", "--tcp=80")

    # An undecided binding holds back no other, and a workload that is removed from the manifests leaves only data.
    decide(WEB, {}, reason="NoClusterFit")
    decide(CRUNCH, {"alder": 6})
    objects.remove(API)
    (tmp_path / "shop" / "all.yaml").write_text(yaml.safe_dump_all(objects))
    assert deliver() == 3
    assert on(alder) == data | web | {"Job/crunch": 12}
    assert on(birch) == data | {"Service/not-ours": None}

    # What should go to a member that is down stays where it is. What is preempted goes all the same.
    decide(WEB, {"birch": 6})
    decide(CRUNCH, {}, reason="Preempted")
    birch.plane.write_kubeconfig(tmp_path / "down", token="revoked").replace(tmp_path / "birch.kubeconfig")
    assert deliver() == 1
    assert on(alder) == data | web
    alder.plane.kubectl("-n", "shop", "delete", "deployments,services", "--all")


def test_kubectl_prunes_by_the_label(member, tmp_path, capfd):
    kubectl = member("alder").plane.kubectl

    def apply(web):
        objects = [WEB, service(), API, decided(WEB, web), decided(API, {"alder": 6})]
        (tmp_path / "all.yaml").write_text(yaml.safe_dump_all(objects))
        assert moorage.main(argv=["render", "-f", str(tmp_path), "--cluster=alder", "--delivery=shop"]) == 0
        kinds = (f"--prune-allowlist={kind}" for kind in ("apps/v1/Deployment", "core/v1/Service"))
        kubectl("apply", "-f-", "--prune", "-l", "moorage.dev/delivery=shop", *kinds, input=capfd.readouterr().out)
        return kubectl("get", "deployments,services", "-l", "moorage.dev/delivery", "-o=name").stdout.split()

    assert apply({"alder": 6}) == ["deployment.apps/api", "deployment.apps/web", "service/web"]
    assert apply({"birch": 6}) == ["deployment.apps/api"]
    kubectl("delete", "deployment", "api")
