"""What each preset runs. Plugins and args may be added; the released ones keep their order, weights and values."""

from tests.released import describe
from tests.released.support import lost, parametrize_entries, read_all_versions

PRESETS = read_all_versions("presets")
# The karmada preset follows karmada-scheduler's default for priorities, which depends on Karmada's version.
for presets in PRESETS.values():
    del presets["karmada"]["args"]["PrioritySort"]


@parametrize_entries(PRESETS)
def test_the_preset(version, name):
    then, now = PRESETS[version][name], describe.preset(name)
    now["registry"] = [plugin for plugin in now["registry"] if plugin in then["registry"]]
    for point, plugins in then["points"].items():
        now["points"][point] = [plugin for plugin in now["points"].get(point, ()) if plugin in plugins]

    assert lost(then, now) == []
