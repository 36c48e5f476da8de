"""The buying port, filled by four queries that the settings map onto a database."""

from collections.abc import Collection
from datetime import date, timedelta
from decimal import Decimal
from itertools import groupby
from types import GenericAlias
from typing import Annotated, Any, cast

import sqlalchemy as sa
from pydantic import BeforeValidator, TypeAdapter, ValidationError

from okayed.adapters.targets.sql.declared import sources
from okayed.adapters.targets.sql.declared.binding import bind
from okayed.adapters.targets.sql.declared.cells import value_of
from okayed.adapters.targets.sql.declared.desk import Desk
from okayed.adapters.targets.sql.declared.fragments import names_in
from okayed.adapters.targets.sql.declared.layout import Layout
from okayed.adapters.targets.sql.declared.offers import OPEN_ORDERS
from okayed.adapters.targets.sql.declared.recipes import StartupQuery
from okayed.adapters.targets.sql.declared.resolving import Given
from okayed.adapters.targets.sql.declared.rows import digest
from okayed.adapters.targets.sql.declared.settings import BuyingQueries
from okayed.adapters.targets.sql.reading import contains
from okayed.bot.buying.model import records
from okayed.bot.buying.model.goods import Goods
from okayed.bot.buying.model.operations import ordering
from okayed.bot.buying.model.snapshot_builder import StockSnapshotBuilder
from okayed.bot.database.statements import as_list, folded, one_of
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.operations import Fact
from okayed.bot.domain.plans import Source

_Day = Annotated[date, BeforeValidator(lambda text: text and text[:10])]
_Text = Annotated[str, BeforeValidator(lambda text: text or "")]
_Count = Annotated[float, BeforeValidator(lambda text: text or 0)]
_COLUMNS: dict[str, dict[str, Any]] = {
    "items": {"sku": str, "name": _Text, "on_hand": _Count},
    "offers": {
        "sku": str,
        "supplier": str,
        "unit_cost": Decimal | None,
        "pack_size": int | None,
        "min_order": int | None,
        "lead_time_days": int | None,
    },
    "sales": {"sku": str, "date": _Day, "quantity": _Count},
    "on_order": {
        "number": str,
        "supplier": _Text,
        "ordered_on": _Day,
        "sku": str,
        "quantity": _Count,
    },
}
_SHAPES: dict[str, TypeAdapter[list[Any]]] = {
    name: TypeAdapter(cast(Any, GenericAlias(list, GenericAlias(tuple, tuple(columns.values())))))
    for name, columns in _COLUMNS.items()
}
_MOST_NAMES = 20


