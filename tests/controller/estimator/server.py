"""An estimator that knows nothing of our .proto: it reads and writes the wire format by field number."""

import asyncio
import socket
from collections import defaultdict
from typing import NamedTuple

from grpclib.const import Cardinality, Handler
from grpclib.encoding.base import CodecBase
from grpclib.server import Server

from moorage.controller.kube.errors import NotFound

PREFIX = "/github.com.karmada_io.karmada.pkg.estimator.service.Estimator/"
REPLICAS, SETS, VICTIMS = "MaxAvailableReplicas", "MaxAvailableComponentSets", "SelectVictims"
HANG = object()


def varint(number):
    number, out = number % 2**64, bytearray()
    while number > 127:
        out.append(number & 127 | 128)
        number >>= 7
    return bytes([*out, number])


def fields(message):
    """Each field's values by its number: numbers, or bytes."""
    found, rest = defaultdict(list), iter(message)

    def number(first):
        return first if first < 128 else first - 128 + (number(next(rest)) << 7)

    for byte in rest:
        tag, value = number(byte), number(next(rest))
        found[tag >> 3].append(bytes(next(rest) for _ in range(value)) if tag & 7 == 2 else value)
    return dict(found)


def quantities(entries):
    return {entry[1][0].decode(): fields(entry[2][0])[1][0].decode() for entry in map(fields, entries)}


class Call(NamedTuple):
    method: str
    cluster: str
    fields: dict
    metadata: dict

    @property
    def requests(self):
        return quantities(fields(self.fields.get(2, [b""])[0]).get(2, ()))


class _Raw(CodecBase):
    __content_subtype__ = "proto"

    def encode(self, message, message_type):
        return message

    def decode(self, data, message_type):
        return data


class Estimator:
    """Stands for every cluster's estimator, and for the API server that has their Services."""

    def __init__(self):
        self.answers = {}
        """By cluster: a number, a reply's bytes, an exception, HANG, or a function of the call that gives one."""
        self.calls, self.looked_up, self.protocols = [], [], []
        self.services = None
        """Each Service's spec, by name. With None, they all lead here."""
        self.released = asyncio.Event()
        self.port, self._connections = 0, set()

    async def start(self, tls=None):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port, self._server = listener.getsockname()[1], Server([self], codec=_Raw())
        await self._server.start(sock=listener, ssl=tls)

    def stop(self):
        self._server.close()
        for connection in self._connections:
            connection.close()
        self._connections.clear()

    def service(self, host="127.0.0.1"):
        return {"type": "ExternalName", "externalName": host, "ports": [{"port": 10352, "targetPort": self.port}]}

    async def get(self, resource, name, namespace):
        self.looked_up.append(resource.path(namespace, name))
        spec = self.service() if self.services is None else self.services.get(name, NotFound("get", "no such Service"))
        if isinstance(spec, Exception):
            raise spec
        return {"spec": spec}

    def __mapping__(self):
        def handler(method):
            return Handler(lambda stream: self._answer(method, stream), Cardinality.UNARY_UNARY, bytes, bytes)

        return {PREFIX + method: handler(method) for method in (REPLICAS, SETS, VICTIMS)}

    async def _answer(self, method, stream):
        self._connections.add(stream._stream.connection)
        tls = stream.peer._transport.get_extra_info("ssl_object")
        self.protocols.append(tls and (tls.selected_alpn_protocol() or "none"))
        asked = fields(await stream.recv_message())
        self.calls.append(call := Call(method, asked[1][0].decode(), asked, dict(stream.metadata)))
        if self.answers[call.cluster] is HANG:
            await self.released.wait()
        answer = self.answers[call.cluster]
        answer = answer(call) if callable(answer) else answer
        if isinstance(answer, Exception):
            raise answer
        await stream.send_message(answer if isinstance(answer, bytes) else b"\x08" + varint(answer) if answer else b"")
