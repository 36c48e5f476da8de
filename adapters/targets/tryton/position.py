"""Gathering the companion's pages into what reordering and invoice capture read."""

import asyncio
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import starmap
from typing import Any

from okayed.adapters.targets.tryton.server import Answer, TrytonSession
from okayed.bot.buying.model.records import (
    BookedInvoice,
    CatalogueNames,
    Item,
    Offer,
    OpenOrder,
    OrderBook,
    OrderLine,
    Stock,
    StockSnapshot,
    SupplierDocuments,
)
from okayed.bot.buying.model.snapshot_builder import StockSnapshotBuilder
from okayed.bot.domain import limits
from okayed.bot.domain.money import Money


async def find_items(session: TrytonSession, text: str) -> list[Item]:
    if not text.strip() or len(text) > limits.NAME_CHARACTERS:
        return []
    answer = await session.read("items", text=text.strip())
    return [Item(*row) for row in answer["rows"]]


async def position(
    session: TrytonSession, as_of: date, days: int, skus: Collection[str] | None = None
) -> StockSnapshot:
    named = None if skus is None else list(skus)
    orders = await _open_orders(session, None)
    pages = [page async for page in session.pages("shelf", as_of=as_of, days=days, skus=named)]
    items = [Item(*row) for page in pages for row in page["items"]]
    first_sale, last_sale = map(_day, pages[0]["span"])
    holdings = StockSnapshotBuilder(
        currency=pages[0]["currency"],
        items=items,
        orders=_narrowed(orders, {item.sku for item in items}),
        stock=(
            Stock(sku, warehouse, float(on_hand), float(reserved))
            for page in pages
            for sku, warehouse, on_hand, reserved in page["stock"]
        ),
        offers=(offer for page in pages for offer in _offers(page)),
        sold=(sale for page in pages for sale in _sales(page)),
        first_sale=first_sale,
        last_sale=last_sale,
    )
    plain, costs = session.reads.sources("columns"), session.reads.sources("costs")
    priced = all(page["priced"] for page in pages)
    return await asyncio.to_thread(
        holdings.position, as_of, plain=plain, costs=costs if priced else None
    )


async def order_book(session: TrytonSession, number: str | None = None) -> OrderBook:
    profile, orders = await session.read("profile"), await _open_orders(session, None)
    return OrderBook(
        profile["currency"],
        [o for o in orders if number is None or o.number.casefold() == number.casefold()],
        session.reads.sources("columns"),
        session.reads.sources("costs") or None,
    )


async def directory(session: TrytonSession) -> CatalogueNames:
    async def rows(table: str, *columns: str) -> list[Any]:
        pages = session.pages("rows", table=table, columns=columns, filters=[])
        return [row async for page in pages for row in page["rows"]]

    currency = (await session.read("profile"))["currency"]
    items = list(starmap(Item, await rows("items", "sku", "name")))
    suppliers = sorted({name for (name,) in await rows("suppliers", "name") if name})
    return CatalogueNames(currency, items, suppliers, session.reads.sources())


async def dealings(session: TrytonSession, supplier: str) -> SupplierDocuments:
    orders = await _open_orders(session, supplier)
    pages = session.pages("invoices", supplier=supplier)
    invoices = [booked_invoice(row) async for page in pages for row in page["rows"]]
    return SupplierDocuments(orders, invoices, session.reads.sources())


def booked_invoice(row: list[str]) -> BookedInvoice:
    ours, theirs, day, total, currency = row
    return BookedInvoice(ours, theirs, date.fromisoformat(day), Money(Decimal(total), currency))


def _day(text: str | None) -> date | None:
    return None if text is None else date.fromisoformat(text)


def _decimal(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)


def _offers(page: Answer) -> Iterator[Offer]:
    """Terms that cover a whole template may name variants that belong to other pages."""
    paid = {(sku, supplier): (n, float(a), float(b)) for sku, supplier, n, a, b in page["paid"]}
    skus = {sku for sku, _ in page["items"]}
    for sku, supplier, pack_size, min_order, lead_time, *cost in page["offers"]:
        if sku in skus:
            unit_cost, history = _decimal(next(iter(cost), None)), paid.get((sku, supplier), ())
            yield Offer(sku, supplier, unit_cost, pack_size, min_order, lead_time, *history)


def _sales(page: Answer) -> Iterator[tuple[str, int, float]]:
    sales = page["sales"]
    skus = (page["items"][place][0] for place in sales["item"])
    return zip(skus, sales["days_ago"], sales["quantity"], strict=True)


async def _open_orders(session: TrytonSession, supplier: str | None) -> list[OpenOrder]:
    pages = session.pages("open_orders", supplier=supplier)
    return [order_from(order) async for page in pages for order in page["orders"]]


def order_from(order: Answer) -> OpenOrder:
    return OpenOrder(
        order["number"],
        order["supplier"],
        order["draft"],
        date.fromisoformat(order["ordered_on"]),
        _day(order["due_on"]),
        tuple(map(_order_line, order["lines"])),
        order["closed"],
    )


def _order_line(line: Answer) -> OrderLine:
    quantity, received, invoiced = (float(line[n]) for n in ("quantity", "received", "invoiced"))
    cost, credited = _decimal(line["unit_cost"]), float(line.get("credited", 0))
    return OrderLine(
        line["sku"],
        line["name"],
        quantity,
        received,
        cost,
        invoiced + credited,
        due_on=_day(line.get("due_on")),
    ).less_credits(credited)


def _narrowed(orders: list[OpenOrder], skus: set[str]) -> list[OpenOrder]:
    kept = (replace(o, lines=tuple(line for line in o.lines if line.sku in skus)) for o in orders)
    return [order for order in kept if order.lines]
