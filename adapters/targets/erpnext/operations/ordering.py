"""Accepting a new purchase order, and a message to a supplier."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial

from okayed.adapters.targets.erpnext.desk import Desk
from okayed.adapters.targets.erpnext.names import find_supplier, require_skus
from okayed.adapters.targets.erpnext.operations.change import (
    WORDS,
    Change,
    Draft,
    Offering,
    goods_in_units,
)
from okayed.adapters.targets.erpnext.session import Record
from okayed.adapters.targets.erpnext.terms import Goods, fetch_goods
from okayed.adapters.targets.erpnext.views import ORDER
from okayed.bot.buying.model.goods import item_key, pieces_by_item
from okayed.bot.buying.model.operations import ordering
from okayed.bot.buying.model.operations.messaging import MESSAGE, message_preview
from okayed.bot.buying.model.records import (
    PurchaseOrder,
    SupplierMessage,
)
from okayed.bot.buying.model.units import unit_named
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Fact
from okayed.bot.domain.plans import as_number
from okayed.bot.domain.wording import listed

_TAXES = "Purchase Taxes and Charges Template"
_CONTROLLER = "erpnext.controllers.accounts_controller"


@dataclass(frozen=True, slots=True)
class _Wanted:
    goods: Goods
    asked: Decimal
    quantity: Decimal
    pack_size: int
    warehouse: str | None
    rate: Money | None
    """For one pack. None when the account may not see it."""

    @property
    def packs(self) -> Decimal:
        return self.quantity / self.pack_size

    @property
    def line(self) -> ordering.OrderedGoods:
        item, unit = self.goods.item, self.goods.unit
        packs, pieces = self.packs, Decimal(self.pack_size)
        goods = goods_in_units(
            item.sku, item.name, units=packs, unit=unit, pieces=pieces, rate=self.rate
        )
        return ordering.OrderedGoods(goods, self.asked, self.goods.min_order, item.lead_time_days)


async def accept_order(desk: Desk, order: PurchaseOrder) -> Change:
    seller, currency = await find_supplier(desk, order.supplier), desk.options.currency
    supplier: str = seller.name
    if seller.currency not in (None, currency):
        desk.decline(
            f"{supplier} bills in {seller.currency}, and okayed orders only in {currency}."
        )
    wanted = await _all_wanted(desk, order, supplier)
    amounts = (Money(w.rate.amount * w.packs, currency).rounded().amount for w in wanted if w.rate)
    total = Money(sum(amounts, Decimal(0)), currency)
    new = ordering.NewOrder(
        supplier,
        [one.line for one in wanted],
        order.needed_by,
        total if desk.priced else None,
        desk.sources,
        merged=len(wanted) < len(order.items),
    )
    places = sorted({one.warehouse for one in wanted if one.warehouse})
    preview = ordering.order_preview(
        new,
        WORDS,
        today=desk.session.site.today(),
        facts=(fact for one in wanted for fact in _facts(one)),
        notes=[f"For delivery to {listed(places)}."] if places else [],
    )
    values = partial(_values, desk, supplier, wanted, order.needed_by)
    return Change(preview, Draft(ORDER, values, total.amount))


async def _all_wanted(desk: Desk, order: PurchaseOrder, supplier: str) -> list[_Wanted]:
    skus = [line.sku for line in order.items]
    found = {item_key(goods.item.sku): goods for goods in await fetch_goods(desk, skus)}
    require_skus(desk, skus, [goods.item for goods in found.values()])
    asked = pieces_by_item(order.items)
    return [_wanted(desk, found[key], pieces, supplier) for key, pieces in asked.items()]


def _wanted(desk: Desk, goods: Goods, asked: Decimal, supplier: str) -> _Wanted:
    item, options = goods.item, desk.options
    named = f"{item.name} ({item.sku})"
    if not item.purchased:
        desk.decline(f"{named} is not marked as an item that is purchased.")
    if (pack := goods.pack_size) is None:
        desk.decline(
            f"How many of {named} are in a {goods.unit}? Enter that whole number under the "
            "item's Units of Measure in ERPNext, and ask again."
        )
    rate = goods.rate(supplier) if desk.priced else None
    if desk.priced and rate is None:
        cure = "Add an Item Price for it" if options.price_list else "Order it once in ERPNext"
        desk.decline(f"{supplier} has no price for {named}. {cure} first.")
    warehouse = goods.warehouse or options.warehouse
    if item.stocked and not warehouse:
        desk.decline(f"{named} has no default warehouse. Give it one in ERPNext.")
    quantity = ordering.quantity_to_order(
        item.name,
        asked,
        pack_size=pack,
        min_order=goods.min_order,
        sources=desk.sources,
        unit=unit_named(item.unit),
    )
    price = Money(rate, options.currency) if rate else None
    return _Wanted(goods, asked, quantity, pack, warehouse, price)


def _facts(wanted: _Wanted) -> list[Fact]:
    goods, sku = wanted.goods, wanted.goods.item.sku
    latest, made = "none", Decimal(0)
    if goods.orders:
        last = goods.orders[-1]
        latest, made = (
            last.order,
            Decimal(f"{datetime.fromisoformat(last.created):%Y%m%d%H%M%S.%f}"),
        )
    facts = [
        Fact(f"The latest order for {sku}", latest, ordering.LATEST_ORDER, made),
        Fact(f"The unit of {sku}", f"{goods.unit} of {wanted.pack_size:,}"),
        Fact(f"The warehouse for {sku}", wanted.warehouse or "none"),
    ]
    return facts + ([Fact(f"The price of {sku}", str(wanted.rate))] if wanted.rate else [])


async def _values(desk: Desk, supplier: str, wanted: list[_Wanted], needed: date | None) -> Record:
    """Every field is given, since ERPNext fills a gap with a guess and no complaint."""
    today = desk.session.site.today()
    lines = [
        {
            "item_code": one.goods.item.sku,
            "qty": as_number(one.packs),
            "uom": one.goods.unit,
            "conversion_factor": one.pack_size,
            "rate": one.rate and one.rate.amount,
            "warehouse": one.warehouse,
            "schedule_date": max(
                today, needed or today + timedelta(one.goods.item.lead_time_days or 0)
            ),
        }
        for one in wanted
    ]
    return {
        "supplier": supplier,
        "company": desk.options.company,
        "currency": desk.options.currency,
        "transaction_date": today,
        "items": lines,
        **await _taxes(desk, supplier, today),
    }


async def _taxes(desk: Desk, supplier: str, today: date) -> Record:
    """By the site's Tax Rules, or else its default. A template's name alone would add no tax."""
    ask, company = desk.session.ask, desk.options.company
    party = await ask(
        "erpnext.accounts.party.get_party_details",
        party=supplier,
        party_type="Supplier",
        company=company,
        posting_date=today,
        doctype=ORDER,
    )
    if template := party.get("taxes_and_charges"):
        method = f"{_CONTROLLER}.get_taxes_and_charges"
        rows = await ask(method, master_doctype=_TAXES, master_name=template)
        return {"taxes_and_charges": template, "taxes": rows}
    method = f"{_CONTROLLER}.get_default_taxes_and_charges"
    default: Record = await ask(method, master_doctype=_TAXES, company=company)
    return default if default.get("taxes") else {}


async def accept_message(desk: Desk, message: SupplierMessage) -> Change:
    supplier = (await find_supplier(desk, message.supplier)).name
    return Change(message_preview(supplier=supplier, text=message.text, sources=desk.sources))


_ORDERING = replace(
    ordering.ORDER,
    description="Order or buy goods from one supplier, as a draft. Prices are ERPNext's, and"
    " quantities are rounded up to whole purchase units.",
)
OFFERINGS = [
    Offering(_ORDERING, accept_order, ORDER),
    Offering(MESSAGE, accept_message, ORDER),
]
