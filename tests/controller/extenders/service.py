"""A real HTTP extender on loopback. It runs on threads, so that it can also serve a controller process."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

HANG = object()
HANG_UP = object()


class Raw(NamedTuple):
    body: bytes
    status: int = 200
    headers: tuple = ()


class Service(ThreadingHTTPServer):
    """`replies[verb]` is a JSON value, a Raw, HANG, HANG_UP, or a function from the request to one of those."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}/ext"
        self.replies = {}
        self.requests = []
        self.released = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def asked(self, verb):
        return [request for called, request in self.requests if called == verb]

    def close(self):
        self.released.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        verb = self.path.removeprefix("/ext/")
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((verb, request))
        reply = self.server.replies[verb]
        reply = reply(request) if callable(reply) else reply
        if reply is HANG:
            self.server.released.wait()
        elif reply is not HANG_UP:
            # The client may have given up already.
            with contextlib.suppress(OSError):
                self._send(reply if isinstance(reply, Raw) else Raw(json.dumps(reply).encode()))

    def _send(self, reply):
        self.send_response(reply.status)
        for name, value in ({"Content-Length": len(reply.body)} | dict(reply.headers)).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, *args):
        pass
