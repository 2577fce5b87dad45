import time


def wait_for(condition, what="", timeout=60):
    """Polls until `condition()` is truthy, and returns that value. A failed assertion inside it means "not yet"."""
    __tracebackhide__ = True
    deadline, pause = time.monotonic() + timeout, 0.01
    while True:
        try:
            if last := condition():
                return last
        except AssertionError as error:
            last = error
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout} s for {what or condition.__qualname__}; last saw {last!r}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.2)
