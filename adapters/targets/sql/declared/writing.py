"""Carrying out accepted actions, and leaving the traces by which they can be undone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import sqlalchemy as sa
from pydantic import TypeAdapter

from okayed.adapters.targets.sql.declared import rows
from okayed.adapters.targets.sql.declared.accepting import Action, typed
from okayed.adapters.targets.sql.declared.cells import Stored, Value
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.fragments import Scope, clause, filled, names_in
from okayed.adapters.targets.sql.declared.reflection import Relation
from okayed.adapters.targets.sql.declared.rights import Declined, Unseen
from okayed.bot.database.transactions import Row
from okayed.bot.domain.wording import clipped

Kind = Literal["inserted", "cancellable", "updated", "watched", "ran"]


@dataclass(frozen=True)
class Trace:
    kind: Kind
    place: int
    words: str
    """The row's name, or what the statement did, as the card had it."""
    table: str = ""
    key: dict[str, Stored] = field(default_factory=dict)
    values: dict[str, Stored] = field(default_factory=dict)
    """What an update replaced, or the values of the names in a declared undo."""
    digests: dict[str, str] = field(default_factory=dict)
    """Of the row's cells, once the whole operation was done."""

    @property
    def address(self) -> str:
        return rows.address(self.table, self.key)


TRACES = TypeAdapter(list[Trace])


def carry_out(desk: Desk, actions: Sequence[Action]) -> list[Trace]:
    known = desk.late()
    traces: list[tuple[Trace, Action]] = []
    for action in actions:
        scope = known | action.given.scope
        step, relation = action.move.step, action.move.relation
        values = action.values | desk.evaluate(typed(action.move, action.move.late), scope)
        if relation is None:
            run(desk, str(step.sql), scope)
            says = filled(str(step.says), scope, desk.zone)
            left = [Trace("ran", action.place, says, values=_for_undo(action, scope))]
            left += [_trace("watched", action, row) for row in action.watched]
        elif row := action.updated:
            update(desk, relation, row.key, values)
            before = {name: row.cells[name] for name in values}
            left = [replace(_trace("updated", action, row), values=before)]
        else:
            row = _insert(desk, relation, values)
            left = [_inserted(desk, action, row, scope)]
            made = values | {name: row.value(name) for name in relation.key}
            known |= {} if step.for_each else {f"{relation.name}.{n}": v for n, v in made.items()}
        traces += [(trace, action) for trace in left]
    # Only now, since a later step or its triggers may have touched an earlier step's row.
    return [_sealed(desk, trace, action) for trace, action in traces]


def run(desk: Desk, statement: str, scope: Scope) -> None:
    connection = desk.tx.connection
    result = connection.execute(clause(statement, scope))
    count = len(result.all()) if result.returns_rows else result.rowcount
    # SQLite's driver does not count for a statement that starts with WITH.
    if not (connection.scalar(sa.select(sa.func.changes())) if count < 0 else count):
        reason = "One of its statements found no row that you may change."
        raise Unseen(reason, perhaps_hidden=bool(desk.rights.guarded))


def update(
    desk: Desk, relation: Relation, key: Mapping[str, Stored], values: Mapping[str, Value]
) -> None:
    bound = {name: value.bound() for name, value in values.items()}
    statement = sa.update(relation.table).where(rows.matching(relation, key)).values(bound)
    if desk.tx.connection.execute(statement).rowcount != 1:
        raise rows.untouchable(desk, relation, "change")


def _insert(desk: Desk, relation: Relation, values: Mapping[str, Value]) -> rows.Found:
    # An empty value leaves the column to its default.
    bound = {name: value.bound() for name, value in values.items() if value.stored is not None}
    statement = sa.insert(relation.table).values(bound)
    returning = statement.returning(*map(relation.stored, relation.key))
    key: Row | None = desk.tx.connection.execute(returning).first()
    if key is None or None in key:
        raise Declined(f"The new row of {relation.name} got no key, so it could never be undone.")
    return rows.Found(relation, dict(zip(relation.key, key, strict=True)))


def _trace(kind: Kind, action: Action, row: rows.Found) -> Trace:
    return Trace(
        kind, action.place, row.name if row.named_by else row.address, row.relation.name, row.key
    )


def _inserted(desk: Desk, action: Action, row: rows.Found, scope: Scope) -> Trace:
    first = next(filter(None, (value.spelt(desk.zone) for value in action.values.values())), "")
    trace = _trace("cancellable" if action.move.step.undo else "inserted", action, row)
    return replace(trace, words=clipped(first, 80), values=_for_undo(action, scope))


def _for_undo(action: Action, scope: Scope) -> dict[str, Stored]:
    undo = action.move.step.undo or {}
    written = [undo] if isinstance(undo, str) else undo.values()
    return {name: scope[name].stored for sql in written for name in names_in(sql)}


def _sealed(desk: Desk, trace: Trace, action: Action) -> Trace:
    if not trace.table:
        return trace
    row = rows.with_key(desk, desk.layout.relations[trace.table], trace.key, lock=False)
    if row:
        return replace(trace, digests=row.digests(action.move.step.ignore))
    if trace.kind != "watched":
        reason = f"You could not read {trace.address} afterwards, so could not undo this."
        raise Unseen(reason, perhaps_hidden=trace.table in desk.rights.restricted)
    return trace
