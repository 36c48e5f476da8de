"""The fields of an operation's arguments, with the names that people see."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from okayed.bot.domain.wording import clipped

ACRONYMS = {"sku": "SKU"}
"""Labels for the names that pydantic would capitalise as if they were words."""


@dataclass(frozen=True, slots=True)
class FormField:
    """One argument of an operation, with its label and its JSON schema."""

    name: str
    title: str
    schema: dict[str, Any]
    required: bool
    cells: tuple["FormField", ...] = ()
    """The fields of each line, when this is a list of lines."""
    examples: tuple[Any, ...] = ()

    @property
    def type(self) -> str:
        return str(self.schema.get("type", "string"))

    def line_name(self, line: Mapping[str, Any], row: int, labels: Mapping[str, str]) -> str:
        """Name a line by its first field, or by the friendlier name that `labels` gives that."""
        key = as_text(line.get(self.cells[0].name))
        return clipped(labels.get(key, key), 100) or f"line {row + 1}"


def fields_of(model: type[BaseModel]) -> list[FormField]:
    schema = model.model_json_schema()
    definitions = schema.get("$defs", {})
    # A model that contains itself is only a reference to its own definition.
    return list(
        _fields(definitions.get(schema.get("$ref", "").rpartition("/")[2], schema), definitions)
    )


def _fields(
    schema: Mapping[str, Any], definitions: Mapping[str, Any], *, in_line: bool = False
) -> Iterator[FormField]:
    def resolved(part: Mapping[str, Any]) -> dict[str, Any]:
        if "$ref" in part:
            return dict(definitions[part["$ref"].rpartition("/")[2]])
        # An optional value is its type or null. A decimal is a number or text, and text is exact.
        options = [option for option in part.get("anyOf", ()) if option.get("type") != "null"]
        return resolved(options[-1]) if options else dict(part)

    for name, part in schema.get("properties", {}).items():
        own = resolved(part)
        line = resolved(own.get("items", {})) if own.get("type") == "array" and not in_line else {}
        title = ACRONYMS.get(name) or part.get("title", name.replace("_", " ").capitalize())
        required = name in schema.get("required", ())
        cells = tuple(_fields(line, definitions, in_line=True))
        yield FormField(name, title, own, required, cells, tuple(part.get("examples", ())))


def as_text(value: Any) -> str:
    """Spell a value as a form holds it."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return json.dumps(value, ensure_ascii=False)
