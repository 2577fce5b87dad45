"""Which propagation policy a workload gets."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from moorage.controller.manifests.found import Found
from moorage.controller.workloads.kinds import Json
from moorage.controller.workloads.policy_checks import admit_policy
from moorage.controller.workloads.workload import Workload
from moorage.framework import api
from moorage.framework.host import holds, requirements_of


@dataclass(frozen=True, slots=True)
class Policy:
    found: Found
    namespace: str
    name: str
    spec: Json

    @property
    def marks(self) -> dict[str, str]:
        """The annotations with which Karmada names a policy, on a binding and on the workload that it has claimed."""
        prefix = f"{self.found.obj['kind'].lower()}.karmada.io"
        return {f"{prefix}/name": self.name} | ({f"{prefix}/namespace": self.namespace} if self.namespace else {})


class Policies:
    def __init__(self) -> None:
        self._all: dict[tuple[str, str], Policy] = {}
        # By apiVersion, kind, and the namespace and name if it has them.
        self._selectors: defaultdict[tuple[str, ...], list[tuple[Policy, Json]]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._all)

    def add(self, found: Found, namespace: str, note: Callable[[str], None]) -> None:
        spec = admit_policy(found, namespace, note)
        policy = Policy(found, namespace, found.obj["metadata"]["name"], spec)
        first = self._all.setdefault((namespace, policy.name), policy)
        if first.spec != spec:
            raise found.error((), f"duplicate object, first defined at {first.found.where}. Remove or rename one.")
        if "deletionTimestamp" not in found.obj["metadata"]:
            for each in spec["resourceSelectors"]:
                key = (each["apiVersion"], each["kind"], namespace or each.get("namespace", ""), each.get("name", ""))
                self._selectors[key].append((policy, each))

    def choose(self, workload: Workload) -> Policy | None:
        def rank(match: tuple[Policy, Json]) -> tuple[object, ...]:
            policy, selector = match
            has_claimed = all(workload.annotations.get(key) == value for key, value in policy.marks.items())
            precision = 2 if selector.get("name") else "labelSelector" in selector
            return not has_claimed, not policy.namespace, -policy.spec.get("priority", 0), -precision, policy.name

        matches = [
            (policy, selector)
            for namespace in {workload.namespace, ""}
            for name in {workload.name, ""}
            for policy, selector in self._selectors.get(
                (workload.obj["apiVersion"], workload.obj["kind"], namespace, name), ()
            )
            if name or _labels_match(selector, workload.labels)
        ]
        return min(matches, key=rank)[0] if matches else None


def _labels_match(selector: Json, labels: Json) -> bool:
    rules = requirements_of(api.parse(api.LabelSelector, selector.get("labelSelector", {})))
    # A bare 2 or true still matches, so that the workload is checked and the user told to put it in quotes.
    found = {key: (value if isinstance(value, str) else str(value).lower(),) for key, value in labels.items()}
    return all(holds(operator, values, found.get(key, ())) for key, operator, values in rules)
