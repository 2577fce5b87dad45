"""Bindings and clusters as an extender is sent them, rebuilt from the compact forms that the scheduler keeps."""

from collections.abc import Sequence
from typing import Any

import orjson

from moorage.framework import Binding, Cluster, Resources, Targets, api

Json = dict[str, Any]


def targets_json(targets: Targets) -> list[Json]:
    return [{"name": name, "replicas": replicas} for name, replicas in sorted(targets.items())]


def binding_json(binding: Binding) -> Json:
    metadata = {
        "generation": binding.generation,
        "labels": dict(binding.labels),
        "annotations": dict(binding.annotations),
    }
    scheduling = api.dump(binding.scheduling)
    return {
        "apiVersion": "work.karmada.io/v1alpha2",
        "kind": binding.kind,
        "metadata": {"name": binding.name, "namespace": binding.namespace, "uid": binding.uid} | metadata,
        "spec": api.dump(binding.spec) | ({"scheduling": scheduling} if scheduling else {}),
        "status": {"clusters": targets_json(binding.previous)},
    }


def about_nobody(question: Json) -> Json:
    """The same question as a dry run for a made-up binding, to see whether the extender answers at all."""
    name = "moorage-check"
    binding = {
        "apiVersion": "work.karmada.io/v1alpha2",
        "kind": "ResourceBinding",
        "metadata": {"name": name, "namespace": name, "uid": name, "generation": 1, "labels": {}, "annotations": {}},
        "spec": {"resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}, "replicas": 1},
        "status": {"clusters": []},
    }
    return question | {"binding": binding, "dryRun": True}


class ClusterEncoder:
    """Encodes a cluster again only after it has changed, since every request lists much the same ones."""

    def __init__(self) -> None:
        self._encoded: dict[str, tuple[Cluster, orjson.Fragment]] = {}

    def encode(self, clusters: Sequence[Cluster], fleet_size: int) -> list[orjson.Fragment]:
        if len(self._encoded) > 2 * fleet_size:
            self._encoded.clear()
        for cluster in clusters:
            if self._encoded.get(cluster.name, (None,))[0] is not cluster:
                self._encoded[cluster.name] = cluster, orjson.Fragment(orjson.dumps(_cluster_json(cluster)))
        return [self._encoded[cluster.name][1] for cluster in clusters]


def _cluster_json(cluster: Cluster) -> Json:
    status: Json = {"conditions": [{"type": "Ready", "status": str(cluster.ready)}]}
    if cluster.allocatable is not None:
        summary = {"allocatable": _quantities(cluster.allocatable), "allocated": _quantities(cluster.used)}
        status["resourceSummary"] = summary
    metadata = {"labels": dict(cluster.labels), "annotations": dict(cluster.annotations)}
    return {
        "apiVersion": "cluster.karmada.io/v1alpha1",
        "kind": "Cluster",
        "metadata": {"name": cluster.name, "uid": cluster.uid} | metadata,
        # How to connect to a member is none of an extender's business, and can hold credentials.
        "spec": {key: value for key, value in api.dump(cluster.spec).items() if key in _PLACEMENT_FIELDS},
        "status": status,
    }


_PLACEMENT_FIELDS = ("id", "provider", "region", "zone", "zones", "taints", "capacity", "resourceModels")


def _quantities(amounts: Resources) -> dict[str, str]:
    return {resource: f"{amount}m" if resource == "cpu" else str(amount) for resource, amount in amounts.items()}
