"""Reads the stored objects of each release, and restores them on a server. A recording's name is `VERSION/FILE`."""

import json
import re
import time
from datetime import UTC, datetime

from moorage.framework.testing import binding_object
from tests.live.server import scheduled_condition
from tests.released.support import RELEASED, documents, read_all_versions

RECORDINGS = {
    f"{version}/{name}": recording
    for version, recordings in read_all_versions("stored").items()
    for name, recording in recordings.items()
}
NOTES_IN_WORDS = ("gang", "queueRefusal", "awaitedDependencies")
DIVIDED = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}
OWNED = {"propagationpolicy.karmada.io/permanent-id": "1"}


def stored(name):
    version, file_name = name.split("/")
    return documents((RELEASED / version / "stored" / f"{file_name}.yaml").read_text())


def flags(name):
    return [f"--{flag}={RECORDINGS[name][flag]}" for flag in ("mode", "preset")]


def record(binding):
    """What the scheduler keeps on a binding, from its status or else from where Karmada's schema has it."""
    status, annotations = binding.get("status", {}), binding["metadata"].get("annotations", {})
    kept = status
    if "clusters" not in status:
        kept = json.loads(annotations.get("moorage.dev/state", "{}"))
        # Where `spec.clusters` includes replicas that are leaving, the annotation has that cluster's share.
        shares = {target["name"]: target for target in kept.get("clusters", ())}
        kept["clusters"] = [shares.get(target["name"], target) for target in binding["spec"].get("clusters", ())]
        kept.setdefault("appliedPlacement", {})["placement"] = annotations.get("policy.karmada.io/applied-placement")
    applied = kept.get("appliedPlacement", {})
    return {
        "clusters": [(target["name"], target.get("replicas", 0)) for target in kept["clusters"]],
        "reason": scheduled_condition(binding).get("reason"),
        "decided at": status.get("lastScheduledTime"),
        "term": status.get("schedulerObservingAffinityName"),
        "placement": applied.get("placement") or None,
        "requests": applied.get("requests", {}),
        "promises": [(each["cluster"], each["replicas"], each["since"]) for each in applied.get("promises", ())],
        "promised after": {each["cluster"]: each["used"] for each in applied.get("promises", ()) if "used" in each},
        "leaving": [(each["name"], each.get("replicas", 0), each["since"]) for each in kept.get("leaving", ())],
        "move": applied.get("move"),
        "eviction tasks": binding["spec"].get("gracefulEvictionTasks", []),
        "reports": status.get("aggregatedStatus", []),
        "running": next((each["reason"] for each in status.get("conditions", ()) if each["type"] == "Running"), None),
        "nominated": kept.get("nominated"),
        "notes": {key: key in NOTES_IN_WORDS or text for key, text in applied.get("notes", {}).items()},
    }


def records(objects):
    return {obj["metadata"]["name"]: record(obj) for obj in objects if obj["kind"].endswith("Binding")}


def newcomer(cluster, **spec):
    """It asks for one cpu, ahead of all others, so that only what is stored can keep it out."""
    return binding_object(
        "newcomer",
        labels=OWNED,
        replicas=1,
        requests={"cpu": 1},
        placement={"clusterAffinity": {"clusterNames": [cluster]}, "replicaScheduling": DIVIDED},
        schedulePriority={"priority": 1000},
        **spec,
    )


def named(objects, name):
    return next(obj for obj in objects if obj["metadata"]["name"] == name)


def seconds(text):
    return int(datetime.fromisoformat(text).timestamp())


def timestamp(epoch):
    return datetime.fromtimestamp(epoch, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def restore(server, name):
    """Stores a recording as if it had just been made: the server gives new UIDs, and every time moves up to now."""
    recorded, text = seconds(RECORDINGS[name]["time"]), json.dumps(stored(name))
    shift = int(time.time()) - recorded
    text = re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", lambda found: timestamp(seconds(found[0]) + shift), text)
    text = re.sub(r'(@|\\"time\\":)(\d{10})', lambda found: f"{found[1]}{int(found[2]) + shift}", text)
    for obj in json.loads(text):
        text = text.replace(obj["metadata"]["uid"], create_at_its_generation(server, obj))
    restored = json.loads(text)
    for obj in restored:
        kind, metadata = obj["kind"], obj["metadata"]
        server.patch(kind, metadata["name"], {"metadata": {"annotations": metadata.get("annotations")}})
        if "status" in obj:
            server.patch(kind, metadata["name"], {"status": obj["status"]}, status=True)
    return restored


def create_at_its_generation(server, obj):
    """Returns the new UID. Only an edit raises a generation, so a binding starts that many replicas off."""
    kind, metadata, spec = obj["kind"], obj["metadata"], obj["spec"]
    edits = range(metadata["generation"] - 1, -1, -1)
    first, *later = [{"replicas": spec["replicas"] + n} for n in edits] if "replicas" in spec else [{}]
    bare = {key: metadata[key] for key in ("name", "namespace", "labels") if key in metadata}
    created = server.create({"apiVersion": obj["apiVersion"], "kind": kind, "metadata": bare, "spec": spec | first})
    for edit in later:
        server.patch(kind, metadata["name"], {"spec": edit})
    return created["metadata"]["uid"]
