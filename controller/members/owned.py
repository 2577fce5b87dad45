"""Objects that `join` makes. They carry a label, and one that lacks it is never changed or deleted."""

from contextlib import suppress

from moorage.controller.errors import UserError
from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import NotFound
from moorage.controller.kube.resources import Json, Resource

_LABEL = "moorage.dev/joined-as"


async def find(client: Client, resource: Resource, name: str, namespace: str | None = None) -> Json | None:
    try:
        return await client.get(resource, name, namespace)
    except NotFound:
        return None


async def ensure(client: Client, resource: Resource, cluster: str, metadata: Json, **fields: object) -> Json:
    name, namespace = metadata["name"], metadata.get("namespace")
    obj = {"metadata": metadata | {"labels": {_LABEL: cluster}}, **fields}
    existing = await find(client, resource, name, namespace)
    if existing is None:
        return await client.create(resource, obj)
    if not is_ours(existing, cluster):
        raise UserError(f"{resource.kind} {name} exists, and `moorage join` did not make it. Delete or rename it.")
    return await client.patch(resource, name, obj, namespace)


async def remove(client: Client, resource: Resource, cluster: str, name: str, namespace: str | None = None) -> bool:
    """Whether there was something to remove."""
    existing = await find(client, resource, name, namespace)
    if existing is None or not is_ours(existing, cluster):
        return False
    with suppress(NotFound):
        await client.delete(resource, name, namespace)
    return True


def is_ours(obj: Json, cluster: str) -> bool:
    return bool(obj["metadata"].get("labels", {}).get(_LABEL) == cluster)
