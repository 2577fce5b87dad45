"""Configuration files, and plugins for them to name."""

import textwrap

import yaml

from moorage.controller.config.loader import load_configuration
from moorage.framework import PluginArgs, Result

OWN = {"apiVersion": "moorage.dev/v1alpha1", "kind": "SchedulerConfiguration"}
HERE = "tests.controller.config.support"


def kube(version="v1"):
    return {"apiVersion": f"kubescheduler.config.k8s.io/{version}", "kind": "KubeSchedulerConfiguration"}


def write(folder, body, header=OWN):
    """The body, as YAML text or a dict, starts on line 3."""
    text = textwrap.dedent(body).lstrip("\n") if isinstance(body, str) else yaml.safe_dump(body)
    path = folder / "config.yaml"
    path.write_text((yaml.safe_dump(header) if header else "") + text)
    return path


def profile_of(folder, header=OWN, **profile):
    return load_configuration(write(folder, {"profiles": [profile]}, header)).profiles[0]


def named(*names):
    return [{"name": name} for name in names]


class Avoid:
    class Args(PluginArgs):
        cluster_name: str = "alder"

    def __init__(self, args):
        self._avoided = args.cluster_name

    def filter(self, state, binding, cluster):
        return Result.unresolvable("cluster(s) were avoided") if cluster.name == self._avoided else None


class Prepared:
    def pre_score(self, state, binding, candidates):
        state["Prepared"] = 1

    def score(self, state, binding, cluster):
        return state["Prepared"]


class Newest:
    def less(self, first, second):
        return first.binding.created > second.binding.created


class WrongSignature:
    def filter(self, cluster):
        return None


class Impostor(Avoid):
    name = "TaintToleration"


class FailsToStart(Prepared):
    def __init__(self):
        raise OSError("no licence file")


class Idle:
    pass