class Stockroom:
    def __init__(self, queries: BuyingQueries, layout: Layout, *, key: str) -> None:
        self._sql: dict[str, str] = queries.model_dump()
        for name, sql in self._sql.items():
            if names_in(sql):
                raise OkayedError(f"{key}.{name}: this query takes no :names.")
        self._reads = {n: layout.mentioned(sql, f"{key}.{n}") for n, sql in self._sql.items()}
        self.trials = [
            StartupQuery(
                f"{key}.{n}", f"SELECT {', '.join(_COLUMNS[n])} FROM ({sql}\n) AS mapped", {}
            )
            for n, sql in self._sql.items()
        ]

    def _mapped(self, desk: Desk, name: str) -> sa.Subquery:
        desk.must_read(self._reads[name])
        statement, _ = bind(self._sql[name], {})
        return statement.columns(*map(sa.column, _COLUMNS[name])).subquery()

    def _query(self, desk: Desk, name: str) -> sa.Subquery:
        """Every column as text, which both databases spell alike and without rounding."""
        texts = (_text(column).label(column.name) for column in self._mapped(desk, name).c)
        return sa.select(*texts).subquery(name)

    def _rows(self, desk: Desk, name: str, select: sa.Select[Any]) -> list[Any]:
        try:
            found = map(tuple, desk.tx.connection.execute(select))
            return _SHAPES[name].validate_python(list(found))
        except ValidationError as error:
            column = list(_COLUMNS[name])[int(error.errors()[0]["loc"][1])]
            raise Declined(f"The query buying.{name} gave an unusable {column}.") from None

    def _sources(self, desk: Desk, *names: str) -> tuple[Source, ...]:
        return tuple(s for name in names for s in sources.whole_tables(desk, self._reads[name]))

    def _priced(self, desk: Desk) -> bool:
        return all(desk.may_read(*read) for read in self._reads["offers"].items())

    def find_items(self, desk: Desk, text: str) -> list[records.Item]:
        items = self._query(desk, "items")
        wanted = folded(sa.literal(text))
        whole = (folded(items.c.sku) == wanted) | (folded(items.c.name) == wanted)
        words = sa.and_(sa.true(), *(contains(items.c.name, word) for word in text.split()))
        for test in (whole, words) if text.strip() and "\0" not in text else ():
            select = sa.select(items).where(test).order_by(items.c.name).limit(_MOST_NAMES)
            if found := self._rows(desk, "items", select):
                return [records.Item(*item) for item in dict.fromkeys(row[:2] for row in found)]
        return []

    def _about(self, desk: Desk, name: str, skus: Collection[str] | None) -> sa.Select[Any]:
        query = self._query(desk, name)
        return _among(sa.select(query).order_by(*query.c), query.c.sku, skus)

    def _offers(self, desk: Desk, skus: Collection[str] | None) -> list[records.Offer]:
        """Return one offer for each item and supplier. Of several, the last in order applies."""
        found = self._rows(desk, "offers", self._about(desk, "offers", skus))
        offers = {
            (sku, supplier): records.Offer(sku, supplier, cost, pack or None, least or 1, lead_time)
            for sku, supplier, cost, pack, least, lead_time in found
        }
        return list(offers.values())

    def position(
        self, desk: Desk, as_of: date, days: int, skus: Collection[str] | None = None
    ) -> records.StockSnapshot:
        stock = self._rows(desk, "items", self._about(desk, "items", skus))
        names, priced = {sku: name for sku, name, _ in stock}, self._priced(desk)
        on_order = self._rows(desk, "on_order", self._about(desk, "on_order", skus))
        first, last = self._span(desk, as_of)
        offers = self._offers(desk, skus) if priced else []
        sold = self._sales(desk, as_of, days, skus)
        builder = StockSnapshotBuilder(
            currency=str(desk.currency),
            items=[records.Item(sku, name) for sku, name in names.items()],
            orders=_open_orders(on_order, names),
            stock=[records.Stock(sku, "", on_hand, 0) for sku, _, on_hand in stock],
            offers=offers,
            sold=((sku, (as_of - day).days, quantity) for sku, day, quantity in sold),
            first_sale=first,
            last_sale=last,
        )
        read = self._sources(desk, "items", "sales", "on_order", *(["offers"] if priced else []))
        return builder.position(as_of, plain=read, costs=() if priced else None)

    def _sales(self, desk: Desk, as_of: date, days: int, skus: Collection[str] | None) -> list[Any]:
        sales = self._mapped(desk, "sales").c
        sku, day = _text(sales.sku), _day(sales.date)
        since = as_of - timedelta(min(days, as_of.toordinal()) - 1)
        select = sa.select(sku, day, sa.func.sum(sa.cast(_text(sales.quantity), sa.Double)))
        select = select.where(sales.date >= _midnight(since), _until(sales.date, as_of))
        return self._rows(desk, "sales", _among(select.group_by(sku, day), sku, skus))

    def _span(self, desk: Desk, as_of: date) -> list[date | None]:
        sold = self._mapped(desk, "sales").c.date
        # SQLite uses an index only for a lone min or max.
        ends = (
            sa.select(_day(end(sold))).where(_until(sold, as_of)).scalar_subquery()
            for end in (sa.func.min, sa.func.max)
        )
        select = sa.select(*ends)
        try:
            return [
                end and date.fromisoformat(end) for end in desk.tx.connection.execute(select).one()
            ]
        except ValueError:
            raise Declined("The query buying.sales gave an unusable date.") from None

    def directory(self, desk: Desk) -> records.CatalogueNames:
        stock = self._rows(desk, "items", self._about(desk, "items", None))
        return records.CatalogueNames(
            str(desk.currency),
            [records.Item(*item) for item in dict.fromkeys(row[:2] for row in stock)],
            sorted({offer.supplier for offer in self._offers(desk, None)}),
            self._sources(desk, "items", "offers"),
        )

    def order_book(self, desk: Desk, number: str | None = None) -> records.OrderBook:
        orders = self._orders(desk, "number", number)
        costs = () if self._priced(desk) else None
        read = self._sources(desk, "items", "on_order")
        return records.OrderBook(str(desk.currency), orders, read, costs)

    def dealings(self, desk: Desk, supplier: str) -> records.SupplierDocuments:
        orders = self._orders(desk, "supplier", supplier)
        return records.SupplierDocuments(orders, [], self._sources(desk, "items", "on_order"))

    def _orders(self, desk: Desk, column: str, wanted: str | None) -> list[records.OpenOrder]:
        lines = self._rows(desk, "on_order", self._about(desk, "on_order", None))
        place = list(_COLUMNS["on_order"]).index(column)
        lines = [x for x in lines if wanted is None or x[place].casefold() == wanted.casefold()]
        stock = self._rows(desk, "items", self._about(desk, "items", {x[3] for x in lines}))
        return _open_orders(lines, {sku: name for sku, name, _ in stock})

    def open_order_facts(self, desk: Desk, order: Given) -> tuple[Fact, ...]:
        """Pin each item's open orders, so that one made meanwhile puts the card out of date."""
        reads = self._reads["on_order"]
        if not all(desk.may_read(*read) for read in reads.items()):
            return ()
        # Under row security two people see different orders, which is no change.
        viewer = digest(desk.account.login) if set(reads) & set(desk.rights.restricted) else ""
        orders: dict[str, list[str]] = {str(x.json["sku"]): [] for x in order.lines["items"]}
        lines = self._rows(desk, "on_order", self._about(desk, "on_order", list(orders)))
        for number, _, _, sku, _ in lines:
            orders.setdefault(sku, []).append(digest(number))
        return tuple(Fact(f"{sku}/{viewer}", " ".join(o), OPEN_ORDERS) for sku, o in orders.items())

    def fit_to_packs(self, desk: Desk, order: Given) -> tuple[list[str], tuple[Source, ...]]:
        """Round a purchase order's quantities up. Return notes that say so, and their sources."""
        supplier, lines = order.scope["supplier"].spelt(desk.zone), order.lines["items"]
        offers = self._offers(desk, [line.json["sku"] for line in lines])
        terms = {offer.sku: offer for offer in offers if offer.supplier == supplier}
        ordered = []
        for line in lines:
            asked, name = Decimal(line.json["quantity"]), line.scope["sku"].spelt(desk.zone)
            if (offer := terms.get(line.json["sku"])) is None:
                raise Declined(f"{supplier} has no price for {name}.")
            pack, least = offer.pack_size, offer.min_order
            fitted = ordering.quantity_to_order(
                name, asked, pack_size=pack, min_order=least, sources=None
            )
            goods = Goods(offer.sku, name, fitted, pack_size=pack)
            ordered.append(ordering.OrderedGoods(goods, asked, least))
            if fitted != asked:
                line.json["quantity"] = int(fitted)
                line.scope["quantity"] = value_of(
                    int(fitted), line.scope["quantity"].type, desk.zone
                )
        return list(ordering.rounding_notes(ordered)), self._sources(desk, "offers")


