import base64
import shutil
import ssl
from contextlib import closing

import pytest

from tests.controller.extenders.service import Service
from tests.controller.extenders.support import decide
from tests.controller.kube.test_credentials import make_certificates

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make certificates")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    make_certificates(folder := tmp_path_factory.mktemp("certificates"))
    (folder / "ca.crt").write_bytes("# Főtanúsítvány\n".encode() + b"# \xe9\n" + (folder / "ca.crt").read_bytes())
    return folder


@pytest.fixture
def service(folder):
    """Its certificate is for karmada.example, and it demands one from the client."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "server.crt", folder / "server.key")
    tls.load_verify_locations(folder / "ca.crt")
    tls.verify_mode = ssl.CERT_REQUIRED
    with closing(Service(tls)) as running:
        running.replies["filter"] = {"clusterNames": ["birch"]}
        yield running


NAME, CA = {"serverName": "karmada.example"}, {"caFile": "ca.crt"}
CLIENT = {"certFile": "client.crt", "keyFile": "client.key"}
CASES = {
    "files": (NAME | CA | CLIENT, "successfully"),
    "inline data": (NAME | {"caData": "ca.crt", "certData": "client.crt", "keyData": "client.key"}, "successfully"),
    "insecure": ({"insecure": True} | CLIENT, "successfully"),
    "an unknown authority": (NAME | CLIENT, "certificate verify failed"),
    "another host's certificate": (CA | CLIENT, "mismatch"),
    "no client certificate": (NAME | CA, "could not be reached"),
}


@pytest.mark.parametrize(("tls", "want"), CASES.values(), ids=CASES.keys())
async def test_tls(scheduler, folder, tls, want):
    files = {key: str(folder / name) for key, name in tls.items() if key.endswith("File")}
    data = {key: base64.b64encode((folder / name).read_bytes()).decode() for key, name in tls.items() if "Data" in key}

    decision = await decide(scheduler(filterVerb="filter", enableHTTPS=True, tlsConfig=tls | files | data))

    assert want in decision.message
