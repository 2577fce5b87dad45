import dataclasses
import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moorage.framework.api import MAX_COUNT, ResourceSummary, count, format_count, parse_quantity

UNIT = 10**9
FORMS = {
    "a whole number": ("2", 2 * UNIT),
    "a bare integer": (2, 2 * UNIT),
    "a bare float, as written and not as stored": (0.1, 10**8),
    "a tiny bare float": (1e-7, 100),
    "milli": ("1500m", 15 * 10**8),
    "micro": ("3u", 3000),
    "a binary fraction": ("1.5Gi", 3 * 2**29 * UNIT),
    "exa, which is not an exponent": ("1E", 10**18 * UNIT),
    "an exponent": ("12E3", 12_000 * UNIT),
    "a sign and no leading digit": ("+.5", UNIT // 2),
    "no trailing digit": ("5.", 5 * UNIT),
    "negative zero": ("-0", 0),
    "less than a nano rounds up": ("0.1n", 1),
    "a vanishing exponent rounds up": ("1e-999999999", 1),
    "zero with a huge exponent": ("0e999999999", 0),
    "the largest int64": ("9223372036854775807", (2**63 - 1) * UNIT),
}
REFUSED = {
    "negative": ("-1m", "must not be negative"),
    "a huge exponent": ("1e999999999", "is too large"),
    "past int64": ("9Ei", "is too large"),
    "endless digits": ("1" * 10_000, "at most 256 characters"),
    **{
        repr(value): (value, "must be a quantity") for value in ("", ".", "Gi", "1GB", "1e1.5", "٣", True, [], math.inf)
    },
}
FORMATS = [
    ("cpu", 1500, "1500m"),
    ("cpu", 2000, "2"),
    ("memory", 4 * 2**30, "4Gi"),
    ("memory", 5 * 10**9, "5G"),
    ("memory", 1023, "1023"),
    ("memory", 0, "0"),
    ("pods", 1024, "1024"),
]


@pytest.mark.parametrize(("written", "nanos"), FORMS.values(), ids=FORMS.keys())
def test_forms(written, nanos):
    assert parse_quantity(written) == nanos


@pytest.mark.parametrize(("written", "problem"), REFUSED.values(), ids=REFUSED.keys())
def test_refused(written, problem):
    with pytest.raises(ValueError, match=problem):
        parse_quantity(written)


@settings(derandomize=True, deadline=None)
@given(st.builds("{}.{:020}".format, st.integers(0, 10**6), st.integers(0, 10**20 - 1)), st.integers(-40, 12))
def test_agrees_with_exact_arithmetic(number, exponent):
    assert parse_quantity(f"{number}e{exponent}") == math.ceil(Fraction(number) * Fraction(10) ** (exponent + 9))


def test_counts_round_up():
    assert [count(resource, parse_quantity("1500001u")) for resource in ("cpu", "memory")] == [1501, 2]


@pytest.mark.parametrize(("resource", "counted", "text"), FORMATS)
def test_format(resource, counted, text):
    assert format_count(resource, counted) == text


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(["cpu", "memory", "pods"]), st.integers(0, MAX_COUNT))
def test_formatting_loses_nothing(resource, counted):
    assert count(resource, parse_quantity(format_count(resource, counted))) == counted


def test_copying_a_model_does_not_scale_its_quantities_again():
    assert dataclasses.replace(ResourceSummary(allocatable={"cpu": 4})).allocatable == {"cpu": 4 * UNIT}
