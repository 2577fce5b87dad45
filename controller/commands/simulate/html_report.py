"""One HTML page that needs nothing else. Its script puts the data in as text, never as markup."""

import base64
import hashlib
from importlib.resources import files
from string import Template

import orjson

from moorage.controller.kube.resources import Json

# They are joined into one script, in this order. Each uses only those before it.
_SCRIPTS = (
    *("elements", "words", "scenarios", "address", "search", "chips"),
    *("clusters", "bindings", "moves", "unplaced", "failures"),
    *("summary", "table", "main"),
)


def report_html(data: Json) -> bytes:
    style = _asset("report.css")
    script = "\n".join(['"use strict";', *(_asset(f"{name}.js") for name in _SCRIPTS)])
    # With no `<` in it, no text can end the element that holds the data.
    packed = orjson.dumps(data).decode().replace("<", "\\u003c")
    policy = f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}"
    return Template(_asset("report.html")).substitute(policy=policy, style=style, script=script, data=packed).encode()


def _asset(name: str) -> str:
    return (files("moorage.controller.commands.simulate") / "page" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
