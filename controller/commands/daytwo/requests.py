"""The only writes of the day-two commands: annotations, never a spec."""

import re
import secrets
import time
from collections.abc import Callable, Mapping

from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import Conflict, NotFound
from moorage.controller.kube.resources import CLUSTER, Json, binding_resource
from moorage.controller.modes.mode import Mode
from moorage.framework import Binding, api
from moorage.plugins.operations.cordon import CORDONED

Annotations = Mapping[str, str | None]
Request = Callable[[Binding], Annotations]

_TOKEN = re.compile(r"[-0-9T:Z]+/[0-9a-f]{8}")
_TRIES = 10


def new_token() -> str:
    """When it was asked for, and something to tell it from every other request."""
    return f"{api.format_time(time.time())}/{secrets.token_hex(4)}"


def is_token(value: str) -> bool:
    return bool(_TOKEN.fullmatch(value))


def annotating(annotations: Annotations) -> Json:
    return {"metadata": {"annotations": dict(annotations)}}


async def set_cordon(client: Client, cluster: str, token: str | None) -> None:
    await client.patch(CLUSTER, cluster, annotating({CORDONED: token}))


async def read_again(client: Client, binding: Binding, mode: Mode) -> Binding | None:
    """None if it is gone, even if another has taken its name."""
    try:
        obj = await client.get(binding_resource(binding.namespace), binding.name, binding.namespace)
    except NotFound:
        return None
    return mode.read_binding(obj) if obj["metadata"]["uid"] == binding.uid else None


async def send(client: Client, binding: Binding, request: Request, mode: Mode) -> None:
    """Conditional, because a request may build on an annotation that another command is changing too."""
    current: Binding | None = binding
    for tries_left in reversed(range(_TRIES)):
        if current is None:
            return
        patch = annotating(request(current))
        patch["metadata"]["resourceVersion"] = current.resource_version
        try:
            await client.patch(binding_resource(binding.namespace), binding.name, patch, binding.namespace)
        except Conflict, NotFound:
            if not tries_left:
                raise
            current = await read_again(client, binding, mode)
        else:
            return