def _text(column: sa.ColumnElement[Any]) -> sa.ColumnElement[str]:
    return sa.cast(column, sa.Text)


def _among(
    select: sa.Select[*tuple[Any, ...]], sku: sa.ColumnElement[str], skus: Collection[str] | None
) -> sa.Select[Any]:
    return select if skus is None else select.where(one_of(sku, "skus")).params(skus=as_list(skus))


def _day(moment: sa.ColumnElement[Any]) -> sa.ColumnElement[str]:
    return sa.func.substr(_text(moment), sa.literal_column("1"), sa.literal_column("10"))


def _midnight(day: date) -> sa.ColumnElement[Any]:
    """Written in, so that it takes its column's type and an index on that column is used."""
    return sa.literal_column(f"'{day.isoformat()}'")


def _until(moment: sa.ColumnElement[Any], last: date) -> sa.ColumnElement[bool]:
    return moment < _midnight(last + timedelta(1)) if last < date.max else sa.true()


def _open_orders(rows: list[Any], names: dict[str, str]) -> list[records.OpenOrder]:
    return [
        records.OpenOrder(
            number,
            supplier,
            draft=False,
            ordered_on=day,
            due_on=None,
            lines=tuple(
                records.OrderLine(s, names.get(s, s), due, 0, None) for *_, s, due in lines
            ),
        )
        for (number, supplier, day), lines in groupby(rows, key=lambda row: row[:3])
    ]
