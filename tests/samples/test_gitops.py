"""The patches of the Argo CD and Flux samples, applied by Kustomize as both programs apply them."""

import subprocess

import pytest
import yaml

from moorage.controller.local.programs import find_programs
from tests.controller.commands.render.support import deployment, service, thing
from tests.repo import SAMPLES

pytestmark = pytest.mark.live  # For kubectl only: no server starts.

SYNC_OPTIONS = "argocd.argoproj.io/sync-options"
DATA_KINDS = {
    "Namespace": "v1",
    "PersistentVolumeClaim": "v1",
    "PersistentVolume": "v1",
    "CustomResourceDefinition": "apiextensions.k8s.io/v1",
}


def read_patches(sample):
    if sample == "argocd":
        _, application_set = yaml.safe_load_all((SAMPLES / "argocd" / "applicationset.yaml").read_text())
        return application_set["spec"]["template"]["spec"]["source"]["kustomize"].get("patches", [])
    _, kustomization = yaml.safe_load_all((SAMPLES / "flux" / "alder.yaml").read_text())
    return kustomization["spec"]["patches"]


def build_data_objects(annotations):
    return [
        thing(kind, "data", version) | {"metadata": {"name": "data", "annotations": dict(annotations)}}
        for kind, version in DATA_KINDS.items()
    ]


@pytest.fixture
def apply_patches(tmp_path):
    def run_kustomize(sample, objects):
        (tmp_path / "objects.yaml").write_text(yaml.safe_dump_all(objects))
        kustomization = {"resources": ["objects.yaml"], "patches": read_patches(sample)}
        (tmp_path / "kustomization.yaml").write_text(yaml.safe_dump(kustomization))
        output = subprocess.check_output([find_programs().path("kubectl"), "kustomize", tmp_path])
        return {obj["kind"]: obj for obj in yaml.safe_load_all(output)}

    return run_kustomize


@pytest.mark.parametrize(
    ("sample", "annotations", "expected"),
    [
        ("argocd", {}, {SYNC_OPTIONS: "Delete=false,Prune=false"}),
        ("argocd", {"team": "shop"}, {"team": "shop", SYNC_OPTIONS: "Delete=false,Prune=false"}),
        ("argocd", {SYNC_OPTIONS: "Replace=true"}, {SYNC_OPTIONS: "Delete=false,Prune=false,ServerSideApply=true"}),
        ("flux", {"team": "shop"}, {"team": "shop", "kustomize.toolkit.fluxcd.io/prune": "disabled"}),
    ],
    ids=["argocd", "argocd with another annotation", "argocd with sync options", "flux"],
)
def test_kinds_that_hold_data_are_exempt_from_deletion(apply_patches, sample, annotations, expected):
    patched = apply_patches(sample, build_data_objects(annotations))

    assert patched == {obj["kind"]: obj for obj in build_data_objects(expected)}


@pytest.mark.parametrize("sample", ["argocd", "flux"])
def test_workloads_stay_deletable_and_a_statefulset_retains_its_claims(apply_patches, sample):
    def build_objects(policy):
        spec = deployment()["spec"] | {
            "volumeClaimTemplates": [{"metadata": {"name": "data"}}],
            "persistentVolumeClaimRetentionPolicy": {"whenDeleted": policy, "whenScaled": policy},
        }
        return [thing("StatefulSet", "database", "apps/v1", spec=spec), deployment(), service()]

    patched = apply_patches(sample, build_objects("Delete"))

    assert patched == {obj["kind"]: obj for obj in build_objects("Retain")}
