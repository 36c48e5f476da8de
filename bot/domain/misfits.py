"""Telling a person why arguments were refused: which field, what is wrong, and what would do.

Rules go by their JSON Schema names, so that pydantic's errors and an MCP tool's read the same.
"""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from okayed.bot.domain.errors import key_path
from okayed.bot.domain.fields import FormField, as_text, fields_of
from okayed.bot.domain.wording import clipped, counted, listed

Path = Sequence[int | str]
_MOST_TOLD = 5

_KINDS = {
    "integer": "a whole number, such as 48",
    "number": "a plain number, such as 1200.50, with no commas or currency sign",
    "quantity": "a number, such as 48 or 12.6",
    "string": "text",
    "boolean": "yes or no",
    "array": 'a list, such as ["a", "b"]',
    "object": 'names with values, such as {"a": 1}',
    "null": "empty",
    "date": "a real date, written as 2027-01-31",
    "datetime": "a date and time, written as 2027-01-31 14:30",
    "time": "a time, written as 14:30 or 14:30:00",
    "url": "a web address, such as https://example.com",
    "uuid": "a UUID, such as 123e4567-e89b-12d3-a456-426614174000",
}
_RULES = {
    "required": "is missing. Fill it in",
    "additionalProperties": "is not something that this takes. Leave it out",
    "enum": "must be {}",
    "minimum": "must be {} or more",
    "maximum": "must be {} or less",
    "exclusiveMinimum": "must be more than {}",
    "exclusiveMaximum": "must be less than {}",
    "multipleOf": "must be a multiple of {}",
    "minLength": "is too short. Give at least {}",
    "maxLength": "is too long. Shorten it to {}",
    "minItems": "needs at least {}",
    "maxItems": "can have at most {}. Remove some",
    "uniqueItems": "has the same entry twice. Remove one",
    "pattern": "is not written as expected. Check it, or ask an operator for an example",
    # JSON Schema has no names for the rest.
    "digits": "can have at most {}. Shorten it",
    "wholeDigits": "is too large. Give at most {} before the decimal point",
    "places": "can have at most {}. Round it",
    "depth": "is nested too deeply. Make it simpler",
    "example": "must be written like {}",
    "past": "must be in the past",
    "future": "must be in the future",
    "zoned": "needs a time zone, as in 2027-01-31 14:30+01:00",
    "unzoned": "must have no time zone",
}
_OTHER_RULE = "is not a value that this takes. Try another"
_UNITS = {
    "minLength": ("character",),
    "maxLength": ("character",),
    "minItems": ("entry", "entries"),
    "maxItems": ("entry", "entries"),
    "digits": ("digit",),
    "wholeDigits": ("digit",),
    "places": ("decimal place",),
}
_PYDANTIC_RULES = {
    "missing": ("required", ""),
    "extra_forbidden": ("additionalProperties", ""),
    "literal_error": ("enum", "expected"),
    "enum": ("enum", "expected"),
    "greater_than_equal": ("minimum", "ge"),
    "less_than_equal": ("maximum", "le"),
    "greater_than": ("exclusiveMinimum", "gt"),
    "less_than": ("exclusiveMaximum", "lt"),
    "multiple_of": ("multipleOf", "multiple_of"),
    "string_too_short": ("minLength", "min_length"),
    "string_too_long": ("maxLength", "max_length"),
    "too_short": ("minItems", "min_length"),
    "too_long": ("maxItems", "max_length"),
    "string_pattern_mismatch": ("pattern", "pattern"),
    "decimal_max_digits": ("digits", "max_digits"),
    "decimal_whole_digits": ("wholeDigits", "whole_digits"),
    "decimal_max_places": ("places", "decimal_places"),
    "json_invalid": ("depth", ""),
    "date_past": ("past", ""),
    "datetime_past": ("past", ""),
    "date_future": ("future", ""),
    "datetime_future": ("future", ""),
    "timezone_aware": ("zoned", ""),
    "timezone_naive": ("unzoned", ""),
}
"""For each type of pydantic error: the rule, and the key under which the error gives its limit."""
_PYDANTIC_KINDS = {
    "int": "integer",
    "bool": "boolean",
    **dict.fromkeys(("float", "decimal", "finite"), "number"),
    **dict.fromkeys(("list", "tuple", "set", "frozen"), "array"),
    **dict.fromkeys(("dict", "model", "dataclass"), "object"),
}
"""The JSON type that an error asks for, by its type's first word, where the two differ."""


