"""The operations that declarations offer, each with its arguments' model and its reversal."""

import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError, create_model
from pydantic_core import to_json

from okayed.adapters.targets.sql.declared.settings import Argument, OperationSettings
from okayed.bot.buying.model.records import Name
from okayed.bot.domain import limits
from okayed.bot.domain.errors import OkayedError, describe
from okayed.bot.domain.operations import Arguments, Effect, Fact, Operation, Preview

UNDO = "undo_"
WATCHED = "watched"
"""The kind of fact whose label is a row and a column, and whose value is a digest of the cell."""
OPEN_ORDERS = "open orders"
"""The kind of fact whose label starts with a SKU, and whose value lists a digest of each order."""
PICKED = "picked"
"""The kind of fact whose label is a row that a step's `where` picked."""
NAMED = "named"
"""The kind of fact that pins nothing, and names a row or the key that another fact holds."""
LARGEST_INTEGER = 2**31 - 1
_NO_NUL = r"^[^\x00]*$"
_PLAIN: dict[str, Any] = {"date": date, "datetime": datetime, "boolean": bool}


class DocumentNumber(Arguments):
    document: Name


class DeclaredOperation(Operation):
    def changes(self, *, pinned: Preview, current: Preview) -> tuple[str, ...]:
        """People may read different columns of a row, so only those that both read can differ."""
        now = {fact.label: fact for fact in current.facts}
        moved = [
            f"Something else in {fact.label.rpartition('/')[0]} has been changed"
            for fact in pinned.facts
            if fact.kind == WATCHED and now.get(fact.label, fact) != fact
        ]
        ordered = [
            f"Another order for {fact.label.rpartition('/')[0]} has been made"
            for fact in pinned.facts
            if fact.kind == OPEN_ORDERS
            and set(now.get(fact.label, fact).value.split()) - set(fact.value.split())
        ]
        then, picked = _picked(pinned), _picked(current)
        came = [f"It now includes {row}" for row in picked if row not in then]
        went = [f"It no longer includes {row}" for row in then if row not in picked]
        either = tuple(f" {row}" for row in then.keys() ^ picked.keys())
        names = {f.label: f.value for f in (*pinned.facts, *current.facts) if f.kind == NAMED}
        shown = super().changes(
            pinned=_shown(pinned, either, names), current=_shown(current, either, names)
        )
        return _with_names((*ordered, *came, *went, *(shown or dict.fromkeys(moved))), names)


def _with_names(changes: tuple[str, ...], names: Mapping[str, str]) -> tuple[str, ...]:
    """Put each row's name in place of "row 2 of customer"."""
    if not (changes and names):
        return changes
    rows = re.compile(rf"({'|'.join(map(re.escape, names))})(?!\w)")
    return tuple(rows.sub(lambda row: names[row[0]], change) for change in changes)


def _picked(preview: Preview) -> dict[str, None]:
    return dict.fromkeys(fact.label for fact in preview.facts if fact.kind == PICKED)


def _shown(preview: Preview, left_out: tuple[str, ...], names: Mapping[str, str]) -> Preview:
    """Keep only the facts in plain words, and of those none about the rows in `left_out`."""
    facts = (fact for fact in preview.facts if not (fact.kind or fact.label.endswith(left_out)))
    return replace(preview, facts=tuple(_with_name(fact, names) for fact in facts))


def _with_name(fact: Fact, names: Mapping[str, str]) -> Fact:
    """The key stays beside the name, so that namesakes still differ."""
    name = names.get(f"{fact.label}/{fact.value}")
    return replace(fact, value=f"{name} ({fact.value})") if name else fact


def version_of(declared: OperationSettings) -> int:
    """Any edit of a declaration makes its open cards stale."""
    return zlib.crc32(declared.model_dump_json(exclude_defaults=True).encode()) >> 1


def offered(name: str, declared: OperationSettings, *, key: str) -> Iterator[Operation]:
    if name.startswith(UNDO):
        raise OkayedError(f"{key}: names that start with {UNDO} are kept for reversals.")
    writes = Effect.DRAFT if declared.draft else Effect.POSTED
    forward = DeclaredOperation(
        name=name,
        version=version_of(declared),
        title=declared.title,
        description=declared.description or f"{declared.title[0].upper()}{declared.title[1:]}.",
        arguments=_model(name, declared.arguments, f"{key}.arguments"),
        effect=writes if declared.steps else Effect.MARK_ONLY,
        reversal=UNDO + name if declared.steps else None,
        approve_label="Approve" if declared.steps else "Approve wording",
    )
    yield forward
    if forward.reversal:
        yield replace(
            forward,
            name=forward.reversal,
            title=f"undo changes that {declared.title}",
            description="",
            arguments=DocumentNumber,
            effect=Effect.POSTED,
            reversal=None,
            approve_label="Approve undo",
            reverses=True,
        )


def _model(name: str, arguments: Mapping[str, Argument], key: str) -> type[BaseModel]:
    # Aliases, so that an argument may be called `copy` or `json`, as a model's methods are.
    fields: dict[str, Any] = {
        f"argument_{own}": _field(own, argument, f"{key}.{own}")
        for own, argument in arguments.items()
    }
    return create_model(name, __base__=Arguments, **fields)


def _field(name: str, argument: Argument, key: str) -> tuple[Any, Any]:
    annotation, default = _annotation(name, argument, key), ...
    if argument.default is not None:
        try:
            default = TypeAdapter(annotation).validate_json(to_json(argument.default), strict=True)
        except ValidationError as error:
            raise OkayedError(f"{key}.default: {describe(error)}.") from None
    elif argument.optional:
        annotation, default = annotation | None, None  # type: ignore[assignment]
    named_by = f" or {argument.by}" if argument.by else ""
    described = f"A row of {argument.row}, by its key{named_by}." if argument.row else None
    return annotation, Field(
        default,
        alias=name,
        title=argument.titled(name),
        description=argument.description or described,
    )


def _annotation(name: str, argument: Argument, key: str) -> Any:
    if argument.lines:
        line = _model(name, argument.lines, f"{key}.lines")
        bounds = Field(min_length=1, max_length=limits.LINES_PER_PROPOSAL)
        return Annotated[list[line], bounds]  # type: ignore[valid-type]
    if argument.choices:
        return Literal[tuple(argument.choices)]
    if argument.type == "text":
        shortest = 0 if argument.default == "" else 1
        text = Field(min_length=shortest, max_length=argument.max_length, pattern=_NO_NUL)
        return Annotated[str, text]
    if argument.type == "integer":
        least = -LARGEST_INTEGER if argument.min is None else int(argument.min)
        most = LARGEST_INTEGER if argument.max is None else int(argument.max)
        return Annotated[int, Field(ge=least, le=most)]
    if argument.type == "decimal":
        number = Field(ge=argument.min, le=argument.max, max_digits=18, decimal_places=6)
        return Annotated[Decimal, number]
    return _PLAIN[argument.type]
