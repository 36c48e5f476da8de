"""The form for an operation's arguments, made from their schema, and reading its answer."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel
from pydantic_core import from_json

from okayed.bot.domain.cards import Input
from okayed.bot.domain.fields import FormField, as_text, fields_of
from okayed.bot.domain.misfits import Misfit
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped, listed, typed_quantity, whole_number

_INPUT_CHARACTERS = 3_000
_MOST_CELLS = 30
"""With more cells than this, lines are edited as text instead of in an input for each cell."""


def inputs_for(
    model: type[BaseModel], arguments: Mapping[str, Any], *, labels: Mapping[str, str]
) -> tuple[Input, ...]:
    """Return a form's inputs, filled in with the current arguments.

    `labels` gives a friendlier name for a line, by the value of its first field.
    """
    inputs: list[Input] = []
    for field in fields_of(model):
        value = arguments.get(field.name, field.schema.get("default"))
        if field.cells:
            inputs += _line_inputs(field, value or [], labels)
        elif len(as_text(value)) <= _INPUT_CHARACTERS:
            inputs.append(_input(field, field.name, field.title, value))
    return tuple(inputs)


def _input(field: FormField, name: str, label: str, value: Any, hint: str = "") -> Input:
    text, schema = as_text(value), field.schema
    if field.type == "boolean" or "enum" in schema:
        choices = tuple(map(as_text, schema.get("enum", (True, False))))
        return Input(name, label, "choice", text, choices, field.required)
    if schema.get("format") == "date":
        return Input(name, label, "date", text, required=field.required)
    long = schema.get("maxLength", 0) > 500 or "\n" in text or len(text) > 150
    if field.type in ("array", "object"):
        long, hint = True, "As JSON."
    return Input(name, label, "paragraph" if long else "line", text, (), field.required, hint)


def _as_cells(field: FormField, lines: Sequence[Any]) -> bool:
    """Whether the lines are few enough for each cell to have an input of its own."""
    return 0 < len(lines) * (len(field.cells) - 1) <= _MOST_CELLS


def _layout(field: FormField) -> str:
    return "; ".join(cell.title for cell in field.cells)


def _line_inputs(
    field: FormField, lines: Sequence[Mapping[str, Any]], labels: Mapping[str, str]
) -> Iterator[Input]:
    layout = _layout(field)
    if _as_cells(field, lines):
        for row, line in enumerate(lines):
            for cell in field.cells[1:]:
                label = f"{cell.title} of {field.line_name(line, row, labels)}"
                drops = cell.name == "quantity" and not _is_zero(line)
                hint = "0 drops the line." if drops else ""
                yield _input(
                    cell, f"{field.name}.{row}.{cell.name}", label, line.get(cell.name), hint
                )
        yield Input(f"{field.name}#0", "Add lines", "paragraph", hint=f"One on each line: {layout}")
        return
    blocks = [""]
    for line in lines:
        written = io.StringIO()
        cells = [as_text(line.get(cell.name)) for cell in field.cells]
        csv.writer(written, delimiter=";", lineterminator="\n").writerow(cells)
        # Leaves room in each input for what is typed.
        if len(blocks[-1]) + len(written.getvalue()) > _INPUT_CHARACTERS - 500:
            blocks.append("")
        blocks[-1] += written.getvalue()
    for number, block in enumerate(blocks):
        label = f"{field.title} ({number + 1} of {len(blocks)})" if blocks[1:] else field.title
        hint = f"One on each line: {layout}"
        yield Input(f"{field.name}#{number}", label, "paragraph", block.strip(), hint=hint)


def arguments_from(
    model: type[BaseModel],
    before: Mapping[str, Any],
    values: Mapping[str, str],
    *,
    labels: Mapping[str, str] | None = None,
) -> dict[str, Any] | Refusal:
    """Return the arguments that a submitted form gives, or refuse a value that can't be read.

    What the form left out stays as it was. The operation's own model checks the result.
    """
    arguments = dict(before)
    try:
        for field in fields_of(model):
            if field.cells:
                old = before.get(field.name) or []
                lines = _lines_from(field, old, values, labels or {})
                if lines or old or field.required:
                    arguments[field.name] = lines
            elif field.name in values:
                _set(arguments, field, values[field.name], label=field.title)
    except _Unreadable as error:
        return Refusal(str(error))
    return arguments


class _Unreadable(Exception):
    """What was typed is not a value of its field's type. The message is for the person."""


