"""The README's binding gets the result shown under it. test_commands.py checks that result on a server."""

import json

import yaml

import moorage
from tests.docs.pages import blocks, tokens
from tests.live.server import placement
from tests.repo import SAMPLES


def test_the_binding_is_placed_as_shown(tmp_path, capfd):
    [manifest] = [token.content for token in tokens("README.md") if token.type == "fence" and token.info == "yaml"]
    [listing] = [command for block in blocks("README.md") for command in block if command.text == "kubectl get rb"]
    name = yaml.safe_load(manifest)["metadata"]["name"]
    [shown] = [row.split()[2] for row in listing.shown if row.split()[0] == name]
    path = tmp_path / "binding.yaml"
    path.write_text(manifest)

    code = moorage.main(argv=["simulate", "-f", str(SAMPLES / "fleet.yaml"), "-f", str(path), "-o", "json"])

    assert code == 0
    [binding] = json.loads(capfd.readouterr().out)["items"]
    assert ",".join(f"{cluster}={replicas}" for cluster, replicas in placement(binding).items()) == shown