class Misfit(ValueError):
    """One broken rule. Raise it in a validator to have it worded like pydantic's own.

    As text it is for agents, who need the argument's key and not the form's name for it.
    """

    def __init__(self, path: Path, rule: str, limit: Any = None, *, detail: str = "") -> None:
        self.path, self.rule, self.limit = tuple(path), rule, limit
        detail = detail or (f"must match {limit}" if rule == "pattern" else self.demand())
        super().__init__(clipped(f"{key_path(path)}: {detail}" if path else detail, 300))

    def demand(self, field: FormField | None = None) -> str:
        """Return the words that follow the field's name."""
        rule, limit = self.rule, self.limit
        if rule == "said":
            return f"was not accepted: {limit}"
        if rule == "pattern" and field and field.examples:
            rule, limit = "example", list(field.examples)
        if rule == "type":
            kinds = [limit] if isinstance(limit, str) else limit
            return f"must be {', or '.join(_KINDS.get(kind, kind) for kind in kinds)}"
        if rule in _UNITS:
            limit = counted(int(limit), *(("line",) if field and field.cells else _UNITS[rule]))
        elif isinstance(limit, list):
            limit = listed([f"'{as_text(choice)}'" for choice in limit], joiner="or", most=20)
        elif isinstance(limit, int | float | Decimal):
            limit = f"{limit:,}"
        return _RULES.get(rule, _OTHER_RULE).format(clipped(str(limit), 300))


def misfits_in(error: ValidationError) -> list[Misfit]:
    return [_misfit(problem) for problem in error.errors(include_url=False)]


def _misfit(problem: ErrorDetails) -> Misfit:
    path, kind, context = problem["loc"], problem["type"], problem.get("ctx", {})
    if isinstance(raised := context.get("error"), Misfit):
        return Misfit((*path, *raised.path), raised.rule, raised.limit)
    if kind in _PYDANTIC_RULES:
        rule, key = _PYDANTIC_RULES[kind]
        return Misfit(path, rule, context.get(key))
    word = kind.partition("_")[0]
    if (expected := _PYDANTIC_KINDS.get(word, word)) in _KINDS and "time_delta" not in kind:
        return Misfit(path, "type", expected)
    # What is left is mostly a validator's own words.
    said = str(raised) if isinstance(raised, Exception) else problem["msg"]
    return (
        Misfit(path, "said", said.replace("Input should", "it must")) if said else Misfit(path, "")
    )


def explain(
    misfits: Sequence[Misfit],
    model: type[BaseModel],
    arguments: Mapping[str, Any],
    *,
    labels: Mapping[str, str],
) -> str:
    """Return a sentence for each of the first few fields at fault, named as the form names them."""
    fields, told = fields_of(model), dict[str, str]()
    for misfit in misfits:
        path = _within(arguments, misfit)
        name, field = _locate(path, fields, arguments, labels)
        demand = misfit.demand(field)
        told.setdefault(name, f"{name} {demand}{'' if demand[-1] in '.?!' else '.'}")
    sentences = list(told.values())
    if rest := len(sentences[_MOST_TOLD:]):
        sentences[_MOST_TOLD:] = [f"Mend these first, and then {rest:,} more."]
    return " ".join(sentences)


def _within(arguments: Mapping[str, Any], misfit: Misfit) -> list[int | str]:
    """Return the misfit's path without the steps that pydantic adds for a union's members."""
    path: list[int | str] = []
    value: Any = arguments
    for step in misfit.path:
        if step in (range(len(value)) if isinstance(value, list) else _keys(value)):
            path, value = [*path, step], value[step]
        elif misfit.rule == "required" and step == misfit.path[-1]:
            path.append(step)
    return path


def _keys(value: Any) -> Mapping[Any, Any]:
    return value if isinstance(value, Mapping) else {}


def _locate(
    path: Path, fields: Sequence[FormField], arguments: Mapping[str, Any], labels: Mapping[str, str]
) -> tuple[str, FormField | None]:
    """Return the name of the place at fault, and its field if it is a whole one."""
    name, field = "", None
    rest = list(path)
    if rest and (field := _named(fields, rest[0])):
        name, rest = field.title, rest[1:]
    if (
        field
        and rest[1:]
        and isinstance(row := rest[0], int)
        and (cell := _named(field.cells, rest[1]))
    ):
        if cell is field.cells[0]:
            name = f"{cell.title} on line {row + 1} of {field.title}"
        else:
            name = f"{cell.title} of {field.line_name(arguments[field.name][row], row, labels)}"
        field, rest = cell, rest[2:]
    for step in rest:
        part = f"entry {step + 1}" if isinstance(step, int) else f"“{clipped(step, 60)}”"
        name, field = f"{part} in {name}" if name else part, None
    return name[:1].upper() + name[1:] or "That", field


def _named(fields: Sequence[FormField], step: int | str) -> FormField | None:
    return next((field for field in fields if field.name == step), None)
