"""Recording the rows behind a read, and deciding later whether someone else may see it.

Comparing what two people can read now would not do: the rows may since have changed hands or
gone. So a read of guarded rows keeps a digest of each, and a viewer must still find them all.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import sqlalchemy as sa

from okayed.adapters.targets.sql.catalogue import touched
from okayed.adapters.targets.sql.declared.cells import Value
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.rows import Found, digest, with_keys
from okayed.adapters.targets.sql.reading import Compiled, compile_plan
from okayed.bot.domain import limits
from okayed.bot.domain.plans import Filter, Plan, Source
from okayed.bot.domain.refusals import Refusal

MOST_ROWS = limits.LINES_PER_PROPOSAL
"""Past this no digests are kept, so only those who may read every row can see the result."""
Setting = Mapping[str, Value | None]
"""The new value of each column, or None where that is known only at approval."""


def read_sources(desk: Desk, plan: Plan, *, changing: Collection[str] = ()) -> Iterator[Source]:
    """`changing` names columns to leave out of the digests."""
    compiled = compile_plan(plan, desk.catalogue, desk.dialect)
    proof = {}
    if isinstance(compiled, Compiled) and _tables(compiled) & set(desk.rights.guarded):
        named = dict.fromkeys([*_identity(desk, compiled), *touched(plan)])
        columns = [name for name in named if name not in changing]
        found = _digests(desk, compiled, columns, among=None)
        proof = {"columns": columns, "rows": found} if len(found) <= MOST_ROWS else {}
    yield Source(desk.account, plan, arguments=proof)


def rows_behind(
    desk: Desk,
    rows: Iterable[Found],
    columns: Mapping[str, list[str]],
    after: Mapping[str, Setting],
) -> Iterator[Source]:
    """The sources for showing these rows, with the columns that are shown of each table."""
    tables: dict[str, dict[str, Found]] = {}
    for row in rows:
        tables.setdefault(row.relation.name, {})[row.key_text] = row
    for table, by_key in tables.items():
        found = list(by_key.values())
        for start in range(0, len(found), limits.FILTER_VALUES):
            some = found[start : start + limits.FILTER_VALUES]
            yield from _row_sources(desk, some, columns[table], after)


def _row_sources(
    desk: Desk, rows: Sequence[Found], columns: list[str], after: Mapping[str, Setting]
) -> Iterator[Source]:
    """For rows of one table. `after` holds what the proposal sets, by the row's address.

    Its own change must not hide a card, so such a cell may be as it was or as it will be.
    """
    table, keys = rows[0].relation.name, [row.key for row in rows]
    filters = [Filter(column=n, op="in", value=[key[n] for key in keys]) for n in keys[0]]
    plan = Plan.model_construct(table=table, columns=columns, filters=filters)
    changing = {name for row in rows for name in after.get(row.address, ())}
    states = [[row.key, _states(row, changing, after.get(row.address, {}))] for row in rows]
    for source in read_sources(desk, plan, changing=changing):
        kept = changing and source.arguments
        yield replace(source, arguments=source.arguments | {"states": states}) if kept else source


def _states(row: Found, changing: Collection[str], setting: Setting) -> dict[str, list[str]]:
    """A cell that is filled in at approval is not on the card, so it may be anything."""
    states = {name: [digest(row.cells[name])] for name in changing}
    for name, value in setting.items():
        if value is None:
            del states[name]
        else:
            states[name].append(digest(value.stored))
    return states


def whole_tables(desk: Desk, reads: Mapping[str, Sequence[str]]) -> Iterator[Source]:
    for table, columns in reads.items():
        yield from read_sources(desk, Plan.model_construct(table=table, columns=list(columns)))


def written_sources(desk: Desk, writes: Mapping[str, Sequence[str]]) -> Iterator[Source]:
    """Rows that do not exist yet cannot be shown to pass anyone's row security."""
    for table, columns in writes.items():
        plan = Plan.model_construct(table=table, columns=list(columns))
        yield Source(desk.account, plan, arguments={"written": True})


def may_see(desk: Desk, source: Source) -> bool:
    own = source.account == desk.account
    if source.plan is None or source.account.target != desk.account.target:
        return own
    if own and source.arguments.get("written"):
        return True
    compiled = compile_plan(source.plan, desk.catalogue, desk.dialect)
    if isinstance(compiled, Refusal):
        return False
    if own or not _tables(compiled) & set(desk.rights.restricted):
        return True
    columns, rows = source.arguments.get("columns"), source.arguments.get("rows")
    if columns is None or rows is None or not set(columns) <= _names(compiled):
        return False
    if not Counter(rows) <= Counter(_digests(desk, compiled, columns, among=rows)):
        return False
    states = source.arguments.get("states", ())
    relation = desk.layout.relations[source.plan.table]
    found = with_keys(desk, relation, [key for key, _ in states], lock=False)
    return all(
        row and name in row.cells and digest(row.cells[name]) in either
        for row, (_, cells) in zip(found, states, strict=True)
        for name, either in cells.items()
    )


def _tables(compiled: Compiled) -> set[str]:
    scope = compiled.scope
    return {scope.view.name, *(join.view.name for join in scope.joins.values())}


def _names(compiled: Compiled) -> set[str]:
    scope = compiled.scope
    own = (f"{scope.view.name}.{name}" for name in scope.catalogue.readable(scope.view))
    return {*scope.readable(), *own}


def _identity(desk: Desk, compiled: Compiled) -> Iterator[str]:
    """What tells rows apart: each table's key, or failing that all that can be read of it."""
    scope = compiled.scope
    joined = ((f"{name}.", join.view) for name, join in scope.joins.items())
    for prefix, view in (("", scope.view), *joined):
        key, readable = desk.layout.relations[view.name].key, scope.catalogue.readable(view)
        yield from (prefix + name for name in (key if key and {*key} <= {*readable} else readable))


def _digests(
    desk: Desk, compiled: Compiled, columns: Sequence[str], *, among: Sequence[str] | None
) -> list[str]:
    cells = sa.func.row(*(compiled.scope.term(name).column for name in columns))
    hashed = sa.func.left(sa.func.md5(sa.cast(cells, sa.Text)), 16, type_=sa.Text)
    behind = compiled.statement.with_only_columns(hashed).group_by(None).order_by(None)
    if among is not None:
        behind = behind.where(hashed.in_(among))
    return list(desk.tx.connection.scalars(behind.limit(MOST_ROWS + 1)))
