"""Users' objects and servers' answers are repeated in messages. They must not steer a terminal, or forge a line."""

import re

# Besides the controls: Unicode's line breaks, what reorders text, and surrogates, which cannot be encoded.
_BEYOND_JSON = r"\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
CONTROL_BUT_NEWLINE = re.compile(rf"[\x00-\x09\x0b-\x1f{_BEYOND_JSON}]")
_RAW_IN_JSON = re.compile(f"[{_BEYOND_JSON}]")


def printable(text: str) -> str:
    """As one line."""
    return text if text.isprintable() else printable_lines(text).replace("\n", "\\n")


def printable_lines(text: str) -> str:
    return CONTROL_BUT_NEWLINE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def printable_json(text: str) -> str:
    """The same value, with escapes also where JSON does not demand them."""
    if text.isascii() and "\x7f" not in text:
        return text
    return _RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
