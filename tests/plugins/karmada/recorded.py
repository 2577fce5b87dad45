"""The recorded answers of the real karmada-scheduler. The README beside them gives their format."""

import functools
import gzip
import json

from tests.repo import ROOT

RECORDINGS = ROOT / "tests" / "data" / "karmada"
FLEETS = sorted(path.name.removesuffix(".json.gz") for path in RECORDINGS.glob("*.json.gz"))


@functools.cache
def recording(fleet):
    return json.loads(gzip.decompress((RECORDINGS / f"{fleet}.json.gz").read_bytes()))


def answer(binding, holder="status"):
    """A decided binding in the form of a case's `expect`. `holder` is the half that lists its clusters."""
    status = binding.get("status", {})
    condition = next((c for c in status.get("conditions", []) if c["type"] == "Scheduled"), {})
    return {
        "clusters": {t["name"]: t.get("replicas", 0) for t in binding.get(holder, {}).get("clusters", [])},
        "scheduled": condition.get("status"),
        "reason": condition.get("reason"),
        "message": condition.get("message"),
        "affinityName": status.get("schedulerObservingAffinityName", ""),
    }
