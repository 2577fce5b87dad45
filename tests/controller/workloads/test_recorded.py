import json
from pathlib import Path

import pytest

RECORDING = Path(__file__).parents[2] / "data/karmada/detector.jsonl"
CASES = {case["name"]: case for case in map(json.loads, RECORDING.read_text().splitlines())}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES.keys())
def test_the_karmada_preset_makes_the_bindings_that_karmada_made(moorage, case):
    items = moorage("bind", "--preset", "karmada", "-o", "json", case["objects"]).json["items"]

    made = [
        {"apiVersion": item["apiVersion"], "kind": item["kind"], "spec": item["spec"]}
        | {field: item["metadata"].get(field, "") for field in ("namespace", "name")}
        for item in items
    ]
    assert sorted(made, key=lambda each: each["name"]) == case["expect"]


@pytest.mark.parametrize(
    ("name", "requests"),
    {
        "sidecar": {"cpu": "300m", "memory": "192Mi"},
        "pod-level-requests": {"cpu": "500m", "memory": "512Mi"},
        "pod-level-limits-only": {"cpu": "500m", "memory": "512Mi"},
        "init-larger": {"cpu": "500m", "memory": "256Mi"},
        "pod-overhead": {"cpu": "350m", "memory": "184Mi"},
        "gpu-limit": {"cpu": "100m", "memory": "64Mi", "nvidia.com/gpu": "1"},
    }.items(),
)
def test_the_default_preset_counts_as_kube_scheduler_does(moorage, name, requests):
    spec = moorage("bind", "-o", "json", CASES[name]["objects"]).items["web-deployment"]["spec"]

    assert spec["replicaRequirements"]["resourceRequest"] == requests
