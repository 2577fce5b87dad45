import pytest
import yaml

from moorage.controller.workloads.kinds import pod_spec
from moorage.controller.workloads.needs import named_by

CASES = {
    "containers: [{envFrom: [{configMapRef: {name: a}}, {secretRef: {name: b}}]}]": "ConfigMap/a Secret/b",
    "initContainers: [{env: [{valueFrom: {secretKeyRef: {name: a}}}, {name: b, value: c}]}]": "Secret/a",
    "containers: [{env: [{valueFrom: {configMapKeyRef: {name: a}}}]}]": "ConfigMap/a",
    "volumes: [{projected: {sources: [{secret: {name: a}}, {configMap: {name: a}}]}}]": "ConfigMap/a Secret/a",
    "volumes: [{secret: {secretName: a}}, {csi: {nodePublishSecretRef: {name: a}}}]": "Secret/a",
    "volumes: [{persistentVolumeClaim: {claimName: a}}, {emptyDir: {}}]": "PersistentVolumeClaim/a",
    "{imagePullSecrets: [{name: a}], serviceAccountName: b}": "Secret/a ServiceAccount/b",
    "serviceAccount: older": "ServiceAccount/older",
    "{serviceAccountName: default, volumes: null, containers: [7]}": "",
}


@pytest.mark.parametrize(("pod", "expected"), CASES.items())
def test_what_a_pod_names(pod, expected):
    spec = {"jobTemplate": {"spec": {"template": {"spec": yaml.safe_load(pod)}}}}
    found = named_by(pod_spec({"apiVersion": "batch/v1", "kind": "CronJob", "spec": spec}))

    assert [f"{kind}/{name}" for kind, name in found] == expected.split()
