"""Each part of a neutral card as Adaptive Card elements."""

import re
from collections.abc import Sequence
from typing import assert_never

from okayed.adapters.chat.teams.connector import Json
from okayed.adapters.chat.teams.presses import INPUT_PREFIX, Holder, execute
from okayed.adapters.chat.teams.text import inert, paragraph, run
from okayed.bot.domain.cards import (
    Bullets,
    Button,
    Buttons,
    Chart,
    Entry,
    Grid,
    Heading,
    Input,
    Link,
    Part,
    Picture,
    Quote,
    Text,
    Tone,
)

_QUIET: Json = {"isSubtle": True, "size": "Small"}
_LETTERS: dict[Tone, Json] = {"quiet": _QUIET, "bad": {"color": "Attention"}}
_EMPHASIS: dict[str, Json] = {"": {}, "bold": {"weight": "Bolder"}, "italic": {"italic": True}}
_GROUNDS = ("good", "warning")  # Teams' green and yellow letters are too pale to read.
_STYLES = {"plain": {}, "primary": {"style": "positive"}, "danger": {"style": "destructive"}}
_BUTTONS_IN_A_ROW = 6  # Teams hides any more behind a menu.
_COLUMNS_ON_A_PHONE = 4
_MOST_TYPED = 3_000  # All that an input keeps when its form is sent back.
_FIGURE = re.compile(r"\D{0,4}\d[\d.,\s]*\D{0,4}")


def elements(part: Part, *, holder: Holder, compact: bool) -> list[Json]:
    """A compact list or grid keeps every word, and gives up the styling that costs space."""
    match part:
        case Text():
            return _text(part)
        case Heading():
            return [paragraph(run(part.text, weight="Bolder"), separator=True, spacing="Medium")]
        case Bullets():
            return _lines(part.entries) if compact else _bullets(part.entries)
        case Grid():
            return _grid(part, compact=compact)
        case Quote():
            return _boxed(paragraph(run(part.text, fontType="Monospace")), "emphasis")
        case Link():
            opening = {"type": "Action.OpenUrl", "url": part.url}
            return [paragraph(run(part.label, color="Accent", selectAction=opening))]
        case Chart() | Picture():
            # The address is filled in last, when it is known how much room the words leave.
            return [
                {"type": "Image", "altText": inert(part.title), "msteams": {"allowExpand": True}}
            ]
        case Buttons():
            actions = [_action(button, holder=holder) for button in part.buttons]
            return [
                {"type": "ActionSet", "actions": actions[start : start + _BUTTONS_IN_A_ROW]}
                for start in range(0, len(actions), _BUTTONS_IN_A_ROW)
            ]
        case _:
            assert_never(part)


def input_elements(field: Input) -> list[Json]:
    element: Json = {"type": "Input.Text", "id": INPUT_PREFIX + field.name}
    element["label"] = inert(field.label)
    if field.value:
        element["value"] = field.value
    if field.required:
        element |= {"isRequired": True, "errorMessage": "This is needed."}
    if field.kind == "paragraph":
        element["isMultiline"] = True
    if field.kind in ("line", "paragraph"):
        element["maxLength"] = _MOST_TYPED
    elif field.kind == "date":
        element["type"] = "Input.Date"
    elif field.kind == "choice":
        choices = [{"title": inert(choice), "value": choice} for choice in field.choices]
        element |= {"type": "Input.ChoiceSet", "choices": choices}
    hint = paragraph(run(field.hint, **_QUIET), spacing="None")
    return [element, hint] if field.hint else [element]


def _text(text: Text) -> list[Json]:
    tone, label = _LETTERS.get(text.tone, {}), text.label
    if label and text.text:
        label += " " if label[-1] in ":.?!" else ": "
    runs = (run(words, **tone, **_EMPHASIS[style]) for words, style in text.runs())
    words = paragraph(run(label, weight="Bolder", **tone), *runs)
    return _boxed(words, text.tone) if text.tone in _GROUNDS else [words]


def _boxed(words: Json, style: str) -> list[Json]:
    return [{"type": "Container", "style": style, "items": [words]}] if words["inlines"] else []


def _action(button: Button, *, holder: Holder) -> Json:
    confirm, style = button.confirm, _STYLES[button.style]
    title = confirm.yes if confirm else button.label
    press = execute(button.action, button.ref, title, holder=holder) | style
    if not confirm:
        return press
    question = [paragraph(run(confirm.title, weight="Bolder")), paragraph(run(confirm.text))]
    card = {"type": "AdaptiveCard", "body": question, "actions": [press]}
    return {"type": "Action.ShowCard", "title": inert(button.label), "card": card, **style}


def _bullets(entries: Sequence[Entry]) -> list[Json]:
    return [
        paragraph(
            run(f"• {entry.text}"),
            run(f"\n{entry.detail}" if entry.detail else "", **_QUIET),
            spacing="Small",
        )
        for entry in entries
    ]


def _lines(entries: Sequence[Entry]) -> list[Json]:
    lines = (f"{entry.text} ({entry.detail})" if entry.detail else entry.text for entry in entries)
    return [paragraph(run("\n".join(lines)))]


def _grid(grid: Grid, *, compact: bool) -> list[Json]:
    if compact:
        rows = "".join(f"\n{' | '.join(row)}" for row in grid.rows)
        return [paragraph(run(" | ".join(grid.columns), weight="Bolder"), run(rows))]
    if len(grid.columns) <= _COLUMNS_ON_A_PHONE:
        return [_table(grid)] if grid.columns else []
    records = _bullets([_record(grid.columns, row) for row in grid.rows])
    if not grid.align:
        return records
    # A Teams table cannot scroll sideways, so a narrow screen gets the same rows as a list.
    narrow = {"type": "Container", "targetWidth": "AtMost:Narrow", "items": records}
    return [_table(grid) | {"targetWidth": "AtLeast:Standard"}, narrow]


def _record(columns: Sequence[str], row: Sequence[str]) -> Entry:
    first, *rest = (f"{column}: {cell}" for column, cell in zip(columns, row, strict=False))
    return Entry(first, " · ".join(rest))


def _table(grid: Grid) -> Json:
    columns = []
    for place, (heading, *cells) in enumerate(zip(grid.columns, *grid.rows, strict=False)):
        longest = max(map(len, (heading, *cells)))
        column: Json = {"width": min(max(longest, 6), 16) + 3}
        figures = cells and all(_FIGURE.fullmatch(cell) for cell in cells if cell)
        if grid.align[place] == "right" if grid.align else figures:
            column["horizontalCellContentAlignment"] = "Right"
        columns.append(column)
    rows = [_row(grid.columns, weight="Bolder"), *map(_row, grid.rows)]
    return {"type": "Table", "columns": columns, "rows": rows, "showGridLines": False}


def _row(cells: Sequence[str], **style: object) -> Json:
    texts = (paragraph(run(cell or " ", **style)) for cell in cells)
    return {"type": "TableRow", "cells": [{"type": "TableCell", "items": [t]} for t in texts]}
