"""The form for an operation's arguments, made from their schema, and reading its answer."""

import csv
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from okayed.bot.domain.cards import Input
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped, whole_number

_INPUT_CHARACTERS = 3_000
_MOST_CELLS = 30
"""Past this, lines are edited as text instead of in an input each."""


@dataclass(frozen=True, slots=True)
class _Field:
    name: str
    title: str
    schema: dict[str, Any]
    required: bool
    cells: tuple["_Field", ...] = ()
    """The fields of each line, when this is a list of lines."""

    @property
    def type(self) -> str:
        return str(self.schema.get("type", "string"))


def _fields(
    schema: Mapping[str, Any], definitions: Mapping[str, Any], *, in_line: bool = False
) -> Iterator[_Field]:
    def resolved(part: Mapping[str, Any]) -> dict[str, Any]:
        if "$ref" in part:
            return dict(definitions[part["$ref"].rpartition("/")[2]])
        # An optional value is its type or null. A decimal is a number or text, and text is exact.
        options = [option for option in part.get("anyOf", ()) if option.get("type") != "null"]
        return resolved(options[-1]) if options else dict(part)

    for name, part in schema.get("properties", {}).items():
        own = resolved(part)
        line = resolved(own.get("items", {})) if own.get("type") == "array" and not in_line else {}
        title = "SKU" if name == "sku" else part.get("title", name.replace("_", " ").capitalize())
        required = name in schema.get("required", ())
        yield _Field(name, title, own, required, tuple(_fields(line, definitions, in_line=True)))


def _fields_of(model: type[BaseModel]) -> list[_Field]:
    schema = model.model_json_schema()
    definitions = schema.get("$defs", {})
    # A model that contains itself is only a reference to its own definition.
    return list(
        _fields(definitions.get(schema.get("$ref", "").rpartition("/")[2], schema), definitions)
    )


def inputs_for(
    model: type[BaseModel], arguments: Mapping[str, Any], *, labels: Mapping[str, str]
) -> tuple[Input, ...]:
    """`labels` gives a friendlier name for a line, by the value of its first field."""
    inputs: list[Input] = []
    for field in _fields_of(model):
        value = arguments.get(field.name, field.schema.get("default"))
        if field.cells:
            inputs += _line_inputs(field, value or [], labels)
        elif len(_as_text(value)) <= _INPUT_CHARACTERS:
            inputs.append(_input(field, field.name, field.title, value))
    return tuple(inputs)


def _input(field: _Field, name: str, label: str, value: Any, hint: str = "") -> Input:
    text, schema = _as_text(value), field.schema
    if field.type == "boolean" or "enum" in schema:
        choices = tuple(map(_as_text, schema.get("enum", (True, False))))
        return Input(name, label, "choice", text, choices, field.required)
    if schema.get("format") == "date":
        return Input(name, label, "date", text, required=field.required)
    long = schema.get("maxLength", 0) > 500 or "\n" in text or len(text) > 150
    if field.type in ("array", "object"):
        long, hint = True, "As JSON."
    return Input(name, label, "paragraph" if long else "line", text, (), field.required, hint)


def _as_cells(field: _Field, lines: Sequence[Any]) -> bool:
    return 0 < len(lines) * (len(field.cells) - 1) <= _MOST_CELLS


def _line_inputs(
    field: _Field, lines: Sequence[Mapping[str, Any]], labels: Mapping[str, str]
) -> Iterator[Input]:
    first, *rest = field.cells
    layout = "; ".join(cell.title for cell in field.cells)
    if _as_cells(field, lines):
        for row, line in enumerate(lines):
            key = _as_text(line.get(first.name))
            for cell in rest:
                label = f"{cell.title} of {clipped(labels.get(key, key), 100)}"
                hint = "0 drops the line." if cell.name == "quantity" else ""
                yield _input(
                    cell, f"{field.name}.{row}.{cell.name}", label, line.get(cell.name), hint
                )
        yield Input(f"{field.name}#0", "Add lines", "paragraph", hint=f"One on each line: {layout}")
        return
    blocks = [""]
    for line in lines:
        written = io.StringIO()
        cells = [_as_text(line.get(cell.name)) for cell in field.cells]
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
    model: type[BaseModel], before: Mapping[str, Any], values: Mapping[str, str]
) -> dict[str, Any] | Refusal:
    """What the form left out stays as it was. The operation's own model checks the result."""
    arguments = dict(before)
    try:
        for field in _fields_of(model):
            if field.cells:
                arguments[field.name] = _lines_from(field, before.get(field.name) or [], values)
            elif field.name in values:
                _set(arguments, field, values[field.name])
    except (ValueError, csv.Error) as error:
        return Refusal(str(error))
    return arguments


def _lines_from(
    field: _Field, before: Sequence[Mapping[str, Any]], values: Mapping[str, str]
) -> list[dict[str, Any]]:
    as_cells = _as_cells(field, before)
    lines = [dict(line) for line in before] if as_cells or f"{field.name}#0" not in values else []
    for row, line in enumerate(lines):
        for cell in field.cells[1:]:
            if (name := f"{field.name}.{row}.{cell.name}") in values:
                key = clipped(_as_text(line.get(field.cells[0].name)), 60)
                _set(line, replace(cell, title=f"{cell.title} of {key}"), values[name])
    number = 0
    while (block := values.get(f"{field.name}#{number}")) is not None:
        for typed in csv.reader(io.StringIO(block), delimiter=";", skipinitialspace=True):
            if len(typed) > len(field.cells):
                raise ValueError(f"The line “{clipped(';'.join(typed), 60)}” has too many parts.")
            if "".join(typed).strip():
                lines.append({})
                for cell, text in zip(field.cells, typed, strict=False):
                    _set(lines[-1], cell, text)
        number += 1
    return [line for line in lines if line.get("quantity") not in (0, "0")]


def _set(arguments: dict[str, Any], field: _Field, typed: str) -> None:
    text = typed.strip()
    if text == _as_text(arguments.get(field.name)).strip():
        return
    if not text:
        arguments.pop(field.name, None)
    elif field.type == "string":
        arguments[field.name] = text
    elif field.type == "boolean":
        arguments[field.name] = {"yes": True, "no": False}.get(text.lower(), text)
    elif field.type == "integer":
        if (count := whole_number(text)) is None:
            raise ValueError(f"{field.title}: “{clipped(text, 40)}” is not a whole number.")
        arguments[field.name] = count
    else:
        try:
            arguments[field.name] = json.loads(text)
        except ValueError:
            kind = "a number" if field.type == "number" else "JSON"
            raise ValueError(f"{field.title}: “{clipped(text, 40)}” is not {kind}.") from None


def _as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return json.dumps(value, ensure_ascii=False)
