"""Answering a plan from ERPNext's records.

No name, sort or sum of the plan's own is ever passed to ERPNext.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Any

from okayed.adapters.targets.erp.plans import CheckedPlan, resolve
from okayed.adapters.targets.erpnext.desk import pages_of, visible_columns
from okayed.adapters.targets.erpnext.session import ErpnextSession, together
from okayed.adapters.targets.erpnext.views import ITEMS, VIEWS, DocTypeView
from okayed.bot.domain.plans import Evidence, Filter, Plan, Table
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import listed
from okayed.bot.ports.read import Schema, TakePage

_EVERYONE = {"All", "Guest", "Desk User"}
_IN_COMPANY_CURRENCY = [
    f"{view.name}.{name}"
    for view in VIEWS.values()
    for name, field in view.fields.items()
    if field.stored.lstrip(".").startswith("base_")
]


async def _tables(session: ErpnextSession, views: Sequence[DocTypeView]) -> tuple[Table, ...]:
    visible = await together(visible_columns(session, view) for view in views)
    return tuple(view.table(own) for view, own in zip(views, visible, strict=True) if own)


async def schema(session: ErpnextSession) -> Schema:
    """Return the tables and columns that the account may read, with its roles."""
    tables = await _tables(session, list(VIEWS.values()))
    rights = listed(sorted(await session.roles() - _EVERYONE))
    currencies = dict.fromkeys(_IN_COMPANY_CURRENCY, session.site.options.currency)
    return Schema(tables, rights=rights, currencies=currencies)


async def read(
    session: ErpnextSession, plan: Plan, take: TakePage | None = None
) -> Evidence | Refusal:
    """Run a plan as the session's account, or say why it cannot be run. `take` streams it."""
    named = [view for name, view in VIEWS.items() if name in (plan.table, *plan.joins)]
    reading = resolve(plan, await _tables(session, named))
    if isinstance(reading, Refusal):
        # Resolve it against all tables, so that the refusal can name every table that would do.
        reading = resolve(plan, await _tables(session, list(VIEWS.values())))
    if isinstance(reading, Refusal):
        return reading
    return await reading.evidence(_fetch(session, reading), session.account, take)


async def _fetch(
    session: ErpnextSession, reading: CheckedPlan
) -> AsyncIterator[list[dict[str, Any]]]:
    """Yield the plan's rows a page at a time, with any joined item columns filled in."""
    plan = reading.plan
    view = VIEWS[plan.table]
    joined = [name.partition(".")[2] for name in reading.columns if "." in name]
    own = {name for name in reading.columns if "." not in name} | ({"sku"} if joined else set())
    items: dict[str, dict[str, Any]] = {}
    if joined:
        async for page in _pages(session, ITEMS, {"sku", *joined}, ()):
            items |= {row["sku"]: row for row in page}
    async for page in _pages(session, view, own or [next(iter(view.fields))], plan.filters):
        for row in page if joined else ():
            item = items.get(row["sku"], {})
            row.update({f"items.{name}": item.get(name) for name in joined})
        yield page


async def _pages(
    session: ErpnextSession, view: DocTypeView, columns: Iterable[str], wanted: Sequence[Filter]
) -> AsyncIterator[list[dict[str, Any]]]:
    names = sorted(columns)
    async for page in pages_of(session, view, view.selected(names), wanted):
        yield await asyncio.to_thread(view.rows, page, names)
