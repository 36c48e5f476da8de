"""Reading for a preview or a position, while noting every read as a source."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace
from typing import Any, NoReturn, TypedDict

from okayed.adapters.targets.erpnext.calls import Complaint
from okayed.adapters.targets.erpnext.options import ErpnextOptions
from okayed.adapters.targets.erpnext.session import ErpnextSession, Record
from okayed.adapters.targets.erpnext.views import CANCELLED, DocTypeView
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.plans import Filter, Plan, Source
from okayed.bot.domain.refusals import Cause

Row = SimpleNamespace

LIVE = Filter(column="stage", op="<", value=CANCELLED)


class Unreadable(Declined):
    def __init__(self, what: str) -> None:
        super().__init__(f"Your ERPNext account may not read {what}.", Cause.FORBIDDEN)


def where(**wanted: Any) -> list[Filter]:
    """A list means any of them, and None means anything."""
    return [
        Filter(column=name, op="in" if isinstance(value, list) else "=", value=value)
        for name, value in wanted.items()
        if value is not None
    ]


async def visible_columns(session: ErpnextSession, view: DocTypeView) -> list[str]:
    """Asked with no filter, since filtering on a hidden field would reveal it."""
    try:
        found = await session.page(view.doctype, view.selected(view.fields), [], most=1)
    except Complaint as complaint:
        if complaint.status == 403:
            return []
        raise
    return view.shown_in(found[0], view.fields) if found else list(view.fields)


async def pages_of(
    session: ErpnextSession, view: DocTypeView, fields: Sequence[str], wanted: Sequence[Filter]
) -> AsyncIterator[list[Record]]:
    filters = view.filters(wanted, company=session.site.options.company)
    try:
        async for page in session.pages(view.doctype, fields, filters, order_by=view.order):
            yield page
    except Complaint as complaint:
        raise Unreadable(view.doctype) if complaint.status == 403 else complaint from None


class Stamps(TypedDict):
    """One read, and when each document that it found was last modified."""

    doctype: str
    filters: list[list[object]]
    modified: dict[str, str]


@dataclass
class Desk:
    session: ErpnextSession
    stamps: list[Stamps] | None = None
    """Kept only for a change that is about to be written."""
    priced: bool = True
    """Turns False at the first cost that the account may not read."""
    plain_sources: list[Source] = field(default_factory=list)
    cost_sources: list[Source] = field(default_factory=list)

    @property
    def options(self) -> ErpnextOptions:
        return self.session.site.options

    @property
    def sources(self) -> tuple[Source, ...]:
        return (*self.plain_sources, *(self.cost_sources if self.priced else ()))

    def apart(self) -> "Desk":
        """For reads whose sources are sorted out afterwards."""
        return Desk(self.session, self.stamps)

    def decline(self, reason: str) -> NoReturn:
        raise Declined(reason, sources=self.sources)

    def note(
        self, view: DocTypeView, columns: list[str], wanted: Sequence[Filter], *, cost: bool
    ) -> None:
        plan = Plan(table=view.name, columns=columns, filters=list(wanted))
        kept = self.cost_sources if cost else self.plain_sources
        if (source := Source(self.session.account, plan)) not in kept:
            kept.append(source)

    async def rows(
        self, view: DocTypeView, columns: str, wanted: Sequence[Filter] = (), *, costs: str = ""
    ) -> list[Row]:
        """Oldest first. Hidden `costs` are None; any other hidden column is Unreadable."""
        plain = list(dict.fromkeys([*columns.split(), *(one.column for one in wanted)]))
        every = plain + costs.split()
        rows: list[Row] = []
        if any(one.value == [] for one in wanted):
            return rows
        async for page in self._pages(view, every, wanted):
            # That nothing matched would itself say something about a hidden field.
            shown = (
                view.shown_in(page[0], every) if page else await visible_columns(self.session, view)
            )
            if hidden := [name for name in plain if name not in shown]:
                raise Unreadable(f"the field {view.fields[hidden[0]].stored} of {view.doctype}")
            self.priced &= set(every) <= set(shown)
            convert = partial(_rows, view, every, page)
            rows += await asyncio.to_thread(convert) if len(page) > 200 else convert()
        self.note(view, plain, wanted, cost=False)
        if costs:
            self.note(view, every, wanted, cost=True)
        return rows

    async def rows_if_allowed(
        self, view: DocTypeView, columns: str, wanted: Sequence[Filter], *, costs: str = ""
    ) -> list[Row]:
        try:
            return await self.rows(view, columns, wanted, costs=costs)
        except Unreadable:
            return []

    async def cost_rows(
        self, view: DocTypeView, columns: str, wanted: Sequence[Filter]
    ) -> list[Row]:
        """For a table that is all costs."""
        apart = self.apart()
        try:
            rows = await apart.rows(view, columns, wanted)
        except Unreadable:
            self.priced = False
            return []
        self.cost_sources += apart.plain_sources
        return rows

    async def _pages(
        self, view: DocTypeView, columns: list[str], wanted: Sequence[Filter]
    ) -> AsyncIterator[list[Record]]:
        stamped = () if self.stamps is None else ("name", "modified")
        fields = [*view.selected(columns), *(f"`tab{view.doctype}`.{name}" for name in stamped)]
        modified: dict[str, str] = {}
        async for page in pages_of(self.session, view, fields, wanted):
            if stamped:
                modified |= {one["name"]: str(one.get("modified")) for one in page}
            yield page
        if self.stamps is not None:
            filters = view.filters(wanted, company=self.options.company)
            self.stamps.append(Stamps(doctype=view.doctype, filters=filters, modified=modified))


def _rows(view: DocTypeView, columns: list[str], page: list[Record]) -> list[Row]:
    return [Row(**row) for row in view.rows(page, columns)]
