"""What operations need from the ledger: the stock that one changes, and what its undo restores."""

from decimal import Decimal

import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.ledger.levels import entries_of, levels_of
from okayed.adapters.targets.shop.ledger.replay import UNPLACED, Levels, fullest_first, total
from okayed.adapters.targets.shop.names import item_with_sku
from okayed.adapters.targets.shop.sources import DOCUMENTS
from okayed.bot.buying.model.operations.counting import Holding, Restored
from okayed.bot.buying.model.records import Item
from okayed.bot.domain.declined import Declined
from okayed.bot.domain.wording import listed

_WAREHOUSES = sa.select(tables.stock.c.warehouse).distinct()


def holding(desk: Desk, item: Item, levels: Levels, warehouse: str) -> Holding:
    """Return an item's stock in the named warehouse, or in its only one."""
    wanted, name = tables.key_of(warehouse), item.name
    kept = [place for place in levels if not wanted or tables.key_of(place) == wanted]
    if len(kept) > 1:
        raise Declined(f"{name} is kept in {listed(sorted(map(repr, kept)))}. Say which warehouse.")
    if wanted and not kept:
        if levels.keys() <= {UNPLACED}:
            raise Declined(f"{name} is in no named warehouse. Leave the warehouse out.")
        known = sorted(place for (place,) in desk.tx.rows(_WAREHOUSES) if place)
        if not (kept := [place for place in known if tables.key_of(place) == wanted]):
            raise Declined(f"The shop has no warehouse '{warehouse}'. It has {listed(known)}.")
    place = kept[0] if kept else UNPLACED
    on_hand = levels[place].on_hand if place in levels else Decimal(0)
    return Holding(item, place, on_hand, desk.sources(DOCUMENTS))


def fullest(desk: Desk, item: Item, levels: Levels) -> Holding:
    """Return an item's stock in the warehouse that holds most of it."""
    place = next(iter(fullest_first(levels)), UNPLACED)
    return holding(desk, item, {place: levels[place]} if levels else {}, "")


def restored_by_undoing(desk: Desk, number: str) -> dict[str, Restored]:
    """Return, by SKU, what cancelling a document does. It has one entry for each item."""
    entries = entries_of(desk.tx, number)
    skus = [entry.sku for entry in entries]
    now, then = levels_of(desk.tx, skus), levels_of(desk.tx, skus, without=number)
    restored = {}
    for entry in entries:
        (item,), levels = item_with_sku(desk.tx, entry.sku), now[entry.sku]
        # Other warehouses can change too, since sales that name none follow the stock.
        place = "all warehouses" if len(levels) > 1 else UNPLACED
        held = Holding(item, place, total(levels), desk.sources(DOCUMENTS))
        restored[entry.sku] = Restored(held, total(then[entry.sku]))
    return restored
