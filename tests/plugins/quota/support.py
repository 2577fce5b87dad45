from tests.rules.scarce import job, queue, settled, site

A = "alder"
TEAMS = [site(A, 8), queue("red", 4, 8), queue("blue", 4, 8)]


def red(name, replicas, priority=0, **fields):
    return job(name, replicas, priority, queue="red", **fields)


def blue(name, replicas, priority=0, **fields):
    return job(name, replicas, priority, queue="blue", **fields)


async def replicas_after(running, arrivals):
    """Everyone's, on one cluster of 8 that two teams share."""
    world = await settled(*TEAMS, *running)
    await world.then(*arrivals)
    return {name: targets.get(A, 0) for name, targets in world.placements.items()}
