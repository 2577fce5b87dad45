from pathlib import Path

import yaml

from tests.controller.commands.render.support import decided, deployment, job, service, thing

WEB, API = deployment(), deployment("api")


def written():
    """The kind and name of the objects in each cluster's folder."""
    objects = {folder.name: map(load, sorted(folder.glob("?-*.yaml"))) for folder in Path("out").iterdir()}
    return {name: [f"{obj['kind']}/{obj['metadata']['name']}" for obj in found] for name, found in objects.items()}


def load(path):
    return yaml.safe_load(path.read_text())


def spared(cluster):
    return Path(f"out/{cluster}/.default.prune").read_text()


def test_a_move_removes_only_its_own_files(render):
    render([WEB, service(), decided(WEB, {"alder": 6})], "--out=out")
    render([API, decided(API, {"alder": 6})], "--out=out", "--delivery=other")
    Path("out/alder/kustomization.yaml").write_text("mine")

    assert render([WEB, service(), decided(WEB, {"birch": 6})], "--out=out").code == 0

    assert written() == {"alder": ["Deployment/api"], "birch": ["Service/web", "Deployment/web"], "cedar": []}
    assert Path("out/alder/kustomization.yaml").read_text() == "mine"
    assert spared("alder") == "moorage.dev/delivery=default\n"


def test_the_folder_of_a_deleted_cluster_is_emptied(render):
    render([WEB, decided(WEB, {"gone": 6})], "--out=out")

    render([WEB, decided(WEB, {"alder": 6})], "--out=out")

    assert written()["gone"] == []


def test_a_file_that_someone_has_made_their_own_stops_it_before_any_write(render):
    render([WEB, decided(WEB, {"birch": 6})], "--out=out")
    [file] = Path("out/birch").glob("*.yaml")
    file.write_text(yaml.safe_dump(WEB))

    done = render([WEB, decided(WEB, {"alder": 3, "birch": 3})], "--out=out")

    assert (done.code, written()["alder"], load(file)) == (2, [], WEB)
    assert "was not written for the delivery default" in done.err


def test_an_undecided_workload_changes_nothing_unless_told_to_keep_going(render):
    render([WEB, service(), API, decided(WEB, {"alder": 6}), decided(API, {"alder": 6})], "--out=out")
    before = written()
    digests = [load(file)["metadata"]["labels"]["moorage.dev/object"] for file in Path("out/alder").glob("*-web-*")]
    later = [WEB, service(), API, decided(WEB, {}, reason="NoClusterFit"), decided(API, {"birch": 6})]

    assert (render(later, "--out=out").code, written()) == (2, before)
    assert render(later, "--out=out", "--keep-going").code == 3

    assert written() == {"alder": ["Service/web", "Deployment/web"], "birch": ["Deployment/api"], "cedar": []}
    assert spared("cedar") == f"moorage.dev/delivery=default,moorage.dev/object notin ({','.join(sorted(digests))})\n"


def test_a_custom_resource_that_loses_its_binding_is_not_pruned(render):
    database, others = thing("Database", "orders", "example.com/v1"), [WEB, decided(WEB, {"birch": 6})]
    render([database, decided(database, {"alder": 0}, replicas=0), *others], "--out=out")
    [file] = Path("out/alder").glob("*.yaml")
    exemption = f"moorage.dev/bound notin ({load(file)['metadata']['labels']['moorage.dev/bound']})"

    render([database, *others], "--out=out")
    assert spared("alder") == f"moorage.dev/delivery=default,{exemption}\n"

    render(others, "--out=out")
    assert spared("alder") == "moorage.dev/delivery=default\n"


def test_a_finished_job_is_neither_applied_nor_pruned(render):
    finished = {"appliedPlacement": {"notes": {"finished": "alder=1"}}}

    render([job(), decided(job(), {"alder": 1}, 1, status=finished)], "--out=out")

    assert written()["alder"] == []
    assert ["notin" in spared(name) for name in ("alder", "birch")] == [True, False]


def test_a_cluster_name_cannot_lead_out_of_the_folder(render):
    done = render([WEB, decided(WEB, {"../up": 6})], "--out=out")

    assert (done.code, Path("up").exists()) == (2, False)
