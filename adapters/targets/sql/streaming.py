"""Handing out every row of a plan, a page at a time, for a SELECT that is run elsewhere."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import sqlalchemy as sa
from sqlalchemy.util import await_

from okayed.adapters.targets.sql.catalogue import Catalogue, SqlField
from okayed.adapters.targets.sql.reading import Compiled, compile_plan
from okayed.adapters.targets.sql.titles import title_of
from okayed.adapters.targets.sql.values import cell
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.people import Account
from okayed.bot.domain.plans import Cell, Evidence, Plan, Source
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.read import PAGE_ROWS, TakePage

_REMEMBERED = 8_192


def stream(
    tx: Tx, plan: Plan, take: TakePage, *, catalogue: Catalogue, account: Account, adds: bool
) -> Evidence | Refusal:
    """Do what `TableReader.stream` says, inside a scan.

    `adds` says that the database groups and adds exactly. If it does not, each row goes alone.
    """
    compiled = compile_plan(plan, catalogue, tx.connection.dialect.name)
    if isinstance(compiled, Refusal):
        return compiled
    converters = [_converter(output.field) for output in compiled.outputs.values()]
    statement = _statement(compiled, adds=adds).execution_options(stream_results=True)
    found = tx.connection.execute(statement)
    try:
        for rows in found.partitions(PAGE_ROWS):
            columns = zip(converters, zip(*rows, strict=True), strict=True)
            # A scan is a greenlet on the event loop, so it can wait here for the taker.
            await_(take([list(map(convert, stored)) for convert, stored in columns]))
    finally:
        # Being cancelled in the middle of a fetch closes the connection, and its cursor with it.
        if not tx.connection.invalidated:
            found.close()
    return Evidence(title_of_input(compiled), (Source(account, compiled.explicit),))


def title_of_input(compiled: Compiled) -> str:
    """Say which columns and rows were read. How they were grouped on the way is of no interest."""
    plan = compiled.explicit
    columns = plan.input_columns
    tested = (compiled.scope.term(wanted.column) for wanted in plan.filters)
    dates = {term.name for term in tested if term.field.kind in ("date", "datetime")}
    return title_of(Plan(table=plan.table, columns=columns, filters=plan.filters), dates=dates)


def _statement(compiled: Compiled, *, adds: bool) -> sa.Select[Any] | sa.CompoundSelect[Any]:
    plan, term = compiled.explicit, compiled.scope.term
    statement = compiled.statement.order_by(None).limit(None)
    if not plan.aggregates:
        return statement
    if adds:
        empty = [term(a.column).column.is_(None) for a in plan.aggregates if a.column]
        if not empty:
            return statement
        # Grouping every row by its empty cells too would cost a wider sort, or an index's order.
        with_gaps = statement.where(sa.or_(*empty)).group_by(*empty)
        return sa.union_all(statement.where(~sa.or_(*empty)), with_gaps)
    alone = [*(term(name).column for name in plan.input_columns), sa.literal_column("1")]
    rows = statement.with_only_columns(*(c.label(f"c{n}") for n, c in enumerate(alone)))
    return rows.group_by(None)


def _converter(field: SqlField) -> Callable[[Any], Cell]:
    convert = partial(cell, field)
    # Values repeat, so remembering them saves most of a long read's time. But two times can be
    # equal and yet differ, in the hour that is repeated when the clocks go back.
    return convert if field.kind == "datetime" else lru_cache(_REMEMBERED)(convert)
