"""A quantity of one item as a target reports it, and how cards word it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from okayed.bot.buying.model.quantities import as_quantity, goods_in_words, with_unit
from okayed.bot.buying.model.records import ItemQuantity
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Line
from okayed.bot.domain.plans import as_number
from okayed.bot.domain.wording import number


@dataclass(frozen=True, slots=True)
class Price:
    """What one line of goods costs."""

    each: Money
    """For one of the units that the line is bought in."""
    per_piece: Decimal
    amount: Money
    """For the whole line, rounded as the target rounds it."""

    @classmethod
    def of_pieces(cls, each: Money, pieces: Decimal) -> "Price":
        """Price a line that is bought by the piece, or by the item's own unit."""
        return cls(each, each.amount, Money(each.amount * pieces, each.currency).rounded())


@dataclass(frozen=True, slots=True)
class Goods:
    """One line of an order or a delivery."""

    sku: str
    """Empty for a line that names no item."""
    name: str
    pieces: Decimal
    price: Price | None = None
    """None when the account may not see it, or the card has no need of it."""
    pack_size: float | None = None
    bought_as: tuple[Decimal, str] | None = None
    """The count and name of a unit other than the piece, such as 4 and Box."""
    unit: str = ""
    """What `pieces` is measured in, such as kg. Empty for an item that is counted."""

    @property
    def line(self) -> Line:
        """The line on a card: 48 × Oat milk (OAT), as 4 × Box at £30.00 = £120.00"""
        text = f"{with_unit(self.pieces, self.unit)} {'of' if self.unit else '×'} {self.name}"
        if self.sku:
            text += f" ({self.sku})"
        if self.bought_as:
            count, unit = self.bought_as
            text += f", as {number(count)} × {unit}"
        if self.price:
            per = f"/{self.unit}" if self.unit and not self.bought_as else ""
            text += f" at {self.price.each}{per} = {self.price.amount}"
        cost = self.price.per_piece if self.price else None
        # A stored line holds only a whole pack size.
        pack = int(self.pack_size) if self.pack_size and not self.pack_size % 1 else None
        return Line(self.sku or self.name, text, self.pieces, cost, pack, self.name, self.unit)


def card_lines(goods: Iterable[Goods]) -> tuple[Line, ...]:
    return tuple(one.line for one in goods)


def in_words(goods: Sequence[Goods]) -> str:
    """Name goods for a title: "48 oat milk", or "3 items"."""
    return goods_in_words(goods[0].name, goods[0].pieces, lines=len(goods), unit=goods[0].unit)


def item_key(sku: str) -> str:
    """Return the same text for a SKU in any letter case."""
    return sku.strip().casefold()


def pieces_by_item(items: Iterable[ItemQuantity]) -> dict[str, Decimal]:
    """Add up the quantities by `item_key`, in the order of first mention."""
    totals: dict[str, Decimal] = {}
    for item in items:
        key = item_key(item.sku)
        totals[key] = as_quantity(totals.get(key, 0) + item.quantity)
    return totals


def pieces_by_sku(goods: Iterable[Goods]) -> dict[str, Decimal]:
    """Add up the pieces of each item, which a document may hold on several lines."""
    totals: dict[str, Decimal] = {}
    for one in goods:
        totals[one.sku] = totals.get(one.sku, Decimal(0)) + one.pieces
    return totals


def as_items(goods: Iterable[Goods]) -> list[dict[str, object]]:
    """Return goods as the `items` argument of an order or a receipt."""
    return [{"sku": sku, "quantity": as_number(n)} for sku, n in pieces_by_sku(goods).items()]
