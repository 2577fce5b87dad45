"""Runs the sample script as a user would."""

import os
import subprocess
import sys
from pathlib import Path

from tests.repo import SAMPLES


def run_deliver(hub, *arguments, **variables):
    folders = (hub.programs.path("kubectl").parent, Path(sys.executable).parent, os.environ["PATH"])
    env = hub.environment("kubectl") | {"PATH": os.pathsep.join(map(str, folders)), "ROLLOUT": "0"} | variables
    done = subprocess.run([SAMPLES / "scripts" / "deliver.sh", *arguments], env=env, capture_output=True, text=True)
    print(done.stdout, done.stderr)
    return done
