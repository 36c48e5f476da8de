"""Parsing TOML within limits on its size and depth."""

import re
import tomllib
from typing import Any

MOST_CHARACTERS = 1_000_000
_MOST_DEPTH = 32
_TOO_DEEP = f"tables and lists may be nested at most {_MOST_DEPTH} deep"
# The TOML parser's time and memory grow with the square of the number of parts in a dotted key.
_LONG_DOTTED_KEY = re.compile(
    r"""(?:^|[{,]) [ \t\[]*+
        (?: (?:[\w-]++ | "(?:[^"\\\n]|\\.)*+" | '[^'\n]*+') [ \t]*+ \. [ \t]*+ ){32}""",
    re.MULTILINE | re.VERBOSE,
)


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML. Raise ValueError, saying why, if it is invalid or past a limit."""
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"a settings file may have at most {MOST_CHARACTERS:,} characters")
    if _LONG_DOTTED_KEY.search(text):
        raise ValueError(_TOO_DEEP)
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    _check_size(table, depth=0)
    return table


def _check_size(value: object, *, depth: int) -> None:
    if depth > _MOST_DEPTH:
        raise ValueError(_TOO_DEEP)
    if isinstance(value, int) and value.bit_length() > 64:
        raise ValueError("a whole number is too large for TOML, which allows 64 bits")
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            _check_size(inner, depth=depth + 1)
