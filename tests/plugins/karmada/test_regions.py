import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from moorage.plugins.karmada.regions import Bounds, Region, choose_regions


def by_trying_every_set(regions, bounds):
    line = sorted(regions, key=lambda region: (region.size, -region.score, region.name))

    def is_enough(some):
        in_bounds = bounds.least_regions <= len(some) <= bounds.most_regions
        return in_bounds and sum(region.size for region in some) >= bounds.least_clusters

    def is_candidate(some):
        some = sorted(some, key=line.index)
        return is_enough(some) and not any(is_enough(some[:length]) for length in range(len(some)))

    def rank(some):
        return -sum(r.score for r in some), -sum(r.size for r in some), [line.index(r) for r in some]

    sets = (some for length in range(len(line) + 1) for some in itertools.combinations(line, length))
    best = sorted(min(filter(is_candidate, sets), key=rank, default=()), key=lambda r: (-r.score, r.name))
    return next((best[:length] for length in range(len(best)) if is_candidate(best[:length])), best)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1, 4), st.sampled_from([0, 1, 2, 3, 2**61])), min_size=3, max_size=7),
    st.builds(Bounds, st.integers(0, 3), st.integers(1, 6), st.integers(0, 12)),
)
def test_the_knapsack_agrees_with_trying_every_set(shapes, bounds):
    regions = [Region(f"r{index}", *shape) for index, shape in enumerate(shapes)]

    assert choose_regions(regions, bounds) == by_trying_every_set(regions, bounds)


def test_more_sets_of_regions_than_could_be_tried():
    regions = [Region(f"r{index:03}", 1 + index % 2, index) for index in range(200)]

    chosen = choose_regions(regions, Bounds(50, 50, 100))

    assert chosen == [region for region in reversed(regions) if region.size == 2][:50]
