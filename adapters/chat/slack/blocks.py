"""A neutral card as Block Kit. Words go only where Slack reads no markup."""

from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import assert_never

from okayed.adapters.chat.slack.text import MOST_IN_BLOCK, Json, pieces, plain
from okayed.bot.domain.cards import (
    Bullets,
    Button,
    Buttons,
    Card,
    Chart,
    Grid,
    Heading,
    Link,
    Part,
    Picture,
    Quote,
    Text,
)

Uploads = Mapping[Chart | Picture, str]
"""The Slack file that shows each picture. One that is missing becomes a line of text."""

MOST_IN_HEADER = 150
_MOST_BLOCKS = 50
# Slack does not publish a message's limit; refusals are reported from about 11,300.
_MOST_CHARACTERS = 11_000
_MOST_BUTTONS = 25
_TABLE_ROWS, _TABLE_COLUMNS, _TABLE_CHARACTERS = 100, 20, 10_000
_PHONE_COLUMNS = 34
_MARKS = {"good": "✅ ", "warning": "⚠️ ", "bad": "⛔ "}


def blocks(card: Card, uploads: Uploads, *, with_table: bool = False) -> list[Json]:
    """Draw a card, giving up dividers and roomy tables if it would not otherwise fit.

    `with_table` allows a table block. Slack takes one in a message, and none in a dialog.
    """
    table = next(filter(_fits_a_table, card.parts), None) if with_table else None
    roomy = _laid_out(card, uploads, roomy=True, table=table)
    if len(roomy) <= _MOST_BLOCKS and _characters(roomy) <= _MOST_CHARACTERS:
        return roomy or [_quiet("")]
    return _laid_out(card, uploads, roomy=False)


def _laid_out(
    card: Card, uploads: Uploads, *, roomy: bool, table: Part | None = None
) -> list[Json]:
    found = _title(card.title)
    for part in card.parts:
        if roomy and found and isinstance(part, Heading):
            found.append({"type": "divider"})
        if part is table and isinstance(part, Grid):
            found.append(_table(part))
        else:
            found += _part(part, uploads, roomy=roomy)
    return found


def _title(title: str) -> list[Json]:
    if title.strip() and len(title) <= MOST_IN_HEADER:
        return [{"type": "header", "text": plain(title)}]
    return _runs(title, bold=True)


def _part(part: Part, uploads: Uploads, *, roomy: bool) -> list[Json]:
    match part:
        case Text():
            return _paragraph(part)
        case Heading():
            return _runs(part.text, bold=True)
        case Bullets():
            return _list(_entry(entry.text, entry.detail) for entry in part.entries)
        case Grid():
            return _grid(part, roomy=roomy)
        case Quote():
            return _runs(part.text, kind="preformatted")
        case Link():
            return [rich([{"type": "link", "url": part.url, "text": part.label or part.url}])]
        case Chart() | Picture():
            return [_image(part.title, uploads.get(part))]
        case Buttons():
            buttons = [_button(button, number) for number, button in enumerate(part.buttons)]
            return [
                {"type": "actions", "elements": buttons[start : start + _MOST_BUTTONS]}
                for start in range(0, len(buttons), _MOST_BUTTONS)
            ]
        case _:
            assert_never(part)


def _paragraph(part: Text) -> list[Json]:
    label = part.label
    if label and part.text:
        label += " " if label.endswith((":", ".", "?", "!")) else ": "
    lead = _MARKS.get(part.tone, "") + label
    if part.tone == "quiet":
        return [_quiet(piece) for piece in pieces(lead + part.text) if piece.strip()]
    found, start = [], -len(lead)
    for piece in pieces(lead + part.text):
        runs = _run(piece[: max(0, -start)], bold=True)
        for text, style in part.cut(max(0, start), max(0, start + len(piece))).runs():
            runs += _run(text, **({style: True} if style else {}))
        if piece.strip():
            found.append(rich(runs))
        start += len(piece)
    return found


def _fits_a_table(part: Part) -> bool:
    return (
        isinstance(part, Grid)
        and 0 < len(part.align) <= _TABLE_COLUMNS
        and len(part.rows) < _TABLE_ROWS
        and sum(len(cell) for row in (part.columns, *part.rows) for cell in row)
        <= _TABLE_CHARACTERS
    )


