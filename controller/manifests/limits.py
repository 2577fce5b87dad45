"""How much input is accepted. docs/simulate.md states these figures."""

MIB = 2**20

MAX_FILE_BYTES = 256 * MIB
MAX_DEPTH = 100
# What a file's aliases may add to it. A value counts as its text plus VALUE_BYTES, so empty ones are not free.
MAX_ALIAS_BYTES = 64 * MIB
VALUE_BYTES = 16
# Different fields of Karmada's kinds that are kept though unknown, in the whole input.
MAX_UNKNOWN_FIELDS = 100
# These two are the API server's own.
MAX_OBJECT_BYTES = 3 * MIB // 2
MAX_ANNOTATION_BYTES = MIB // 4

TOO_DEEP = f"nesting is deeper than the limit of {MAX_DEPTH} levels"
TOO_LARGE = f"past the API server's limit of {MAX_OBJECT_BYTES / MIB} MiB"
TOO_MANY_VALUES = f"the object that begins here is {TOO_LARGE}"


def is_object(value: object) -> bool:
    """Whether a document, or an item of a List, has a size limit to itself."""
    return type(value) is dict and ("kind" in value or "metadata" in value)
