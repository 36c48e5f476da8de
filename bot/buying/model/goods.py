"""A quantity of one item as a target reports it, and how cards word it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from okayed.bot.buying.model.quantities import goods_in_words
from okayed.bot.buying.model.records import ItemQuantity
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Line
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
    def of_pieces(cls, each: Money, pieces: int) -> "Price":
        """Price a line that is bought by the piece."""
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
    pack_size: int | None = None
    bought_as: tuple[Decimal, str] | None = None
    """The count and name of a unit other than the piece, such as 4 and Box."""

    @property
    def line(self) -> Line:
        """The line on a card: 48 × Oat milk (OAT), as 4 × Box at £30.00 = £120.00"""
        text = f"{number(self.pieces)} × {self.name}" + (f" ({self.sku})" if self.sku else "")
        if self.bought_as:
            count, unit = self.bought_as
            text += f", as {number(count)} × {unit}"
        if self.price:
            text += f" at {self.price.each} = {self.price.amount}"
        cost = self.price.per_piece if self.price else None
        return Line(self.sku or self.name, text, self.pieces, cost, self.pack_size, self.name)


def card_lines(goods: Iterable[Goods]) -> tuple[Line, ...]:
    return tuple(one.line for one in goods)


def in_words(goods: Sequence[Goods]) -> str:
    """Name goods for a title: "48 oat milk", or "3 items"."""
    return goods_in_words(goods[0].name, goods[0].pieces, lines=len(goods))


def item_key(sku: str) -> str:
    """Return the same text for a SKU in any letter case."""
    return sku.strip().casefold()


def pieces_by_item(items: Iterable[ItemQuantity]) -> dict[str, int]:
    """Add up the quantities by `item_key`, in the order of first mention."""
    totals: dict[str, int] = {}
    for item in items:
        key = item_key(item.sku)
        totals[key] = totals.get(key, 0) + item.quantity
    return totals


def pieces_by_sku(goods: Iterable[Goods]) -> dict[str, Decimal]:
    """Add up the pieces of each item, which a document may hold on several lines."""
    totals: dict[str, Decimal] = {}
    for one in goods:
        totals[one.sku] = totals.get(one.sku, Decimal(0)) + one.pieces
    return totals


def as_items(goods: Iterable[Goods]) -> list[dict[str, object]]:
    """Return whole numbers of goods as the `items` argument of an order or a receipt."""
    return [{"sku": sku, "quantity": int(count)} for sku, count in pieces_by_sku(goods).items()]
