"""The CRDs that `moorage crds` prints still take, and keep, all that the released ones did."""

import functools

from tests.released import describe
from tests.released.compare import narrowed
from tests.released.support import lost, parametrize_entries, read_all_versions

CRDS = read_all_versions("crds")
current = functools.cache(describe.crds)


@parametrize_entries(CRDS)
def test_names_and_scope(version, name):
    then, now = CRDS[version][name], current()[name]

    assert lost(then["names"], now["names"]) == []
    assert now["scope"] == then["scope"]
    for key in ("shortNames", "categories", "subresources"):
        assert set(then[key]) <= set(now[key])


@parametrize_entries(CRDS)
def test_fields(version, name):
    assert narrowed(CRDS[version][name]["fields"], current()[name]["fields"]) == []


@parametrize_entries(CRDS)
def test_nothing_is_newly_required(version, name):
    then, now = CRDS[version][name]["fields"], current()[name]["fields"]
    # A new optional object may require fields of its own.
    required = [path for path in now if now[path].get("required") and path.rpartition(".")[0] in ("", *then)]

    assert [path for path in required if not then.get(path, {}).get("required")] == []
