"""The CRDs to measure on."""

import yaml

from moorage.controller.crds import packaged
from moorage.controller.kube.resources import RESOURCE_BINDING, Json
from moorage.framework.api import KINDS

_OUR_STATUS_FIELDS = (
    "clusters",
    "appliedPlacement",
    "nominated",
    "decision",
    "observedGeneration",
    "replicas",
    "selector",
)


def our_crds() -> list[Json]:
    return [yaml.load(packaged(kind), yaml.CSafeLoader) for kind in KINDS.values()]


def karmadas_crds() -> list[Json]:
    """Ours, less the kinds and the fields that we add."""
    crds = [crd for crd in our_crds() if crd["spec"]["group"].endswith(".karmada.io")]
    for crd in crds:
        if crd["spec"]["group"] == RESOURCE_BINDING.group:
            fields = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]
            del fields["spec"]["properties"]["scheduling"], fields["status"]["default"]
            del crd["spec"]["versions"][0]["subresources"]["scale"]
            for name in _OUR_STATUS_FIELDS:
                del fields["status"]["properties"][name]
    return crds
