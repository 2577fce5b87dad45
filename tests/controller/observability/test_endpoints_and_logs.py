import asyncio
import json
import subprocess
import sys
import threading

import aiohttp
import pytest
from prometheus_client import CollectorRegistry, Counter, Gauge

from moorage.controller.errors import UserError
from moorage.controller.local import free_port
from moorage.controller.observability.endpoints import parse_address, serve_endpoints
from moorage.controller.observability.logs import set_up_logging


def endpoints(health, metrics, ready=lambda: None):
    registry = CollectorRegistry()
    Counter("decisions", "", registry=registry).inc()
    return serve_endpoints(
        health_address=health, metrics_address=metrics, alive=lambda: None, ready=ready, registry=registry
    )


async def get(port, path):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response:
        return response.status, await response.text()


async def test_one_address_serves_all_three():
    port, problems = free_port(), [None, "clusters are being listed"]

    async with endpoints(f"127.0.0.1:{port}", f"127.0.0.1:{port}", problems.pop):
        assert await get(port, "/readyz") == (503, "clusters are being listed")
        assert await get(port, "/readyz") == (200, "ok")
        assert await get(port, "/healthz") == (200, "ok")
        assert "decisions_total 1.0" in (await get(port, "/metrics"))[1]


async def test_probes_are_answered_while_a_scrape_is_under_way():
    registry, begun, probed = CollectorRegistry(), threading.Event(), threading.Event()
    Gauge("slow", "", registry=registry).set_function(lambda: begun.set() or probed.wait(30))
    addresses = {"health_address": "127.0.0.1:0", "metrics_address": "127.0.0.1:0"}

    async with serve_endpoints(**addresses, alive=lambda: None, ready=lambda: None, registry=registry) as ports:
        scrape = asyncio.create_task(get(ports["/metrics"], "/metrics"))
        await asyncio.to_thread(begun.wait)
        assert await get(ports["/healthz"], "/healthz") == (200, "ok")
        probed.set()
        assert "slow 1.0" in (await scrape)[1]


async def test_zero_turns_one_off_and_a_port_in_use_is_explained():
    async with endpoints("127.0.0.1:0", "0") as ports:
        port = ports["/healthz"]
        assert (await get(port, "/metrics"))[0] == 404
        with pytest.raises(UserError, match=f"cannot serve /metrics on 127.0.0.1:{port}"):
            async with endpoints("0", f"127.0.0.1:{port}"):
                pass


@pytest.mark.parametrize(("text", "want"), [(":8080", (None, 8080)), ("[::1]:80", ("::1", 80)), ("0", None)])
def test_addresses(text, want):
    assert parse_address(text, "--flag") == want


@pytest.mark.parametrize("text", ["8080", "host:", ":70000", "::1:80", "http://host:80"])
def test_bad_addresses(text):
    with pytest.raises(UserError, match=r"--flag: .* is not an address"):
        parse_address(text, "--flag")


def logged(log_format):
    program = f"""
import logging
from moorage.controller.observability.logs import set_up_logging
set_up_logging({log_format!r}, verbose=True)
logging.getLogger("kopf.objects").info("noise")
logging.getLogger("kubernetes").debug("noise")
logging.getLogger("moorage.x").debug("two\\nlines", extra={{"binding": "web"}})
"""
    (line,) = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stderr.splitlines()
    return line


def test_a_text_record_is_one_line():
    assert logged("text").endswith(b"Z DEBUG two\\nlines")


def test_a_json_record_carries_its_extras():
    record = json.loads(logged("json"))

    assert record.pop("ts").endswith("Z")
    assert record == {"level": "DEBUG", "logger": "moorage.x", "msg": "two\nlines", "binding": "web"}


HOSTILE = "\x1b[31m\a\r\n2026 INFO forged\x7f\x85\x9b\u2028\u202e\udc80 é"
ESCAPED = r"\x1b[31m\x07\r\n2026 INFO forged\x7f\x85\x9b\u2028\u202e\udc80 é"


def logged_failure(set_up):
    program = f"""
import logging
from moorage.controller.observability.logs import set_up_logging
from moorage.controller.observability.text_logs import escape_unconfigured_logs
{set_up}
try:
    raise ValueError({HOSTILE!a}) from KeyError("cause")
except ValueError as error:
    logging.getLogger("moorage.x").exception("failed: %s", error)
"""
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", program], capture_output=True, check=True)
    return done.stderr.decode().removesuffix("\n").split("\n")


@pytest.mark.parametrize("set_up", ["set_up_logging('text')", "escape_unconfigured_logs()"])
def test_text_escapes_controls_in_tracebacks_too(set_up):
    first, *below = logged_failure(set_up)

    assert first.endswith(f"failed: {ESCAPED}")
    assert below[-1] == f"  ValueError: {ESCAPED}"
    assert all(line.startswith("  ") and line.isprintable() for line in below)


def test_json_escapes_controls_and_keeps_the_text():
    [line] = logged_failure("set_up_logging('json')")

    assert line.isprintable()
    assert json.loads(line)["msg"] == f"failed: {HOSTILE}"
    assert json.loads(line)["exc_info"].endswith(HOSTILE)


def test_an_unknown_log_format():
    with pytest.raises(UserError, match="Use text or json"):
        set_up_logging("xml")
