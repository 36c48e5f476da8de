"""Retrieved text, written so that a model can always tell where it ends."""

import json
from typing import Any

from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.wording import clipped

_CELL_CHARACTERS = 200
"""What a cell may keep however many others share the result."""


def compact(value: Any) -> str:
    """Return JSON with angle brackets escaped, so nothing in it can open or close a data block."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.replace("<", r"\u003c").replace(">", r"\u003e")


def delimited(value: Any) -> str:
    """Wrap a value in the data tags whose content the model is told never to obey."""
    return f"<data>{compact(value)}</data>"


def excerpt(evidence: Evidence, *, room: int) -> dict[str, Any]:
    """Return as many of a read's first rows as fit in `room` bytes, saying if there are more."""
    shown: dict[str, Any] = {"title": evidence.title, "columns": evidence.columns, "rows": []}
    if evidence.sentences:
        shown["remarks"] = evidence.sentences
    room -= len(compact(shown).encode())
    # Escaping can make six bytes of a character, and one long text must still fit.
    widest = max(_CELL_CHARACTERS, room // 6 // (sum(map(len, evidence.rows)) or 1))
    for row in evidence.rows:
        cells = [clipped(cell, widest) if isinstance(cell, str) else cell for cell in row]
        room -= len(compact(cells).encode()) + 1
        if room < 0:
            break
        shown["rows"].append(cells)
    if evidence.truncated or len(shown["rows"]) < len(evidence.rows):
        shown["more_rows_exist"] = True
    return shown
