"""A small synchronous client for the real API server. Objects are plain dicts, and kinds go by their names."""

import orjson
import urllib3

from tests.live.waiting import wait_for

# kind: (API version, plural, namespaced)
OUR_KINDS = {
    "ResourceBinding": ("work.karmada.io/v1alpha2", "resourcebindings", True),
    "ClusterResourceBinding": ("work.karmada.io/v1alpha2", "clusterresourcebindings", False),
    "Cluster": ("cluster.karmada.io/v1alpha1", "clusters", False),
    "SchedulingPolicy": ("moorage.dev/v1alpha1", "schedulingpolicies", True),
    "Queue": ("moorage.dev/v1alpha1", "queues", False),
}
KINDS = OUR_KINDS | {
    "ConfigMap": ("v1", "configmaps", True),
    "CustomResourceDefinition": ("apiextensions.k8s.io/v1", "customresourcedefinitions", False),
    "Event": ("v1", "events", True),
    "Lease": ("coordination.k8s.io/v1", "leases", True),
    "Namespace": ("v1", "namespaces", False),
    "Pod": ("v1", "pods", True),
    "Secret": ("v1", "secrets", True),
    "ServiceAccount": ("v1", "serviceaccounts", True),
}


class ApiError(Exception):
    def __init__(self, status, message):
        super().__init__(f"{status}: {message}")
        self.status = status


class Server:
    def __init__(self, control_plane, token=None):
        self._headers = {"Authorization": f"Bearer {token or control_plane.token}"}
        self._pool = urllib3.HTTPSConnectionPool(
            "127.0.0.1", control_plane.port, ca_certs=str(control_plane.ca_file), timeout=60, maxsize=8
        )
        self._kinds = dict(KINDS)

    def close(self):
        self._pool.close()

    def request(self, method, path, body=None, content_type="application/json"):
        headers = self._headers | {"Content-Type": content_type}
        response = self._pool.request(method, path, body=None if body is None else orjson.dumps(body), headers=headers)
        if response.status >= 400:
            raise ApiError(response.status, f"{method} {path}: {response.data.decode()}")
        return orjson.loads(response.data)

    def path(self, kind, name=None, namespace="default"):
        """`namespace` is ignored for a kind that has none; None means every namespace."""
        version, plural, namespaced = self._kinds[kind]
        scope = f"/namespaces/{namespace}" if namespaced and namespace else ""
        return f"{_root(version)}{scope}/{plural}" + (f"/{name}" if name else "")

    def create(self, obj):
        """Creates the object, then sets its status if it has one. A missing namespace is made first."""
        kind, _, namespace = self._locate(obj)
        return self._with_status(obj, self.request("POST", self.path(kind, None, namespace), obj))

    def apply(self, *objects):
        """Creates or updates each object of any kind, status included, and returns the last as stored."""
        for obj in objects:
            path = self.path(*self._locate(obj)) + "?fieldManager=tests&force=true"
            stored = self._with_status(obj, self.request("PATCH", path, obj, "application/apply-patch+yaml"))
        return stored

    def get(self, kind, name, namespace="default"):
        return self.request("GET", self.path(kind, name, namespace))

    def list(self, kind, namespace=None):
        return self.request("GET", self.path(kind, None, namespace))["items"]

    def patch(self, kind, name, patch, namespace="default", *, status=False):
        """A merge patch, of the status subresource if `status` is set."""
        path = self.path(kind, name, namespace) + ("/status" if status else "")
        return self.request("PATCH", path, patch, "application/merge-patch+json")

    def delete(self, kind, name, namespace="default"):
        return self.request("DELETE", self.path(kind, name, namespace))

    def token_for(self, service_account, namespace="default"):
        path = self.path("ServiceAccount", service_account, namespace) + "/token"
        return self.request("POST", path, {"spec": {}})["status"]["token"]

    def decided(self, name, namespace="default", kind="ResourceBinding", reason=None):
        """Waits for a Scheduled condition on the binding's latest generation, and returns the binding."""

        def current():
            binding = self.get(kind, name, namespace)
            condition = scheduled_condition(binding)
            assert condition.get("observedGeneration") == binding["metadata"]["generation"], binding.get("status")
            assert reason in (None, condition["reason"]), condition
            return binding

        return wait_for(current, f"a decision on {name}")

    def wipe(self):
        """Removes every object of our kinds, finalizers or not, with all Events and Leases."""
        for kind in (*OUR_KINDS, "Event", "Lease"):
            try:
                objects = self.list(kind)
            except ApiError as error:
                if error.status != 404:
                    raise
                continue
            for metadata in (obj["metadata"] for obj in objects if obj["metadata"].get("finalizers")):
                self.patch(kind, metadata["name"], {"metadata": {"finalizers": None}}, metadata.get("namespace"))
            for namespace in {obj["metadata"].get("namespace") for obj in objects}:
                self.request("DELETE", self.path(kind, None, namespace))

    def _locate(self, obj):
        kind, version, metadata = obj["kind"], obj["apiVersion"], obj["metadata"]
        if kind not in self._kinds:
            found = next(r for r in self.request("GET", _root(version))["resources"] if r["kind"] == kind)
            self._kinds[kind] = (version, found["name"], found["namespaced"])
        namespace = metadata.get("namespace") or "default"
        if namespace != "default":
            self.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}})
        return kind, metadata.get("name"), namespace

    def _with_status(self, obj, stored):
        if not obj.get("status"):
            return stored
        metadata = stored["metadata"]
        return self.patch(
            obj["kind"], metadata["name"], {"status": obj["status"]}, metadata.get("namespace"), status=True
        )


def scheduled_condition(binding):
    """The binding's Scheduled condition, or {} before the first decision."""
    return next((c for c in binding.get("status", {}).get("conditions", []) if c["type"] == "Scheduled"), {})


def placement(binding):
    """`status.clusters` as {name: replicas}."""
    return {target["name"]: target.get("replicas", 0) for target in binding.get("status", {}).get("clusters", [])}


def _root(version):
    return f"/apis/{version}" if "/" in version else f"/api/{version}"
