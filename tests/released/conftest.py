import json
import socket

import pytest

from tests.released.stored import RECORDINGS, flags, records, seconds, timestamp
from tests.released.support import output_of


@pytest.fixture
def unused_address():
    """For settings that need an address that is never called. It is ours, and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def simulate(tmp_path):
    def run(name, objects, later=0):
        (path := tmp_path / "objects.json").write_text(
            json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
        )
        now = timestamp(seconds(RECORDINGS[name]["time"]) + later)
        return records(json.loads(output_of("simulate", "-f", path, *flags(name), "--now", now, "-o", "json"))["items"])

    return run
