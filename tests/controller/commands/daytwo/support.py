import yaml
from typer.testing import CliRunner

from moorage.controller.cli import app
from moorage.framework.testing import binding_object, cluster_object

BY_ROOM = {
    "replicaSchedulingType": "Divided",
    "replicaDivisionPreference": "Weighted",
    "weightPreference": {"dynamicWeight": "AvailableReplicas"},
}
DUPLICATED = {"replicaSchedulingType": "Duplicated"}


def cluster(name, cpu=10, **fields):
    return cluster_object(name, capacity={"cpu": str(cpu)}, **fields)


def binding(name="web", replicas=4, placement=None, **fields):
    """Of one cpu a replica, and divided by room unless the placement says otherwise."""
    placement = {"replicaScheduling": BY_ROOM} | (placement or {})
    return binding_object(name, replicas=replicas, requests={"cpu": "1"}, placement=placement, **fields)


def only(*names):
    return {"clusterAffinity": {"clusterNames": list(names)}}


def terms(*names):
    return {"clusterAffinities": [{"affinityName": name, "clusterNames": [name]} for name in names]}


def moorage(*words, objects=None, code=0):
    """Runs a command in this process, with any objects as `-f -`. Returns the result, or raises its UserError."""
    stdin = yaml.dump_all(objects, Dumper=yaml.CSafeDumper) if objects else None
    words = [*map(str, words), *(("-f", "-") if objects else ())]
    result = CliRunner().invoke(app, words, input=stdin, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def flat(text):
    """Without its line breaks and padding."""
    return " ".join(text.split())
