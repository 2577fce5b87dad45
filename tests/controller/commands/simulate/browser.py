"""Real Chromium, driven over its DevTools protocol on loopback."""

import base64
import itertools
import json
import os
import shutil
from contextlib import closing, contextmanager

import websocket

from moorage.controller.local import ProcessGroup
from tests.live.waiting import wait_for

_NAMES = ("google-chrome", "chromium", "chromium-browser")
_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-address=127.0.0.1",
    "--remote-debugging-port=0",
)


def find_chromium():
    return os.environ.get("MOORAGE_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def open_browser(program):
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with ProcessGroup() as processes:
        profile = processes.folder / "profile"
        child = processes.start("chromium", [program, *_FLAGS, *as_root, f"--user-data-dir={profile}", "about:blank"])
        address = profile / "DevToolsActivePort"
        processes.wait_until(lambda: address.exists() and len(address.read_text().split()) == 2, "Chromium", child)
        port, path = address.read_text().split()
        options = {"timeout": 60, "suppress_origin": True, "http_no_proxy": ["127.0.0.1"]}
        with closing(websocket.create_connection(f"ws://127.0.0.1:{port}{path}", **options)) as socket:
            yield Page(socket)


class Page:
    def __init__(self, socket):
        self._socket = socket
        self._ids = itertools.count()
        self._session = {}
        self._events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params, **self._session}))
        while (message := json.loads(self._socket.recv())).get("id") != number:
            self._events.append(message)
        assert "error" not in message, message
        return message["result"]

    def open(self, file, *, scheme="light", width=1200, height=800):
        self.resize(width, height)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self._load("Page.navigate", url=file.as_uri())

    def reload(self):
        self._load("Page.reload")

    def resize(self, width, height=800):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        """The visible text of each match, with its white space made single."""
        found = self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(node => node.innerText)")
        return [" ".join(text.split()) for text in found]

    def click(self, selector):
        box = self.evaluate(
            f"(node => (node.scrollIntoView({{block: 'center'}}), node.getBoundingClientRect().toJSON()))"
            f"(document.querySelector({json.dumps(selector)}))"
        )
        middle = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for event in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=event, button="left", clickCount=1, **middle)

    def follow(self, selector):
        with self._changing_address():
            self.click(selector)

    def follow_by_key(self, selector):
        with self._changing_address():
            self.enter(selector)

    def back(self):
        with self._changing_address():
            self.evaluate("history.back()")

    def enter(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")
        for event in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=event, key="Enter", text="\r", windowsVirtualKeyCode=13)

    def search(self, text):
        self.click("#search")
        self.evaluate("document.activeElement.select()")
        self.call("Input.insertText", text=text)

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    @property
    def requests(self):
        urls = [event["request"]["url"] for event in self._seen("Network.requestWillBeSent")]
        return [url for url in urls if not url.startswith("data:")]

    @property
    def errors(self):
        """Exceptions, and whatever the content security policy had to block."""
        logged = [event for event in self._seen("Log.entryAdded") if event["entry"]["level"] == "error"]
        return self._seen("Runtime.exceptionThrown") + logged

    def _load(self, method, **params):
        self._events.clear()
        self.call(method, **params)
        wait_for(lambda: self.call("Page.getFrameTree") and self._seen("Page.loadEventFired"), "the page to load")

    @contextmanager
    def _changing_address(self):
        """The page's own listener came first, so it has drawn by the time that this one hears."""
        self.evaluate("window.arrived = false; addEventListener('hashchange', () => arrived = true, {once: true})")
        yield
        wait_for(lambda: self.evaluate("arrived"), "the address to change")

    def _seen(self, method):
        return [event["params"] for event in self._events if event.get("method") == method]
