"""The CRD files that ship with the package. Run this module in a checkout to write them from the models."""

import importlib.resources
import json
from pathlib import Path

import yaml

from moorage.framework.api import KINDS, Kind
from moorage.framework.host import definition

REGENERATE = "python -m moorage.controller.crds"


def file_name(kind: Kind) -> str:
    return f"{kind.group}_{kind.plural}.yaml"


def packaged(kind: Kind) -> str:
    return (importlib.resources.files("moorage") / "crds" / file_name(kind)).read_text(encoding="utf-8")


def generate(kind: Kind) -> str:
    # Through JSON, so that YAML writes shared values out instead of aliasing them.
    document = json.loads(json.dumps(definition(kind)))
    header = f"# Generated from framework/api by `{REGENERATE}`. Do not edit.\n"
    return header + yaml.safe_dump(document, sort_keys=False, width=120)


if __name__ == "__main__":
    checkout = Path(__file__).resolve().parents[1]
    for each in KINDS.values():
        text = generate(each)
        # The chart has copies, because Flux leaves symbolic links out of what it takes from Git.
        for folder in ("crds", "charts/moorage/definitions"):
            (checkout / folder / file_name(each)).write_text(text, encoding="utf-8")
