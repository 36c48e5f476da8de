"""Carrying out accepted actions, and leaving the traces by which they can be undone.

Each row has a statement of its own, so defaults, triggers and policies see the rows before it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import sqlalchemy as sa

from okayed.adapters.targets.sql.declared import rows
from okayed.adapters.targets.sql.declared.accepting import BoundStep, asked_for, typed
from okayed.adapters.targets.sql.declared.binding import LINES_AT_ONCE, bind
from okayed.adapters.targets.sql.declared.cells import Stored, Value
from okayed.adapters.targets.sql.declared.dependants import Dependants
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.fragments import Scope, filled, names_in, quoted, words_in
from okayed.adapters.targets.sql.declared.recipes import CheckedStep
from okayed.adapters.targets.sql.declared.reflection import Relation
from okayed.adapters.targets.sql.declared.rights import RowNotFound
from okayed.adapters.targets.sql.declared.traces import Identity, Kind, Trace, rows_of
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.wording import clipped


def carry_out(desk: Desk, actions: Sequence[BoundStep]) -> list[Trace]:
    known = desk.late()
    left: list[tuple[Trace, BoundStep]] = []
    for _, group in groupby(actions, key=lambda action: action.place):
        lines = list(group)
        scopes = [known | action.given.scope for action in lines]
        late = _late_values(desk, lines[0].move, scopes)
        for action, scope, values in zip(lines, scopes, late, strict=True):
            traces = _take(desk, action, action.values | values, scope, known)
            left += [(trace, action) for trace in traces]
    # Only now, since a later step or its triggers may have touched an earlier step's row.
    now = rows_of(desk, (trace for trace, _ in left), lock=False)
    sealed = [_sealed(desk, trace, action, now.get(trace.identity)) for trace, action in left]
    _note_dependants(desk, actions, sealed, now)
    return sealed


def _note_dependants(
    desk: Desk,
    actions: Sequence[BoundStep],
    traces: list[Trace],
    now: Mapping[Identity, rows.Found],
) -> None:
    """Record what `sql` steps attached to inserted rows, so that undo can tell it from others'."""
    words = {word for action in actions for word in words_in(action.move.step.sql or "")}
    dependants = Dependants(desk, traces, undoing=False)
    for reference in (r for r in desk.layout.references if r.child.lower() in words):
        for trace in traces:
            if trace.kind == "inserted" and trace.table == reference.parent:
                trace.values.update(dependants.digests(reference, now[trace.identity]))


def _late_values(
    desk: Desk, move: CheckedStep, scopes: Sequence[Scope]
) -> Iterator[dict[str, Value]]:
    # SQL with any word in it may read a table, as max(id) + 1 does, so it waits for its turn.
    at_once = 1 if any(map(words_in, move.late.values())) else LINES_AT_ONCE
    return desk.evaluate(typed(move, move.late), scopes, at_once=at_once)


def _take(
    desk: Desk, action: BoundStep, values: dict[str, Value], scope: Scope, known: dict[str, Value]
) -> list[Trace]:
    """Adds to `known` whatever later steps may use."""
    step, relation = action.move.step, action.move.relation
    if relation is None:
        run(desk, str(step.sql), scope)
        says = filled(str(step.says), scope, desk.zone)
        ran = Trace("ran", action.place, says, values=_for_undo(action, scope))
        return [ran, *(_trace("watched", action, row) for row in action.watched)]
    if row := action.updated:
        if not (values := asked_for(action.move, action.given, row, values)):
            return []
        update(desk, relation, row.key, values)
        before = {name: row.cells[name] for name in values}
        return [replace(_trace("updated", action, row), values=before)]
    row = _insert(desk, relation, values)
    if step.for_each is None:
        made = values | {name: row.value(name) for name in relation.key}
        known |= {f"{step.row_name}.{name}": value for name, value in made.items()}
    return [_inserted(desk, action, row, scope)]


