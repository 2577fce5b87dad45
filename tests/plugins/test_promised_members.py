"""The built-in plugins use only what docs/reference.md promises to everyone's. mypy says whose member each one is."""

from mypy import build
from mypy.modulefinder import BuildSource
from mypy.nodes import MemberExpr
from mypy.options import Options
from mypy.server.subexpr import get_subexpressions
from mypy.types import CallableType, Instance, TupleType, UnionType, get_proper_type

from tests.docs.test_reference import listed
from tests.repo import ROOT

CHEAT = """
from moorage.framework import Binding, CycleState, Handle

def cheat(state: CycleState, binding: Binding | None, handle: Handle) -> object:
    return binding and (binding.name, binding.spec_digest, binding.record.promises), state.plan.due, state.get("")
"""
# Reading numpy's own types would be most of the work. Left out altogether, they would make code look unreachable.
NUMPY = {
    "numpy": "from typing import Any\nclass int64: ...\nclass bool_: ...\ndef __getattr__(name: str) -> Any: ...",
    "numpy.typing": (
        "from typing import Any, Generic, TypeVar\nT = TypeVar('T')\n"
        "DTypeLike = Any\nclass NDArray(Any, Generic[T]): ..."
    ),
}


def classes_of(found):
    match get_proper_type(found):
        case UnionType(items=items):
            return [cls for item in items for cls in classes_of(item)]
        case Instance(type=cls) | TupleType(partial_fallback=Instance(type=cls)):
            return [cls]
        case CallableType() as maker if maker.is_type_obj():
            return [maker.type_object()]
    return []


def is_the_frameworks(cls):
    """Every field of the API's models is promised."""
    return cls.fullname.startswith("moorage.framework.") and not cls.fullname.startswith("moorage.framework.api.")


def members_used(sources):
    options = Options()
    options.export_types = options.preserve_asts = True
    options.incremental, options.mypy_path = False, [str(ROOT)]
    # These would take a minute to read, and none of the framework's objects comes out of them.
    skipped = ("moorage.controller", "highspy", "networkx", "pydantic", "pydantic_core")
    unread = {"follow_imports": "skip", "follow_imports_for_stubs": True}
    options.per_module_options = {f"{name}.*": unread for name in skipped}
    result = build.build([*sources, *(BuildSource(None, *module) for module in NUMPY.items())], options)
    for source in sources:
        for node in get_subexpressions(result.files[source.module]):
            for cls in classes_of(result.types.get(node.expr)) if isinstance(node, MemberExpr) else ():
                if (owner := cls.get_containing_type_info(node.name)) and is_the_frameworks(owner):
                    yield source.module, cls.name, node.name


def test_no_built_in_uses_a_member_that_is_not_promised():
    promised = listed("moorage.framework")
    files = [path.relative_to(ROOT) for path in ROOT.glob("plugins/**/*.py") if path.name != "__init__.py"]
    sources = [BuildSource(str(ROOT / "moorage" / f), ".".join(("moorage", *f.with_suffix("").parts))) for f in files]

    used = set(members_used([*sources, BuildSource(None, "cheat", CHEAT)]))

    assert ("moorage.plugins.operations.drain", "Binding", "previous") in used
    assert sorted((module, f"{cls}.{name}") for module, cls, name in used if name not in promised.get(cls, ())) == [
        ("cheat", "Binding.spec_digest"),
        ("cheat", "Record.promises"),
    ]
