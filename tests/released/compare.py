"""Whether a signature or a schema still takes all that the released one took."""

from tests.released.describe import LOWER_BOUNDS, UPPER_BOUNDS


def takes_the_same_calls(then, now):
    if then.startswith("async") != now.startswith("async"):
        return False
    (old_order, old_named, old_rest), (order, named, rest) = _parameters(then), _parameters(now)
    # A parameter put before `*objects` would swallow the first of them.
    in_place = order == old_order if "*" in old_rest else order[: len(old_order)] == old_order
    required = {name for name, optional in named.items() if not optional}
    return (
        in_place
        and old_rest <= rest
        and old_named.keys() <= named.keys()
        and required <= {name for name, optional in old_named.items() if not optional}
    )


def _parameters(signature):
    """The positional names in order, whether each name is optional, and which of `*` and `**` take the rest."""
    order, named, rest, positional = [], {}, set(), True
    for word in filter(None, signature.partition("(")[2].removesuffix(")").split(", ")):
        if word.startswith("*"):
            positional = False
            rest |= {"**" if word.startswith("**") else "*"} if word != "*" else set()
        else:
            named[word.removesuffix("=")] = word.endswith("=")
            order += [word.removesuffix("=")] if positional else []
    # The mark of positional-only parameters counts as a required name, so adding it fails.
    return order, named, rest


def narrowed(then, now):
    """How the fields of a schema have come to refuse, or to drop, what they took."""
    problems = [f"{path}: is gone" for path in then if path not in now]
    for path in (path for path in then if path in now):
        old, new = then[path], now[path]
        if not _is_as_wide(old, new):
            problems.append(f"{path}: was {old}, is {new}")
    return problems


def _is_as_wide(old, new):
    # An enum with no type is of strings.
    types, old_types = _types(new), _types(old) or ({"string"} if "enum" in old else {"any"})
    return (
        (not types or old_types <= types | ({"integer"} if "number" in types else set()))
        and ("enum" not in new or ("enum" in old and set(old["enum"]) <= set(new["enum"])))
        and all(key in old and new[key] <= old[key] for key in LOWER_BOUNDS if key in new)
        and all(key in old and new[key] >= old[key] for key in UPPER_BOUNDS if key in new)
        and (new.get("open", False) or not old.get("open"))
        and (old.get("closed", False) or not new.get("closed"))
    )


def _types(field):
    types = field.get("type", ())
    return {types} if isinstance(types, str) else set(types)
