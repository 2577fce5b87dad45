"""Python's settings for a process that holds large caches beside an event loop."""

import gc
import sys

# Nearly everything is freed by its reference count. Python's own thresholds would have it walk the whole
# cache again and again as it grows, with the event loop stopped.
_GC_THRESHOLDS = (20_000, 20, 100)
# A thread waits this long for a busy one after each system call, and a request makes several.
_SWITCH_SECONDS = 0.001


def tune_interpreter() -> None:
    gc.set_threshold(*_GC_THRESHOLDS)
    sys.setswitchinterval(_SWITCH_SECONDS)
