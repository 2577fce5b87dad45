import pytest

from moorage.controller.kube.proxies import proxy_from_environment

API = "https://api.corp.example:6443"
PROXIED = {
    "an outside host": ("10.0.0.0/8, .corp.example,", "https://api.example.com", True),
    "loopback": ("", "https://127.0.0.1:6443", False),
    "a network": ("10.0.0.0/8", "https://10.96.0.1", False),
    "an address with its port": ("[fd00::1]:443", "https://[fd00::1]", False),
    "a bare IPv6 address": ("fd00::1", "https://[fd00::1]:6443", False),
    "a domain": ("CORP.example", API, False),
    "a domain's own host": ("corp.example", "https://corp.example", False),
    "a domain with a dot": ("x, .corp.example", API, False),
    "a wildcard": ("*.corp.example", API, False),
    "a wildcard is for subdomains only": ("*.corp.example", "https://corp.example", True),
    "a star among others": ("foo,*", API, False),
    "the end of a label": ("orp.example", API, True),
    "the same port": ("*.corp.example:6443", API, False),
    "another port": ("corp.example:443", API, True),
}


@pytest.mark.parametrize(("exempt", "server", "proxied"), PROXIED.values(), ids=PROXIED.keys())
@pytest.mark.parametrize("spell", [str.upper, str.lower])
def test_proxy_variables(monkeypatch, spell, exempt, server, proxied):
    for name, value in {"https_proxy": "proxy.example:3128", "no_proxy": exempt}.items():
        monkeypatch.delenv(spell(name).swapcase(), raising=False)
        monkeypatch.setenv(spell(name), value)

    assert proxy_from_environment(server) == ("http://proxy.example:3128" if proxied else None)
