"""Asking a server which mode it calls for."""

import asyncio
import contextlib

from moorage.controller.errors import UserError
from moorage.controller.kube.client import Client
from moorage.controller.kube.discovery import serves, serves_group, serves_status_field
from moorage.controller.kube.errors import ApiError, NotFound
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.resources import CLUSTER, CLUSTER_RESOURCE_BINDING, RESOURCE_BINDING
from moorage.controller.modes.mode import KARMADA, STANDALONE, Mode

_POLICY_GROUP = "policy.karmada.io"


async def await_mode(client: Client, asked: Mode | None, retries: Retries) -> Mode:
    """Waits for the server and the CRDs. Meanwhile `retries.problem` says what is missing."""
    while True:
        try:
            await _require_kinds(client)
            sign = None if asked is KARMADA else await _sign_of_karmada(client)
        except ApiError as error:
            await retries.wait_after(error)
            continue
        retries.succeeded()
        if sign and asked is STANDALONE:
            raise UserError(
                f"--mode=standalone: {sign}, so a decision in status would be lost or ignored. Use --mode=karmada,"
                " or on a server without Karmada apply the CRDs that `moorage crds` prints."
            )
        return asked or (KARMADA if sign else STANDALONE)


async def find_mode(client: Client) -> Mode:
    """For a command, which waits only for the schema that is published a moment after a new CRD is served."""
    for _ in range(50):
        with contextlib.suppress(NotFound):
            return KARMADA if await _sign_of_karmada(client) else STANDALONE
        await asyncio.sleep(0.2)
    return KARMADA if await _sign_of_karmada(client) else STANDALONE


async def _require_kinds(client: Client) -> None:
    for resource in (RESOURCE_BINDING, CLUSTER_RESOURCE_BINDING, CLUSTER):
        if not await serves(client, resource):
            raise NotFound(f"find {resource}", "it is not served. Install the CRDs: `moorage crds` prints them.")


async def _sign_of_karmada(client: Client) -> str | None:
    if await serves_group(client, _POLICY_GROUP):
        return f"this server has Karmada's group {_POLICY_GROUP}"
    for resource in (RESOURCE_BINDING, CLUSTER_RESOURCE_BINDING):
        if not await serves_status_field(client, resource, "clusters"):
            return f"the schema of {resource} has no status.clusters"
    return None
