"""Finding suppliers and items in any letter case, and suggesting what was meant."""

from collections.abc import Iterable, Sequence
from typing import NoReturn

import sqlalchemy as sa

from okayed.adapters.targets.shop.desk import Desk
from okayed.adapters.targets.shop.sources import NAMES
from okayed.adapters.targets.shop.tables import items, key_of, suppliers
from okayed.adapters.targets.sql.reading import contains
from okayed.bot.buying.model.records import Item
from okayed.bot.database.statements import as_list, folded, one_of
from okayed.bot.database.transactions import Tx
from okayed.bot.domain import limits
from okayed.bot.domain.wording import listed

_MOST_FOUND = 20
# All of a small shop's names, and no more than a look-up's worth of a large one's.
_NEIGHBOURS = 300


def _around(
    table: sa.Table, shown: str, *only: sa.ColumnElement[bool]
) -> tuple[sa.Executable, ...]:
    key, sought = table.c.key, sa.bindparam("key", type_=sa.Text)
    names = sa.select(table.c[shown].label("shown"), table.c.name).where(*only).limit(_NEIGHBOURS)
    return names.where(key < sought).order_by(key.desc()), names.where(key > sought).order_by(key)


LISTED_SUPPLIERS = sa.select(suppliers.c.name).where(suppliers.c.removed_on.is_(None))
_SUPPLIER = LISTED_SUPPLIERS.where(suppliers.c.key == sa.bindparam("key"))
_SKUS = sa.select(items.c.key, items.c.sku).where(one_of(items.c.key, "keys"))
_ITEMS = sa.select(*items.c["sku", "name", "unit"]).order_by(items.c.sku).limit(_MOST_FOUND)
_ITEM = _ITEMS.where(items.c.key == sa.bindparam("key"))
_NEAR_SUPPLIERS = _around(suppliers, "name", suppliers.c.removed_on.is_(None))
_NEAR_ITEMS = _around(items, "sku")


def find_supplier(desk: Desk, name: str, *, advice: str = "") -> str:
    """Return the shop's spelling of a supplier. `advice` ends the refusal of an unknown one."""
    found: str | None = desk.tx.value(_SUPPLIER, key=key_of(name))
    if found is None:
        hint = _suggestion(desk.tx, _NEAR_SUPPLIERS, name)
        desk.decline(f"The shop has no supplier called '{name}'.{hint} {advice}".rstrip(), NAMES)
    return found


def similar_suppliers(tx: Tx, name: str) -> list[str]:
    return _nearest(tx, _NEAR_SUPPLIERS, name)


def find_skus(desk: Desk, given: Sequence[str]) -> dict[str, str]:
    """The shop's spelling of each, by its key."""
    found = {row[0]: row[1] for row in desk.tx.rows(_SKUS, keys=as_list(map(key_of, given)))}
    if unknown := [sku for sku in given if key_of(sku) not in found]:
        decline_skus(desk, unknown)
    return found


def decline_skus(desk: Desk, unknown: Sequence[str]) -> NoReturn:
    named = listed([f"'{sku}'" for sku in unknown], joiner="or")
    hint = _suggestion(desk.tx, _NEAR_ITEMS, unknown[0])
    desk.decline(f"The shop has no item with the SKU {named}.{hint}", NAMES)


def item_with_sku(tx: Tx, text: str) -> list[Item]:
    return [Item(*row) for row in tx.rows(_ITEM, key=key_of(text))]


def items_named(tx: Tx, text: str) -> list[Item]:
    if not text.strip() or len(text) > limits.NAME_CHARACTERS:
        return []
    whole = folded(items.c.name) == folded(sa.literal(text.strip()))
    words = [contains(items.c.name, word) for word in set(text.split())]
    found = tx.connection.execute(_ITEMS.where(whole)).all()
    return [Item(*row) for row in found or tx.connection.execute(_ITEMS.where(*words))]


def _suggestion(tx: Tx, around: Iterable[sa.Executable], text: str) -> str:
    near = _nearest(tx, around, text)
    return f" Did you mean {listed(near, joiner='or')}?" if near else ""


def _nearest(tx: Tx, around: Iterable[sa.Executable], text: str) -> list[str]:
    from rapidfuzz import fuzz

    key = key_of(text)
    scored = [
        (-max(fuzz.ratio(key, key_of(shown)), fuzz.WRatio(key, key_of(name))), shown, name)
        for side in around
        for shown, name in tx.rows(side, key=key)
    ]
    return [
        shown if shown == name else f"{shown} ({name})"
        for distance, shown, name in sorted(scored)[:3]
        if distance <= -65
    ]
