"""docs/reference.md lists exactly what is exported, and promises only members that exist."""

import importlib
import inspect
import re

import pytest

from tests.repo import ROOT

MODULES = ["moorage.framework", "moorage.framework.api", "moorage.framework.testing"]


def listed(module):
    """Each name in the module's tables, with its promised members."""
    section = (ROOT / "docs" / "reference.md").read_text().partition(f"\n## {module}\n")[2].partition("\n## ")[0]
    rows = [[re.findall(r"`(\w+)`", cell) for cell in row] for row in re.findall(r"(?m)^\|(.*?)\|(.*?)\|", section)]
    return {name: members for names, members in rows for name in names}


def has_member(cls, member):
    ours = (base for base in cls.__mro__ if base.__module__.startswith("moorage."))
    declared = rf"self\.{member}(: .*)? = |\n    {member}: "
    return hasattr(cls, member) or any(re.search(declared, inspect.getsource(base)) for base in ours)


@pytest.mark.parametrize("name", MODULES)
def test_the_names_are_those_exported(name):
    assert set(listed(name)) == set(importlib.import_module(name).__all__)


@pytest.mark.parametrize("name", MODULES)
def test_the_promised_members_exist(name):
    module = importlib.import_module(name)
    promised = [(owner, member) for owner, members in listed(name).items() for member in members]

    assert promised
    assert [(owner, member) for owner, member in promised if not has_member(getattr(module, owner), member)] == []
