"""Every key of a configuration file, in every spelling. An unknown key is an error, so loading is the test."""

import base64
import json

import pytest

from tests.released.support import command, lost, output_of, parametrize_entries, read_all_versions

RECORDINGS = read_all_versions("config")
CONFIG = RECORDINGS["v1"]
HEADERS = [header for recording in RECORDINGS.values() for header in recording["headers"]]
OWN_HEADER = CONFIG["headers"][0]


@pytest.fixture
def write(tmp_path, unused_address):
    def write(content):
        (path := tmp_path / "config.json").write_text(json.dumps(content).replace("{address}", unused_address))
        return path

    return write


@pytest.fixture
def load(write):
    return lambda content: json.loads(output_of("plugins", "--config", write(content), "-o", "json"))["profiles"]


def respelt(value):
    if isinstance(value, dict):
        return {CONFIG["other spellings"].get(key, key): respelt(each) for key, each in value.items()}
    return [respelt(each) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize("header", HEADERS, ids=lambda header: header["apiVersion"])
@pytest.mark.parametrize("spell", [dict, respelt], ids=["ours", "kube-scheduler's"])
def test_every_key(load, header, spell):
    profiles = load(header | spell(CONFIG["every key"]))

    assert [profile["schedulerName"] for profile in profiles] == ["default-scheduler", "batch"]
    assert profiles[0]["weights"]["FreeRoom"] == 7


def test_every_point(load):
    entry = {"enabled": [{"name": "tests.released.plugin:Fast"}], "disabled": [{"name": "*"}]}
    args = {"name": "Probe", "args": {"waitSeconds": 1}}

    [profile] = load(
        OWN_HEADER | {"profiles": [{"plugins": dict.fromkeys(CONFIG["points"], entry), "pluginConfig": [args]}]}
    )

    assert lost({point: ["Probe"] for point in CONFIG["points"]}, profile["points"]) == []


@parametrize_entries(RECORDINGS, "args")
def test_every_arg(load, version, name):
    for args in RECORDINGS[version]["args"][name]:
        enabled = {"multiPoint": {"enabled": [{"name": name}]}}

        [profile] = load(
            OWN_HEADER | {"profiles": [{"plugins": enabled, "pluginConfig": [{"name": name, "args": args}]}]}
        )

        assert lost(args, profile["args"][name]) == []


def test_what_only_kube_scheduler_means_is_still_let_through(load):
    ignored = CONFIG["ignored"]
    disabled = {"multiPoint": {"disabled": [{"name": name} for name in ignored["plugins"]]}}
    profile = {"plugins": disabled, "pluginConfig": ignored["pluginConfig"]}

    for lock in ignored["resourceLock"]:
        assert load(CONFIG["headers"][-1] | {"leaderElection": {"resourceLock": lock}, "profiles": [profile]})


def test_an_extenders_certificates(load, control_plane):
    # They are read at once, so they must be real ones. Any will do.
    certificate, key = control_plane.ca_file, control_plane.ca_file.with_suffix(".key")
    paths = {"certificate": certificate, "key": key}
    values = {f"{name} file": str(path) for name, path in paths.items()}
    values |= {f"{name} data": base64.b64encode(path.read_bytes()).decode() for name, path in paths.items()}

    for keys in CONFIG["tlsConfig"]:
        tls = {name: values[kind] for name, kind in keys.items()}
        assert load(
            OWN_HEADER | {"extenders": [{"urlPrefix": "https://{address}", "filterVerb": "f", "tlsConfig": tls}]}
        )


@pytest.mark.parametrize(
    "content",
    [
        {"bogus": 1},
        {"leaderElection": {"bogus": 1}},
        {"profiles": [{"plugins": {"bogus": {}}}]},
        {"profiles": [{"pluginConfig": [{"name": "FreeRoom", "args": {"bogus": 1}}]}]},
        {"extenders": [{"urlPrefix": "https://{address}", "filterVerb": "f", "tlsConfig": {"bogus": 1}}]},
    ],
)
def test_a_key_that_is_not_known_would_show(write, content):
    code, _, err = command("plugins", "--config", write(OWN_HEADER | content))

    assert code == 2
    assert "bogus" in err