def run(desk: Desk, statement: str, scope: Scope) -> None:
    connection = desk.tx.connection
    result = connection.execute(*bind(statement, scope))
    count = len(result.all()) if result.returns_rows else result.rowcount
    # SQLite's driver does not count for a statement that starts with WITH.
    if not (connection.scalar(sa.select(sa.func.changes())) if count < 0 else count):
        reason = "One of its statements found no row that you may change."
        raise RowNotFound(reason, perhaps_hidden=bool(desk.rights.guarded))


def update(desk: Desk, relation: Relation, key: rows.ByColumn, values: Mapping[str, Value]) -> None:
    settings = ", ".join(f"{quoted(name)} = :v{n}" for n, name in enumerate(values))
    sql = f"UPDATE {relation.sql} SET {settings} WHERE {rows.equal(relation, key)}"
    statement, bound = bind(sql, _numbered(values) | rows.scope_of(relation, key))
    if desk.tx.run(statement, **bound) != 1:
        raise rows.untouchable(desk, relation, "change")


def delete(desk: Desk, row: rows.Found, key: rows.ByColumn) -> rows.Found:
    """Returns the row as it was when it went."""
    relation = row.relation
    sql = f"DELETE FROM {relation.sql} WHERE {rows.equal(relation, key)}"
    sql += f" RETURNING {relation.stored(*row.cells)}"
    statement, bound = bind(sql, rows.scope_of(relation, key))
    if (gone := desk.tx.row(statement, **bound)) is None:
        raise rows.untouchable(desk, relation, "delete")
    return rows.Found.of(relation, row.cells, gone)


def keep_new_references_out(desk: Desk, relation: Relation) -> None:
    """Until the commit, for someone who may delete rows but not lock them. Reads go on."""
    if desk.dialect == "postgresql":
        desk.tx.run(bind(f"LOCK TABLE {relation.sql} IN EXCLUSIVE MODE", {})[0])


def _insert(desk: Desk, relation: Relation, values: Mapping[str, Value]) -> rows.Found:
    # An empty value leaves the column to its default.
    given = {name: value for name, value in values.items() if value.stored is not None}
    scope = _numbered(given)
    columns, names = ", ".join(map(quoted, given)), ", ".join(f":{name}" for name in scope)
    content = f"({columns}) VALUES ({names})" if given else "DEFAULT VALUES"
    sql = f"INSERT INTO {relation.sql} {content} RETURNING {relation.stored(*relation.key)}"
    statement, bound = bind(sql, scope)
    key = desk.tx.row(statement, **bound)
    if key is None or None in key:
        raise Declined(f"The new row of {relation.name} got no key, so it could never be undone.")
    return rows.Found.of(relation, relation.key, key)


def _numbered(values: Mapping[str, Value]) -> dict[str, Value]:
    return {f"v{n}": value for n, value in enumerate(values.values())}


def _trace(kind: Kind, action: BoundStep, row: rows.Found) -> Trace:
    return Trace(
        kind, action.place, row.name if row.named_by else row.address, row.relation.name, row.key
    )


def _inserted(desk: Desk, action: BoundStep, row: rows.Found, scope: Scope) -> Trace:
    first = next(filter(None, (value.spelt(desk.zone) for value in action.values.values())), "")
    trace = _trace("cancellable" if action.move.step.undo else "inserted", action, row)
    return replace(trace, words=clipped(first, 80), values=_for_undo(action, scope))


def _for_undo(action: BoundStep, scope: Scope) -> dict[str, Stored]:
    undo = action.move.step.undo or {}
    written = [undo] if isinstance(undo, str) else undo.values()
    return {name: scope[name].stored for sql in written for name in names_in(sql)}


def _sealed(desk: Desk, trace: Trace, action: BoundStep, row: rows.Found | None) -> Trace:
    if row:
        return replace(trace, digests=row.digests(action.move.step.ignore))
    if trace.table and trace.kind != "watched":
        reason = f"You could not read {trace.address} afterwards, so could not undo this."
        raise RowNotFound(reason, perhaps_hidden=trace.table in desk.rights.restricted)
    return trace
