"""Records what can be read from the checkout: `python -m tests.released.record FOLDER`."""

import importlib
import re
import sys
from pathlib import Path

import yaml

from moorage.framework import api
from moorage.plugins.presets import PRESETS
from tests.released import describe
from tests.released.support import ROOT

OTHER_NAMES = {
    "moorage": ["main"],
    "moorage.controller.cli": ["main"],
    "moorage.controller.crds": [],
    "moorage.controller.local": ["ControlPlane"],
    "moorage.plugins.presets": ["PRESETS"],
}
# The scheduler builds the other classes, from parts that are not promised.
CONSTRUCTED = """Bench ClusterInfo ClusterScore ClusterToResultMap ControlPlane CycleState Diagnosis Event FitError
    Fleet Framework InvalidObject Nomination PlacementError Profile QueuedBinding Result Simulation TrialResult
    UnschedulableError Verdicts Victim WriteRefused"""


def python():
    page = (ROOT / "docs" / "reference.md").read_text()
    listed = {module: dict.fromkeys(names) for module, names in OTHER_NAMES.items()}
    for section in page.split("\n## ")[1:]:
        rows = [[re.findall(r"`(\w+)`", cell) for cell in row] for row in re.findall(r"(?m)^\|(.*?)\|(.*?)\|", section)]
        listed[section.partition("\n")[0]] = {name: members for names, members in rows for name in names}
    modules = {}
    for title, names in listed.items():
        module = importlib.import_module(title)
        # Some API models share their names with classes of the framework.
        built = ["InvalidObject"] if module is api else CONSTRUCTED.split()
        modules[title] = {name: describe.python_name(module, name, names[name], name in built) for name in names}
    ledger = dict(modules["moorage.framework"]["LedgerView"]["members"])
    return {"modules": modules, "ledger": ledger, "kinds": list(api.KINDS)}


def crds():
    found = describe.crds()
    for crd in found.values():
        # YAML then writes the two kinds of binding once.
        crd["fields"] = next(other["fields"] for other in found.values() if other["fields"] == crd["fields"])
    return found


def write(path, recording):
    path.write_text(yaml.safe_dump(recording, sort_keys=False, default_flow_style=None, width=120))


if __name__ == "__main__":
    presets = {name: describe.preset(name) for name in PRESETS}
    subjects = {"python": python(), "commands": describe.commands(), "crds": crds(), "chart": describe.chart()}
    for subject, recording in (subjects | {"presets": presets}).items():
        write(Path(sys.argv[1]) / f"{subject}.yaml", recording)
