"""What the tests of the chart, the demo and the packages know about the checkout."""

from contextlib import suppress
from pathlib import Path

import psutil
import yaml

from tests.live.server import placement, scheduled_condition

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "samples"
CHART = ROOT / "charts" / "moorage"
VALUES_FILES = ("values.yaml", "values-karmada.yaml")


def sample_binding_names():
    objects = (obj for path in SAMPLES.glob("*.yaml") for obj in yaml.safe_load_all(path.read_text()))
    return {obj["metadata"]["name"] for obj in objects if obj["kind"].endswith("Binding")}


def assert_samples_placed(bindings):
    """Each sample does what its comment says. Shares that go by free room depend on the order of arrival."""
    by_name = {binding["metadata"]["name"]: binding for binding in bindings}
    placed = {name: placement(binding) for name, binding in by_name.items()}
    production = {"frankfurt-a", "frankfurt-b", "dublin", "virginia"}
    exact = {
        "gateway": dict.fromkeys(production, 2),
        "storefront": {"frankfurt-a": 6, "virginia": 3},
        "payments": {"frankfurt-a": 3, "frankfurt-b": 3},
        "analytics": {"virginia": 4},
        "recommender": {"oregon-gpu": 4},
        "load-test": {"dublin": 8},
        "transcoder": {"munich-dc": 8, "frankfurt-b": 4},
        "reports": {"dublin": 2},
        "auditor": dict.fromkeys([*production, "oregon-gpu", "munich-dc", "staging"], 0),
        "fraud-model": {},
    }
    assert {name: placed[name] for name in exact} == exact
    assert (set(placed["catalog"]), sum(placed["catalog"].values())) == (production, 20)
    assert (set(placed["carts"]), sum(placed["carts"].values())) == ({"frankfurt-a", "frankfurt-b"}, 6)
    assert list(placed["indexer"].values()) == [6]
    assert sorted(name.split("-")[0] for name in placed["accounts"]) == ["dublin", "frankfurt", "virginia"]
    reasons = {name: scheduled_condition(binding).get("reason") for name, binding in by_name.items()}
    assert reasons == dict.fromkeys(sample_binding_names(), "Success") | {"fraud-model": "NoClusterFit"}


def still_running(processes):
    """A zombie has ended, and only waits for its parent to notice."""
    running = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                running.append(process)
    return running
