import base64
import json
import shutil
import ssl
import subprocess
import time

import pytest
import yaml
from aiohttp import web

from moorage.controller.errors import UserError
from moorage.controller.kube.kubeconfig import Source, open_keyring
from tests.controller.kube.test_credentials import SECRET, config_text

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make certificates")


def jwt(seconds):
    # The name makes the payload's base64 hold both - and _.
    claims = json.dumps({"exp": int(time.time()) + seconds, "name": "???>>>~~~"}).encode()
    return f"e30.{base64.urlsafe_b64encode(claims).decode().rstrip('=')}.c2ln"


FRESH = jwt(10**6)


class Issuer:
    url = token_endpoint = ""
    takes_header = True

    def __init__(self):
        self.forms = []

    async def discover(self, request):
        return web.json_response({"token_endpoint": self.token_endpoint})

    async def refresh(self, request):
        if "Authorization" in request.headers and not self.takes_header:
            return web.json_response({}, status=401)
        self.forms.append(dict(await request.post()) | {"header": request.headers.get("Authorization")})
        return web.json_response({"id_token": FRESH, "refresh_token": "second"})


@pytest.fixture
async def issuer(tmp_path):
    command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout idp.key -out idp.crt"
    names = ["-subj", "/CN=idp", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *names], cwd=tmp_path, check=True, capture_output=True)  # noqa: ASYNC221
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "idp.crt", tmp_path / "idp.key")
    served, app = Issuer(), web.Application()
    app.add_routes([web.get("/.well-known/openid-configuration", served.discover), web.post("/token", served.refresh)])
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
    served.url = f"https://127.0.0.1:{runner.addresses[0][1]}"
    served.token_endpoint = f"{served.url}/token"
    yield served
    await runner.cleanup()


@pytest.fixture
def sign_in(issuer, tmp_path):
    async def load(changes):
        settings = {"idp-issuer-url": issuer.url, "idp-certificate-authority": "idp.crt", "id-token": jwt(-1)}
        settings |= {"client-id": "me", "client-secret": SECRET, "refresh-token": "first"} | changes
        (tmp_path / "config").touch(mode=0o600)
        (tmp_path / "config").write_text(config_text({"auth-provider": {"name": "oidc", "config": settings}}))
        return (await open_keyring(Source(tmp_path / "config"))).current().authorization

    return load


async def test_a_token_that_lasts_is_sent_as_it_is(sign_in, issuer):
    token = jwt(200)

    assert (await sign_in({"id-token": token}), issuer.forms) == (f"Bearer {token}", [])


async def test_a_refreshed_token_is_stored(sign_in, issuer, tmp_path):
    inline = base64.b64encode((tmp_path / "idp.crt").read_bytes()).decode()

    sent = await sign_in({"idp-certificate-authority": "", "idp-certificate-authority-data": inline})

    header = "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode()
    assert issuer.forms == [{"grant_type": "refresh_token", "refresh_token": "first", "header": header}]
    stored = yaml.safe_load((tmp_path / "config").read_text())["users"][0]["user"]["auth-provider"]["config"]
    assert (sent, stored["id-token"], stored["refresh-token"]) == (f"Bearer {FRESH}", FRESH, "second")
    assert (tmp_path / "config").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("secret", [None, SECRET])
async def test_a_client_may_name_itself_in_the_form(sign_in, issuer, secret):
    issuer.takes_header = False

    assert await sign_in({"client-secret": secret, "id-token": None}) == f"Bearer {FRESH}"
    assert [(form["client_id"], form.get("client_secret")) for form in issuer.forms] == [("me", secret)]


UNSAFE = {
    "an unknown authority": ({"idp-certificate-authority": ""}, "https", "certificate verify failed"),
    "a plain issuer": ({"idp-issuer-url": "http://127.0.0.1:1"}, "https", "is not https"),
    "a plain token endpoint": ({}, "http", "is not https"),
    "nothing to refresh with": ({"refresh-token": ""}, "https", "no refresh-token"),
}


@pytest.mark.parametrize(("changes", "scheme", "want"), UNSAFE.values(), ids=UNSAFE.keys())
async def test_no_secret_goes_to_an_unverified_issuer(sign_in, issuer, changes, scheme, want):
    issuer.token_endpoint = issuer.token_endpoint.replace("https", scheme)

    with pytest.raises(UserError, match=f"id-token has expired.*{want}.*Sign in again"):
        await sign_in(changes)

    assert issuer.forms == []
