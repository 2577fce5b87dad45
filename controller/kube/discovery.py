"""What a server serves. None of this needs a role. A server that cannot tell raises, and is never taken for a no."""

from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import NotFound
from moorage.controller.kube.resources import Json, Resource


async def serves_group(client: Client, group: str) -> bool:
    return any(served["name"] == group for served in (await client.request("GET", "/apis"))["groups"])


async def serves(client: Client, resource: Resource) -> bool:
    try:
        listing = await client.request("GET", resource.group_path)
    except NotFound:
        return False
    return any(served["name"] == resource.plural for served in listing.get("resources") or ())


async def serves_status_field(client: Client, resource: Resource, field: str) -> bool:
    """Whether a write of `status.<field>` is kept: a server prunes an unknown field and still answers 200.

    Raises NotFound while the kind's schema is not published, which lags a new CRD by a moment.
    """
    path = f"/openapi/v3{resource.group_path}"
    schemas = (await client.request("GET", path)).get("components", {}).get("schemas", {})
    wanted = {"group": resource.group, "version": resource.version, "kind": resource.kind}
    for schema in schemas.values():
        if wanted in schema.get("x-kubernetes-group-version-kind", ()):
            status = _field(schema, "status", schemas)
            return status is not None and _field(status, field, schemas) is not None
    raise NotFound(f"get {path}", f"the schema of {resource} is not published", code=404)


def _field(schema: Json, name: str, schemas: Json) -> Json | None:
    found: Json | None = schema.get("properties", {}).get(name)
    if found is None:
        return schema if schema.get("x-kubernetes-preserve-unknown-fields") else None
    # A CRD's schema is inline; that of a built-in or aggregated kind is made of references.
    reference = found.get("allOf", [found])[0].get("$ref")
    return schemas[reference.rpartition("/")[2]] if reference else found
