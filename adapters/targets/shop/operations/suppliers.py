"""Accepting a new supplier, and the undoing of that."""

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.desk import WORDS, Desk
from okayed.adapters.targets.shop.documents import ADDITIONS, CANCELLED, POSTED, Addition
from okayed.adapters.targets.shop.names import similar_suppliers
from okayed.adapters.targets.shop.operations.offering import Offering
from okayed.adapters.targets.shop.roles import BUYER
from okayed.adapters.targets.shop.sources import DOCUMENTS, NAMES, OFFERS
from okayed.adapters.targets.sql.receipts import Accepted
from okayed.bot.buying.model.documents import Heading
from okayed.bot.buying.model.operations import cancelling, suppliers
from okayed.bot.domain.proposals import Document
from okayed.bot.domain.wording import counted, listed

_supplier, _NAME = tables.suppliers.c, sa.bindparam("supplier", type_=sa.Text)
_KNOWN = sa.select(_supplier.name, _supplier.removed_on).where(_supplier.key == sa.bindparam("key"))
_ADD = tables.suppliers.insert().values(name=_NAME, key=sa.bindparam("key"))
_SET_REMOVED = (
    tables.suppliers.update().where(_supplier.name == _NAME).values(removed_on=sa.bindparam("day"))
)
_LIVE_DOCUMENTS = sa.union_all(
    *(
        sa.select(table.c.number).where(table.c.supplier == _NAME, table.c.status != CANCELLED)
        for table in (tables.invoices, tables.orders)
    )
)
_PRICES = sa.select(sa.func.count()).where(tables.prices.c.supplier == _NAME)


def accept_addition(desk: Desk, given: suppliers.NewSupplier) -> Accepted:
    tx, name = desk.tx, " ".join(given.name.split())
    known = tx.row(_KNOWN, key=tables.key_of(name))
    if known:
        # A removed supplier comes back under its old spelling, which cancelled documents hold.
        name, removed_on = known
        if not removed_on:
            desk.decline(f"The shop already has the supplier {name}.", NAMES)

    def write() -> Document:
        if known:
            tx.run(_SET_REMOVED, supplier=name, day=None)
        else:
            tx.run(_ADD, supplier=name, key=tables.key_of(name))
        serial, _ = ADDITIONS.create(desk, supplier=name)
        return ADDITIONS.mark(tx, Addition(*ADDITIONS.get(tx, serial)), POSTED)

    similar = similar_suppliers(tx, name)
    return Accepted(suppliers.addition_preview(name, similar, WORDS, desk.sources(NAMES)), write)


def accept_removal(desk: Desk, named: suppliers.AdditionNumber) -> Accepted:
    tx, addition = desk.tx, Addition(*ADDITIONS.find(desk.tx, named.addition))
    name, obstacles = addition.supplier, []
    if live := [number for (number,) in tx.rows(_LIVE_DOCUMENTS, supplier=name)]:
        obstacles.append(f"{listed(live, most=3)} must be undone first")
    if prices := tx.value(_PRICES, supplier=name):
        obstacles.append(f"the shop has {counted(prices, 'price')} from {name}")
    sources = (*desk.sources(NAMES), *desk.sources(DOCUMENTS), *desk.sources(OFFERS))
    heading = Heading(addition.number, name, sources)
    cancelling.check_no_obstacles(heading, obstacles)

    def write() -> Document:
        tx.run(_SET_REMOVED, supplier=name, day=desk.shop.today().isoformat())
        return ADDITIONS.mark(tx, addition, CANCELLED)

    return Accepted(suppliers.removal_preview(heading, WORDS), write)


OFFERINGS = (
    Offering(suppliers.ADD_SUPPLIER, accept_addition, BUYER),
    Offering(suppliers.REMOVE_SUPPLIER, accept_removal, BUYER, cancels=ADDITIONS.prefix),
)
