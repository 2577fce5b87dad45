from contextlib import closing

import pytest

from moorage.controller.errors import UserError
from tests.live.server import ApiError, Server


def test_a_wrong_token_is_refused(control_plane):
    with closing(Server(control_plane, "wrong")) as stranger, pytest.raises(ApiError, match=r"^401"):
        stranger.list("Cluster")


def test_objects_outlive_a_restart_of_the_api_server(control_plane, server):
    stored = server.create({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "kept"}})

    control_plane.stop_api_server()
    try:
        with pytest.raises(UserError, match=r"(?s)^kubectl .* failed:.*refused"):
            control_plane.kubectl("get", "--raw", "/readyz")
    finally:
        control_plane.start_api_server()

    assert server.get("Lease", "kept") == stored
