"""A plugin that serves every point, notes each call, and answers as it is told."""

import asyncio

from moorage.framework import Result
from tests.framework.support import plugin

NEVER_WAIT = ("pre_enqueue", "normalize_score")
SEARCHING = ("plan", "pre_filter", "filter", "room", "post_filter", "pre_score", "score", "select", "assign")
BINDING = ("reserve", "permit", "pre_bind", "bind")


def recorder(calls, name="Probe", *, asynchronous=False, signed=False, **answers):
    """An answer is returned, or raised if it is an exception, or first called if it is a function."""
    answers = {"score": 0, "bind": Result.skip()} | answers

    def method(point):
        def answer(*args):
            calls.append(f"{name}.{point}" if signed else point)
            given = answers.get(point)
            if isinstance(given, BaseException):
                raise given
            return given(*args) if callable(given) else given

        async def answer_later(*args):
            await asyncio.sleep(0)
            return answer(*args)

        return answer_later if asynchronous and point not in NEVER_WAIT else answer

    points = (*NEVER_WAIT, *SEARCHING, *BINDING, "unreserve", "post_bind")
    declared = {"retry_on": answers["retry_on"]} if "retry_on" in answers else {}
    return plugin(name, **{point: method(point) for point in points}, **declared)