def _table(grid: Grid) -> Json:
    """Draw a table block. Its cells are raw text, which is never markup and may not be empty."""
    rows = [
        [{"type": "raw_text", "text": cell if cell.strip() else "–"} for cell in row]
        for row in (grid.columns, *grid.rows)
    ]
    settings = [{"align": side, "is_wrapped": side == "left"} for side in grid.align]
    return {"type": "table", "column_settings": settings, "rows": rows}


def _grid(grid: Grid, *, roomy: bool) -> list[Json]:
    """A narrow table keeps its columns. A wide one would wrap on a phone, so it becomes a list."""
    rows = [grid.columns, *grid.rows]
    if not roomy or not grid.rows:
        return _runs("\n".join("|".join(row) for row in rows), kind="preformatted")
    columns = [_aligned(column) for column in zip_longest(*rows, fillvalue="")]
    if sum(len(column[0]) + 2 for column in columns) - 2 <= _PHONE_COLUMNS:
        lines = ("  ".join(row).rstrip() for row in zip(*columns, strict=True))
        return _runs("\n".join(lines), kind="preformatted")
    return _list(_labelled(grid.columns, row) for row in grid.rows if row)


def _aligned(column: tuple[str, ...]) -> list[str]:
    width = max(map(len, column))
    figures = not any(letter.isalpha() for cell in column[1:] for letter in cell)
    return [cell.rjust(width) if figures else cell.ljust(width) for cell in column]


def _labelled(columns: tuple[str, ...], row: tuple[str, ...]) -> list[Json]:
    cells = [f"{name}: {cell}" for name, cell in zip_longest(columns, row, fillvalue="")]
    rest = "\n" + " · ".join(cells[1:]) if cells[1:] else ""
    return _run(cells[0], bold=True) + _run(rest)


def _entry(text: str, detail: str) -> list[Json]:
    """Rich text has no quieter letters, so a line stands out from its detail by being bold."""
    return _run(text, bold=True) + _run(f"\n{detail}") if detail else _run(text)


def _list(entries: Iterable[list[Json]]) -> list[Json]:
    groups: list[list[Json]] = []
    room = 0
    for runs in filter(None, entries):
        size = _characters(runs)
        if size > room:
            groups.append([])
            room = MOST_IN_BLOCK
        groups[-1].append({"type": "rich_text_section", "elements": runs})
        room -= size
    return [rich(group, kind="list", style="bullet") for group in groups]


def _image(title: str, file: str | None) -> Json:
    if file is None:
        return _quiet(f"{title} (picture not shown)")
    caption = plain(title, 2_000)
    return {
        "type": "image",
        "slack_file": {"id": file},
        "title": caption,
        "alt_text": caption["text"],
    }


def _button(button: Button, number: int) -> Json:
    element: Json = {
        "type": "button",
        "action_id": f"{button.action}:{number}",
        "text": plain(button.label, 75),
    }
    if button.ref:
        element["value"] = button.ref
    if button.style != "plain":
        element["style"] = button.style
    if confirm := button.confirm:
        element["confirm"] = {
            "title": plain(confirm.title, 100),
            "text": plain(confirm.text, 300),
            "confirm": plain(confirm.yes, 30),
            "deny": plain("Cancel"),
            "style": "danger" if button.style == "danger" else "primary",
        }
    return element


def _quiet(text: str) -> Json:
    return {"type": "context", "elements": [plain(text)]}


def _runs(text: str, *, kind: str = "section", **style: bool) -> list[Json]:
    return [rich(_run(piece, **style), kind=kind) for piece in pieces(text) if piece.strip()]


def _run(text: str, **style: bool) -> list[Json]:
    styled = {"style": style} if style else {}
    return [{"type": "text", "text": piece, **styled} for piece in pieces(text) if piece]


def rich(elements: list[Json], *, kind: str = "section", **more: str) -> Json:
    inner = {"type": f"rich_text_{kind}", "elements": elements, **more}
    return {"type": "rich_text", "elements": [inner]}


def _characters(found: list[Json]) -> int:
    total = 0
    for node in found:
        text = node.get("text", "")
        total += len(text if isinstance(text, str) else text["text"])
        total += _characters(node.get("elements", []))
    return total
