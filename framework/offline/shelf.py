"""Where a simulation keeps its bindings: packed, since JSON held as Python objects is several times the size."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from moorage.framework.engine.store import Update
from moorage.framework.errors import Reason
from moorage.framework.objects.binding import Binding, BindingReader, read_binding
from moorage.framework.objects.running import Running, with_running
from moorage.framework.objects.spec_moves import TASKS
from moorage.framework.objects.stored import STATUS_FIELDS, status_json
from moorage.framework.offline.packer import Packed, Packer

Object = dict[str, Any]


class Shelved(NamedTuple):
    binding: Binding
    packed: Packed
    """The object as it was put."""
    written: bool = False
    """Whether that object's status lacks `binding.record`."""
    decision: Packed | None = None

    def unpack(self) -> Object:
        obj: Object = self.packed.unpack()
        if self.written:
            status = {name: value for name, value in (obj.get("status") or {}).items() if name not in STATUS_FIELDS}
            obj["status"] = status | status_json(
                self.binding.record, self.binding.other_conditions, self.binding.running
            )
        if self.decision:
            obj["status"]["decision"] = self.decision.unpack()
        return obj


class BindingShelf(Mapping[str, Object]):
    """Each look-up builds a new object, so changing one changes nothing here.

    Wherever `read` finds a record, the result is given out in `status.clusters`, and is read back from there.
    """

    def __init__(self, read: BindingReader) -> None:
        self.items_by_key: dict[str, Shelved] = {}
        self._read = read
        self._objects, self._decisions = Packer(), Packer()

    def __getitem__(self, key: str) -> Object:
        return self.items_by_key[key].unpack()

    def __iter__(self) -> Iterator[str]:
        return iter(self.items_by_key)

    def __len__(self) -> int:
        return len(self.items_by_key)

    def parsed(self) -> dict[str, Binding]:
        return {key: item.binding for key, item in self.items_by_key.items()}

    def put(self, obj: Object) -> Binding:
        in_status = "clusters" in (obj.get("status") or ())
        binding = read_binding(obj) if in_status else self._read(obj)
        # Counted as not looked at, it is written, and so explained. A victim would lose its reason that way.
        is_victim = binding.record.reason == Reason.PREEMPTED
        if binding.record.generation and not (in_status or is_victim):
            binding = replace(binding, record=binding.record._replace(generation=0))
        if binding.progress_is_outdated:
            # Nothing reads the progress of a simulation.
            binding = replace(binding, progress_is_outdated=False)
        self.items_by_key[binding.key] = Shelved(binding, self._objects.pack(obj), is_victim and not in_status)
        return binding

    def write_running(self, key: str, running: Running | None) -> Binding:
        old = self.items_by_key[key]
        obj, binding = old.packed.unpack(), replace(old.binding, running=running)
        status = obj["status"] = obj.get("status") or {}
        status["conditions"] = [*with_running(binding.other_conditions, running), *binding.scheduled_condition]
        status.pop("ready", None)
        status |= {"ready": running.ready} if running else {}
        self.items_by_key[key] = old._replace(binding=binding, packed=self._objects.pack(obj))
        return binding

    def write(self, update: Update) -> Binding:
        old = self.items_by_key[update.binding.key]
        binding = replace(old.binding, record=update.record, running=update.running)
        packed = old.packed
        if update.preemption:
            obj = packed.unpack()
            obj["spec"][TASKS] = [*obj["spec"].get(TASKS, ()), update.preemption.build_task()]
            binding, packed = replace(binding, spec=self._read(obj).spec), self._objects.pack(obj)
        decision = old.decision if update.decision is None else self._decisions.pack(update.decision)
        self.items_by_key[binding.key] = Shelved(binding, packed, True, decision)
        return binding
