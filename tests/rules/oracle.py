"""The rules of placement, stated plainly and searched by brute force. It shares no code with the scheduler."""

import itertools


def terms_of(work):
    """The tiers that each affinity term allows, by its name."""
    if work.overflow:
        return {work.terms[0]: work.terms}
    return {tier: (tier,) for tier in work.terms} or {"": None}


def matches(work, member, term):
    tiers = terms_of(work).get(term, ())
    grouped = work.soft or all(member.groups.get(key) for key in work.spread if key != "cluster")
    return grouped and (tiers is None or member.tier in tiers)


def weighted(work, members):
    """Static weights leave the other clusters out, unless they name none of these."""
    return [member for member in members if member.name in work.weights] or members


def spread_holds(work, members):
    """A cluster in several zones counts as any one of them. Soft rules keep only their maximums."""
    for key, (least, most) in work.spread.items():
        values = [(m.name,) if key == "cluster" else m.groups.get(key) or (None,) for m in members]
        counts = {len(set(choice) - {None}) for choice in itertools.product(*values)}
        if not any((work.soft or least <= count) and count <= (most or count) for count in counts):
            return False
    return True


def obeys(work, placement, members):
    """Whether the spread rules, floor and ceiling hold on the clusters that really have replicas."""
    counts = [count for count in placement.values() if count]
    within = not work.divided or all(work.floor <= count <= (work.ceiling or count) for count in counts)
    return within and spread_holds(work, [members[name] for name, count in placement.items() if count])


def exists(work, members, most, least=None, replicas=None):
    """Whether some placement on `members` obeys the rules, with each cluster between its `least` and its `most`."""
    least, replicas = least or {}, replicas or work.replicas
    floor = max(1, work.floor) if work.divided else replicas
    top = {m.name: min(most.get(m.name, 0), (work.divided and work.ceiling) or replicas) for m in members}
    usable = [m for m in members if top[m.name] >= max(floor, least.get(m.name, 0))]
    required = {name for name, count in least.items() if count}
    for size in range(max(1, standbys(work, usable)), len(usable) + 1):
        for chosen in itertools.combinations(usable, size):
            names = {member.name for member in chosen}
            low, high = sum(max(floor, least.get(n, 0)) for n in names), sum(top[n] for n in names)
            if required <= names and (not work.divided or low <= replicas <= high) and spread_holds(work, chosen):
                return True
    return False


def standbys(work, usable):
    """With static weights and a floor, every usable weighted cluster gets the floor, as far as the maximums let it."""
    limits = {key: most for key, (_, most) in work.spread.items() if most}
    if not work.floor or work.soft or limits.keys() - {"cluster"}:
        return 0
    return min(sum(member.name in work.weights for member in usable), limits.get("cluster", len(usable)))
