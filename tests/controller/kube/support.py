import asyncio
from contextlib import suppress

from moorage.controller.kube.resources import Resource
from tests.live.server import ApiError
from tests.live.waiting import wait_for

CRD = Resource("apiextensions.k8s.io", "v1", "customresourcedefinitions", "CustomResourceDefinition", False)


async def until(condition, what=""):
    """`wait_for` that lets the event loop go on."""
    return await asyncio.to_thread(wait_for, condition, what)


def a_policy(name, **labels):
    metadata = {"name": name, "namespace": "default", "labels": labels}
    spec = {"selector": {}, "scheduling": {}}
    return {"apiVersion": "moorage.dev/v1alpha1", "kind": "SchedulingPolicy", "metadata": metadata, "spec": spec}


class Widgets:
    """A throwaway CRD whose status has the one field `colour`."""

    def __init__(self, server, group):
        self.resource = Resource(group, "v1", "widgets", "Widget", namespaced=False)
        self._server = server

    def install(self):
        status = {"type": "object", "properties": {"colour": {"type": "string"}}}
        schema = {"openAPIV3Schema": {"type": "object", "properties": {"status": status}}}
        spec = {
            "group": self.resource.group,
            "scope": "Cluster",
            "names": {"plural": "widgets", "kind": "Widget"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        }
        self._server.request("POST", CRD.path(), {"metadata": {"name": str(self.resource)}, "spec": spec})
        wait_for(self._served)

    def uninstall(self):
        with suppress(ApiError):
            self._server.request("DELETE", CRD.path(name=str(self.resource)))

    def create(self, name):
        body = {"apiVersion": self.resource.api_version, "kind": "Widget", "metadata": {"name": name}}
        return self._server.request("POST", self.resource.path(), body)

    def _served(self):
        with suppress(ApiError):
            return self._server.request("GET", self.resource.group_path)
