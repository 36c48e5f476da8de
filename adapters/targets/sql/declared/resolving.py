"""Turning an operation's arguments into the values and rows that its names stand for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from okayed.adapters.targets.sql.declared.cells import Value, value_of
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.naming import named
from okayed.adapters.targets.sql.declared.recipes import CheckedOperation, type_of
from okayed.adapters.targets.sql.declared.reflection import Relation
from okayed.adapters.targets.sql.declared.rows import Found
from okayed.adapters.targets.sql.declared.settings import Argument
from okayed.bot.domain.declined import Declined


@dataclass
class Given:
    """The arguments, or one of their lines."""

    json: dict[str, Any] = field(default_factory=dict)
    """As accepted: a row is named by its key."""
    scope: dict[str, Value] = field(default_factory=dict)
    rows: dict[str, Found] = field(default_factory=dict)
    lines: dict[str, list["Given"]] = field(default_factory=dict)

    def each(self, name: str | None) -> list["Given"]:
        """One for each line of that list, with the other arguments too; or else just this."""
        if name is None:
            return [self]
        return [Given(x.json, self.scope | x.scope, self.rows | x.rows) for x in self.lines[name]]

    def every_row(self) -> Iterator[Found]:
        yield from self.rows.values()
        for lines in self.lines.values():
            for line in lines:
                yield from line.rows.values()


def resolve(desk: Desk, recipe: CheckedOperation, arguments: BaseModel, *, lock: bool) -> Given:
    """`lock` holds the rows that will be updated, from now until the commit."""
    desk.must_read(recipe.used)
    locked = {step.update for step in recipe.declared.steps if lock}

    def resolved(declared: Mapping[str, Argument], lines: Sequence[dict[str, Any]]) -> list[Given]:
        every = [Given() for _ in lines]
        for name, argument in declared.items():
            pairs = [(given, line[name]) for given, line in zip(every, lines, strict=True)]
            if argument.lines:
                for given, value in pairs:
                    given.lines[name] = resolved(argument.lines, value)
                    given.json[name] = [line.json for line in given.lines[name]]
            elif argument.row:
                relation = desk.layout.relations[argument.row]
                texts = (typed for _, typed in pairs if typed is not None)
                found = named(desk, relation, texts, argument.by, lock=name in locked)
                for given, typed in pairs:
                    _add_row(given, name, relation, recipe.used[argument.row], found.get(typed))
            else:
                for given, value in pairs:
                    _add_value(desk, given, name, argument, value)
        return every

    return resolved(recipe.declared.arguments, [arguments.model_dump(by_alias=True)])[0]


def _add_value(desk: Desk, given: Given, name: str, argument: Argument, value: object) -> None:
    given.json[name] = to_jsonable_python(value)
    try:
        given.scope[name] = value_of(value, type_of(argument, desk.dialect), desk.zone)
    except OverflowError:
        raise Declined(f"That {name} is out of range.", sources=()) from None


def _add_row(
    given: Given, name: str, relation: Relation, used: Sequence[str], found: Found | None
) -> None:
    for own in used:
        stored = found.cells[own] if found else None
        given.scope[f"{name}.{own}"] = Value(stored, relation.columns[own].type)
    key = given.scope[f"{name}.{relation.key[0]}"]
    given.scope[name] = Value(key.stored, key.type, found.name if found else "")
    given.json[name] = found.key_text if found else None
    if found:
        given.rows[name] = found
