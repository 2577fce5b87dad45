import pytest

from moorage.controller.config.merge import Switches, merged
from moorage.framework.extension.points import POINTS


def switches(text):
    """`+x` enables x, and `-x` disables it."""
    words = text.split()
    return Switches([w[1:] for w in words if w[0] == "+"], [w[1:] for w in words if w[0] == "-"])


# point, multiPoint, the point's own, and what comes of the preset's "abc"
CASES = {
    "nothing said keeps the preset": ("filter", "", "", "abc"),
    "an added plugin goes last": ("filter", "", "+x +y", "abcxy"),
    "a disabled plugin goes": ("filter", "", "-b", "ac"),
    "a star leaves only those enabled, in their order": ("filter", "", "-* +c +x +a", "cxa"),
    "enabling again moves a plugin first": ("filter", "", "+c", "cab"),
    "disabling and enabling moves it last": ("filter", "", "-a +a", "bca"),
    "multiPoint's come before the point's own": ("filter", "+x", "+y", "abcxy"),
    "multiPoint leaves a preset's plugin in place": ("filter", "+b", "", "abc"),
    "a point overrules multiPoint's enabled": ("filter", "+x", "-x", "abc"),
    "a point overrules multiPoint's disabled": ("filter", "-a -b", "+a", "ca"),
    "a star at multiPoint keeps what it enables": ("filter", "-* +b", "", "b"),
    "a star at the point drops multiPoint's too": ("filter", "+x", "-*", ""),
    "where the first answer wins, added plugins go first": ("bind", "+x", "+y", "yxabc"),
    "a queue sort replaces the preset's": ("queueSort", "+x", "", "x"),
}


@pytest.mark.parametrize(("point", "multi", "own", "want"), CASES.values(), ids=CASES.keys())
def test_merging(point, multi, own, want):
    assert merged(POINTS[point], list("abc"), switches(multi), switches(own), keep_places=False) == list(want)
