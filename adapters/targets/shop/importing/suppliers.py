"""Importing suppliers' terms, which updates the suppliers that a file names and leaves the rest."""

import re

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.importing import names
from okayed.adapters.targets.shop.importing.claims import Claims, lines_in
from okayed.adapters.targets.shop.importing.report import Reason
from okayed.adapters.targets.shop.importing.table import FileTable
from okayed.bot.database.transactions import Tx
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.schedules import weekdays_in
from okayed.bot.domain.wording import clipped

_TERMS = ("email", "order_days", "min_order_value", "carriage_paid", "payment_days")
_WEEK = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_ADDRESS = re.compile(r"[^\s@,;<>]+@[^\s@,;<>]+\.[^\s@,;<>]+")


def load_suppliers(tx: Tx, table: FileTable) -> None:
    known = names.stored(tx, tables.suppliers.c.name)
    spellings, claims = names.Spellings(known), Claims(table, "terms")
    for index, written, email, days, *figures in lines_in(table):
        if not written:
            table.report.skipped[Reason.NO_NAME] += 1
            continue
        try:
            terms = (email and _address(email), days and _order_days(days), *figures)
        except ValueError as problem:
            raise OkayedError(f"{table.place(index)}: {problem}") from None
        if not claims.add(spellings[written], index, terms, about=written):
            table.report.skipped[Reason.REPEATED] += 1
    names.add_suppliers(tx, claims)
    if given := [term for term in _TERMS if table.has(term)]:
        update = tables.suppliers.update().where(tables.suppliers.c.name == sa.bindparam("who"))
        rows = [
            dict(zip(_TERMS, terms, strict=True), who=name) for name, (_, terms) in claims.items()
        ]
        tx.run_many(update.values({term: sa.bindparam(term) for term in given}), rows)
    table.report.imported = len(claims)
    table.report.replaced = len(claims.keys() & known)


def _address(text: str) -> str:
    if not _ADDRESS.fullmatch(text):
        raise ValueError(f"{clipped(text, 60)!r} is not one e-mail address. Mend it or empty it.")
    return text


def _order_days(text: str) -> str:
    """Return days such as "Thursday & Monday" as mon,thu."""
    spans = re.sub(r"\s*(?:[-–]|\bto\b)\s*", "-", text.casefold())
    try:
        days = weekdays_in(",".join(re.split(r"(?:[\s,;/&]|\band\b)+", spans)))
    except ValueError:
        raise ValueError(
            f"{clipped(text, 60)!r} is not days of the week. Write them like mon,thu or mon-fri."
        ) from None
    return ",".join(_WEEK[day] for day in sorted(days))
