"""The four rules. Each yields a time and a complaint for every breach in a history."""

from collections import Counter
from itertools import groupby

from tests.live.soak.history import NEVER

# How long news of a pod may take to reach the hub, and the answer to come back.
_NEWS_SECONDS = 5


def verdict(history):
    rules = (replicas_that_do_not_run, dips, reruns, bounces)
    return sorted(breach for rule in rules for breach in rule(history))


def replicas_that_do_not_run(history):
    """Once calm, each member runs its share and no other pod. Only scarce work may fall short, if it says so.

    All of the scarce room must then be in use.
    """
    for calm in history.calms:
        for complaint in shortfalls(history, calm):
            yield calm.at, complaint


def shortfalls(history, calm):
    asks = history.asks(calm.at)
    is_full = sum(pod.is_ready(calm.at) and asks[pod.workload].scarce for pod in history.pods) >= history.scarce_room
    for name, ask in asks.items():
        pods, placed = history.pods_of(name), calm.placed.get(name, {})
        running = Counter(pod.member for pod in pods if pod.is_ready(calm.at))
        running.update(pod.member for pod in pods if ask.pods and pod.succeeded <= calm.at)
        waiting = sum(pod.is_live(calm.at) and not pod.is_ready(calm.at) for pod in pods)
        if waiting or running != Counter(placed):
            yield f"{name} is placed on {placed}, but runs on {dict(running)} and has {waiting} waiting"
        elif running.total() != ask.pods and (name in calm.scheduled or not (ask.scarce and is_full)):
            yield f"{name} runs {running.total()} of {ask.pods}"


def dips(history):
    """No ready pod is stopped if that leaves fewer than ran at the last calm.

    A scale-down lowers that number, and a lost node does until its pods are replaced.
    A Job is meant to stop first, and so is a preemptor's victim.
    """
    for start, end, happenings in history.stretches():
        before, asked = history.asks(start), [each for each in happenings if each.ask]
        has_preemptor = any(ask.preempts and ask.pods for ask in (*before.values(), *(each.ask for each in asked)))
        for name, ask in history.asks(end).items():
            if ask.is_job or (has_preemptor and ask.scarce and not ask.preempts):
                continue
            pods = history.pods_of(name)
            ran = _count_ready(pods, start) if name in before else NEVER
            stopped = [pod for pod in pods if start < pod.stopped < end and pod.ready < NEVER]
            for pod in (pod for pod in stopped if not pod.lost):
                scaled = [each.ask.pods for each in asked if each.ask.workload == name and each.at <= pod.stopped]
                whole = min([ran, *scaled])
                due = whole - sum(_is_missed(each, pods, whole, pod.stopped) for each in stopped if each.lost)
                if (left := _count_ready(pods, pod.stopped)) < due:
                    yield pod.stopped, f"{name} dips to {left} of {due}, as a pod is stopped on {pod.member}"


def reruns(history):
    """A Job gets no pod once as many have succeeded as were asked for."""
    for name, ask in history.asks().items():
        pods = history.pods_of(name)
        size = max(each.ask.pods for each in history.happenings if each.ask and each.ask.workload == name)
        for pod in pods if ask.is_job else ():
            if sum(each.succeeded <= pod.made for each in pods) >= size:
                yield pod.made, f"{name} has finished, and runs again on {pod.member}"


def bounces(history):
    """Between two calms, a workload needs one reason to leave a member, and another for each time that it comes back.

    A reason is an edit of it, or the start or end of a trouble. For scarce work, so is an edit of its rivals.
    It must come before the turn that it explains.
    """
    for start, end, happenings in history.stretches():
        for name, ask in history.asks(end).items():
            causes = [each.at for each in happenings if _concerns(each, ask)]
            pods = history.pods_of(name)
            for member in sorted({pod.member for pod in pods}):
                turns = _turns([pod for pod in pods if pod.member == member], start, end)
                for count, at in enumerate(turns, 1):
                    if count > (reasons := sum(cause <= at for cause in causes)):
                        yield at, f"{name} bounces on {member}: {count} turns for {reasons} reasons"


def _count_ready(pods, at):
    return sum(pod.is_ready(at) for pod in pods)


def _is_missed(lost, pods, whole, at):
    """Whether it is gone by then, and the hub cannot know yet that the workload is whole again."""
    gains = (pod.ready for pod in pods if lost.stopped < pod.ready < at - _NEWS_SECONDS)
    return lost.stopped <= at and not any(_count_ready(pods, gain) >= whole for gain in gains)


def _concerns(happening, ask):
    other = happening.ask
    return happening.upsets or bool(other and (other.workload == ask.workload or (other.scarce and ask.scarce)))


def _turns(pods, start, end):
    """When their number first fell, and each time that it rose after a fall."""
    rises = [(pod.made, 1) for pod in pods]
    falls = [(pod.stopped, -1) for pod in pods if pod.stopped < pod.succeeded and not pod.lost]
    steps = sorted(step for step in rises + falls if start < step[0] < end)
    legs = [next(leg) for _, leg in groupby(steps, key=lambda step: step[1])]
    first_fall = next((at for at, change in legs if change < 0), NEVER)
    return [at for at, change in legs if at == first_fall or (at > first_fall and change > 0)]