def _lines_from(
    field: FormField,
    before: Sequence[Mapping[str, Any]],
    values: Mapping[str, str],
    labels: Mapping[str, str],
) -> list[dict[str, Any]]:
    """Return the lines as typed, less those whose quantity the person changed to 0."""
    lines: list[dict[str, Any]] = []

    def fill(line: dict[str, Any], row: int, cell: FormField, typed: str) -> None:
        _set(line, cell, typed, label=f"{cell.title} of {field.line_name(line, row, labels)}")

    if _as_cells(field, before) or f"{field.name}#0" not in values:
        for row, old in enumerate(before):
            line = dict(old)
            for cell in field.cells[1:]:
                if (name := f"{field.name}.{row}.{cell.name}") in values:
                    fill(line, row, cell, values[name])
            if _is_zero(old) or not _is_zero(line):
                lines.append(line)
        before = ()
    # Lines of text have no fixed place, so each is known by its first field.
    first = field.cells[0].name
    droppable = {as_text(old.get(first)) for old in before}
    droppable -= {as_text(old.get(first)) for old in before if _is_zero(old)}
    for parts in _typed_lines(field, values):
        line = {}
        for cell, typed in zip(field.cells, parts, strict=False):
            fill(line, len(lines), cell, typed)
        if not (_is_zero(line) and as_text(line.get(first)) in droppable):
            lines.append(line)
    return lines


def _is_zero(line: Mapping[str, Any]) -> bool:
    return bool(re.fullmatch(r"0+(\.0*)?", as_text(line.get("quantity"))))


def _typed_lines(field: FormField, values: Mapping[str, str]) -> Iterator[list[str]]:
    """Yield the cells of each line that was typed as text, with semicolons between them."""
    number, cure = 0, f"Write each line as {_layout(field)}."
    while (block := values.get(f"{field.name}#{number}")) is not None:
        try:
            rows = list(
                csv.reader(io.StringIO(block, newline=""), delimiter=";", skipinitialspace=True)
            )
        except csv.Error:
            raise _Unreadable(f"{field.title} can't be read as lines. {cure}") from None
        for parts in rows:
            if not "".join(parts).strip():
                continue
            line = f"{field.title}: “{clipped(';'.join(parts), 60)}”"
            if len(parts) > len(field.cells):
                raise _Unreadable(f"{line} has too many parts. {cure}")
            if lacking := [cell.title for cell in field.cells[len(parts) :] if cell.required]:
                raise _Unreadable(f"{line} has no {listed(lacking, joiner='or')}. {cure}")
            yield parts
        number += 1


def _set(arguments: dict[str, Any], field: FormField, typed: str, *, label: str) -> None:
    """Put a typed value into the arguments. A blank removes it, and unchanged text is ignored."""
    text = typed.strip()
    if text == as_text(arguments.get(field.name)).strip():
        return
    if not text:
        arguments.pop(field.name, None)
        return
    try:
        arguments[field.name] = _value(field, text)
    except ValueError:
        demand = Misfit((), "type", "quantity" if _is_quantity(field) else field.type).demand()
        raise _Unreadable(f"{label} {demand}. You typed “{clipped(text, 40)}”.") from None


def _is_quantity(field: FormField) -> bool:
    return field.name == "quantity" and field.type == "number"


def _value(field: FormField, text: str) -> Any:
    if field.type == "string":
        return text
    if field.type == "boolean":
        return {"yes": True, "no": False}.get(text.lower(), text)
    if _is_quantity(field):
        if (quantity := typed_quantity(text)) is None:
            raise ValueError(text)
        return float(quantity) if quantity % 1 else int(quantity)
    if field.type != "integer":
        return from_json(text, allow_inf_nan=False)
    if (count := whole_number(text)) is None:
        raise ValueError(text)
    return count
