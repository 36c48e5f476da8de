"""Faults that an operator can fix, worded for that operator."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class OkayedError(Exception):
    """A fault whose message says what is wrong and what to do.

    The command line prints it without a traceback.
    """


def key_path(location: Sequence[int | str]) -> str:
    """Spell a place in nested data as it is written: rules[0].above."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in location)
    return "".join(steps).removeprefix(".")


def describe(error: "ValidationError", *, under: Sequence[str] = (), most: int = 5) -> str:
    """Name each bad key. Values are left out, since they may be secrets."""
    wording = {"extra_forbidden": "is not a known key", "missing": "is required"}
    problems = []
    for problem in error.errors()[:most]:
        what = wording.get(problem["type"], problem["msg"].removeprefix("Value error, "))
        where = key_path([*under, *problem["loc"]])
        problems.append(f"{where}: {what}" if where else what)
    return "; ".join(problems)
