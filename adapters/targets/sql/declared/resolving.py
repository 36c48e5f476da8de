"""Turning an operation's arguments into the values and rows that its names stand for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from okayed.adapters.targets.sql.declared.cells import Value, value_of
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.recipes import Recipe, type_of
from okayed.adapters.targets.sql.declared.rights import Declined
from okayed.adapters.targets.sql.declared.rows import Found, named
from okayed.adapters.targets.sql.declared.settings import Argument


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


def resolve(desk: Desk, recipe: Recipe, arguments: BaseModel, *, lock: bool) -> Given:
    """`lock` holds the rows that will be updated, from now until the commit."""
    desk.must_read(recipe.used)
    locked = {step.update for step in recipe.declared.steps if lock}

    def resolved(declared: Mapping[str, Argument], values: Mapping[str, Any]) -> Given:
        given = Given()
        for name, argument in declared.items():
            value = values[name]
            if argument.lines:
                given.lines[name] = [resolved(argument.lines, line) for line in value]
                given.json[name] = [line.json for line in given.lines[name]]
            elif argument.row:
                _add_row(desk, given, name, argument, value, lock=name in locked)
            else:
                given.json[name] = to_jsonable_python(value)
                try:
                    given.scope[name] = value_of(value, type_of(argument, desk.dialect), desk.zone)
                except OverflowError:
                    raise Declined(f"That {name} is out of range.", public=True) from None
        return given

    return resolved(recipe.declared.arguments, arguments.model_dump(by_alias=True))


def _add_row(
    desk: Desk, given: Given, name: str, argument: Argument, typed: str | None, *, lock: bool
) -> None:
    relation = desk.layout.relations[str(argument.row)]
    found = None if typed is None else named(desk, relation, typed, argument.by, lock=lock)
    for own, column in relation.columns.items():
        given.scope[f"{name}.{own}"] = Value(found.cells.get(own) if found else None, column.type)
    key = given.scope[f"{name}.{relation.key[0]}"]
    given.scope[name] = Value(key.stored, key.type, found.name if found else "")
    given.json[name] = found.key_text if found else None
    if found:
        given.rows[name] = found
