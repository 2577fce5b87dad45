"""How objects are read, and the defaults, standalone and on Karmada. `scheduler.service` picks the writer by it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from moorage.controller.config.loader import Configuration, load_configuration
from moorage.controller.kube.resources import Json
from moorage.controller.modes.karmada import is_karmadas, leave_eviction_to_karmada, read_from_spec
from moorage.framework import Binding, Cluster, Profile, Usage
from moorage.framework.host import BindingReader, read_binding, read_cluster


@dataclass(frozen=True, kw_only=True)
class Mode:
    name: str
    preset: str
    """For each profile that names none."""
    adjust_preset: Callable[[Profile], Profile]
    usage: Usage
    """For each Cluster that names none."""
    read_binding: BindingReader
    accepts: Callable[[Binding], bool]
    """Whether a binding is a scheduler's business at all."""
    lease_namespace: str | None
    """None is the pod's or the context's."""
    lease_name: str

    def read_cluster(self, obj: Json) -> Cluster:
        return read_cluster(obj, self.usage)

    def configuration(self, path: Path | None, preset: str | None, scheduler_name: str | None = None) -> Configuration:
        return load_configuration(
            path,
            preset=preset,
            default_preset=self.preset,
            scheduler_name=scheduler_name,
            adjust_preset=self.adjust_preset,
        )


STANDALONE = Mode(
    name="standalone",
    preset="default",
    # KarmadaPreemption gives its victims an eviction task, which only Karmada's controllers would ever end.
    adjust_preset=lambda preset: preset.without_plugin("KarmadaPreemption"),
    usage=Usage.DECLARED,
    read_binding=read_binding,
    accepts=lambda binding: True,
    lease_namespace=None,
    lease_name="moorage",
)
KARMADA = Mode(
    name="karmada",
    preset="karmada",
    adjust_preset=leave_eviction_to_karmada,
    usage=Usage.REPORTED,
    read_binding=read_from_spec,
    accepts=is_karmadas,
    lease_namespace="karmada-system",
    lease_name="karmada-scheduler",
)


def mode_named(name: str) -> Mode | None:
    """The value of `--mode`. None for `auto`."""
    return {mode.name: mode for mode in (STANDALONE, KARMADA)}.get(name)
