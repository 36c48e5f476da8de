"""Keeping a SELECT's filters from losing rows where a column's cells are not plain text or dates.

A SELECT sees every cell as okayed would show it. The database compares what it stores.
"""

import re

import sqlalchemy as sa

from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.layout import sqlite_time
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.plans import Filter, Plan, Source

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SQLITE_TEXT = re.compile("char|clob|text")
_ISO_DATE = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*"


def with_sure_filters(desk: Desk, plan: Plan) -> Plan:
    """Return a plan without the text filters that could fail, and with exact filters on dates."""
    scope, kept = desk.catalogue.scope(plan), []
    relation = desk.layout.relations[plan.table]
    if desk.dialect == "sqlite":
        for name in sorted({*plan.input_columns, *(wanted.column for wanted in plan.filters)}):
            if scope.term(name).field.kind == "datetime":
                # SQLite would give NULL for it, and its row would drop out of every period.
                stored = relation.table.c[name]
                odd = sa.and_(stored != sa.literal(""), sqlite_time(stored).is_(None))
                _refuse_any(desk, plan.table, name, odd, "a time, written as 2026-11-30 09:00")
    for wanted in plan.filters:
        term = scope.term(wanted.column)
        base = relation.columns[wanted.column].base
        if wanted.op == "in" and term.field.kind == "text" and not _compares(desk, base, wanted):
            continue
        kept.append(wanted)
        if term.field.kind == "date" and desk.dialect == "sqlite":
            odd = sa.and_(term.column != "", ~term.column.bool_op("GLOB")(_ISO_DATE))
            _refuse_any(desk, plan.table, term.name, odd, "a date, written as 2026-11-30")
            # An empty text is no date, but it sorts before them all.
            if wanted.op == "<":
                kept.append(Filter(column=wanted.column, op=">=", value="0001-01-01"))
    return plan.model_copy(update={"filters": kept})


def _refuse_any(
    desk: Desk, table: str, column: str, odd: sa.ColumnElement[bool], expected: str
) -> None:
    if desk.tx.connection.scalar(sa.select(sa.exists().where(odd))):
        raise Declined(
            f"{table}.{column} holds a value that is not {expected}. "
            "Mend it there, or leave that column out.",
            sources=(Source(desk.account, Plan(table=table, columns=[column])),),
        )


def _compares(desk: Desk, base: str, wanted: Filter) -> bool:
    """Whether the database compares this column with these texts as text."""
    if desk.dialect == "sqlite":
        return bool(_SQLITE_TEXT.search(base))
    values = wanted.value if isinstance(wanted.value, list) else [wanted.value]
    return base != "uuid" or all(_UUID.fullmatch(str(value)) for value in values)
