"""Telling a scale-up, which may take nothing from any cluster, from the mending of a loss, which may."""

from moorage.framework import Binding, CycleState, Reason, Strategy, Targets

_NOTE = "scalingUp"


def is_scaling_up(binding: Binding) -> bool:
    counts, record = binding.previous.values(), binding.record
    size = max(counts, default=0) if binding.strategy is Strategy.DUPLICATED else sum(counts)
    # Replicas that are missing from a generation already placed were lost, or have never fitted.
    asked_for = record.reason in ("", Reason.SUCCESS) or record.observed_generation != binding.generation
    return 0 < size < binding.replicas and (asked_for or _NOTE in record.notes)


def note_unfinished_scale_up(state: CycleState, binding: Binding, targets: Targets) -> None:
    """A partial placement observes the generation, after which only this note tells that it is still a scale-up."""
    if binding.strategy is not Strategy.DUPLICATED and binding.unplaced(targets) and is_scaling_up(binding):
        state.notes[_NOTE] = "true"
    else:
        state.notes.pop(_NOTE, None)
