"""The graph that `dependsOn` draws between bindings. networkx is imported only when there is an edge."""

from collections.abc import Mapping, Sequence

from moorage.framework import Binding, Handle, Targets
from moorage.plugins.lib.roster import gang_of, has_place, is_tentative


def key_beside(binding: Binding, name: str) -> str:
    return f"{binding.namespace}/{name}" if binding.namespace else name


def dependency_keys(binding: Binding) -> list[str]:
    return [key_beside(binding, dependency.name) for dependency in binding.scheduling.depends_on or ()]


def placement_seen_by(handle: Handle, binding: Binding, dependency: Binding) -> Targets | None:
    """None unless it has a placement that will stand. Only its own gang can rely on one that is not stored yet."""
    same_gang = binding.scheduling.gang and gang_of(binding) == gang_of(dependency)
    targets = handle.ledger.placed(dependency.key) if same_gang else dependency.previous
    if not has_place(dependency, targets) or (is_tentative(dependency) and not same_gang):
        return None
    return {name: count for name, count in targets.items() if count or not dependency.has_replicas}


def dependencies_first(bindings: list[Binding]) -> list[Binding]:
    """Otherwise in the order given. The members of a cycle stay together."""
    positions = {binding.key: position for position, binding in enumerate(bindings)}
    edges = [(positions[key], positions[b.key]) for b in bindings for key in dependency_keys(b) if key in positions]
    if not edges:
        return bindings
    import networkx as nx

    graph = nx.DiGraph(edges)
    graph.add_nodes_from(positions.values())
    groups = nx.condensation(graph)
    members = {group: sorted(groups.nodes[group]["members"]) for group in groups}
    order = nx.lexicographical_topological_sort(groups, key=lambda group: members[group][0])
    return [bindings[position] for group in order for position in members[group]]


def cycle_through(binding: Binding, bindings: Mapping[str, Binding]) -> Sequence[str]:
    """The keys on the shortest way from a binding back to itself, both ends included; empty if there is none."""
    edges, seen, frontier = [], {binding.key}, [binding]
    while frontier:
        dependent = frontier.pop()
        for key in dependency_keys(dependent):
            edges.append((dependent.key, key))
            if key not in seen and key in bindings:
                seen.add(key)
                frontier.append(bindings[key])
    last_steps = [start for start, end in edges if end == binding.key]
    if not last_steps:
        return ()
    import networkx as nx

    paths = nx.single_source_shortest_path(nx.DiGraph(edges), binding.key)
    return [*min((paths[key] for key in sorted(last_steps)), key=len), binding.key]
