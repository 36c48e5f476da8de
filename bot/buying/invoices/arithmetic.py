"""Which numbers in a row are the quantity, the price and the amount: those that multiply."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import permutations

from okayed.bot.buying.invoices.columns import ColumnMeaning, TableHeading
from okayed.bot.buying.invoices.figures import Figure
from okayed.bot.buying.invoices.reconciling import multiplies

_MOST_FIGURES = 8


@dataclass(frozen=True, slots=True)
class Product:
    """The figures of a row that multiply: quantity times price gives the amount."""

    quantity: Figure
    price: Figure
    amount: Figure
    discounted: bool
    """Whether they multiply only once another figure, such as a discount, is allowed for."""


def find_product(figures: Sequence[Figure], header: TableHeading) -> Product | None:
    """Return the row's quantity, price and amount that multiply and best fit the headings.

    If nothing multiplies as read, a figure such as 1.234 or 2 617,28 is read the other way.
    """
    figures = figures[-_MOST_FIGURES:]
    readings = [list(figures)]
    for place, figure in enumerate(figures):
        if figure.otherwise is not None:
            other = replace(figure, value=figure.otherwise)
            readings.append([*figures[:place], other, *figures[place + 1 :]])
        elif halves := figure.halves():
            readings.append([*figures[:place], *halves, *figures[place + 1 :]])
    for reading in readings:
        if products := list(_products(reading, header)):
            return max(products, key=lambda product: _fit(product, header))
    return None


def _products(figures: list[Figure], header: TableHeading) -> Iterator[Product]:
    plain = [figure for figure in figures if not figure.percent]
    for place, amount in enumerate(plain):
        if not amount.money:
            continue
        for quantity, price in permutations(plain[:place], 2):
            if not quantity.value or _misplaced(quantity, price, header):
                continue
            if multiplies(quantity.value, price.value, amount.value):
                yield Product(quantity, price, amount, discounted=False)
                continue
            rest = (abs(f.value) for f in figures if f not in (quantity, price, amount))
            if amount.value and any(_explains(r, quantity, price, amount) for r in rest):
                yield Product(quantity, price, amount, discounted=True)


def _misplaced(quantity: Figure, price: Figure, header: TableHeading) -> bool:
    """Whether a figure only happens to fit, as a row's position or the size of a tin may."""
    if not (price.money or price.alone):
        return True
    in_column = ColumnMeaning.QUANTITY in header.over(quantity.place)
    astray = header.has(ColumnMeaning.QUANTITY) and not in_column
    return astray and abs(quantity.value) == 1 and not (quantity.start == 0 and quantity.alone)


def _explains(other: Decimal, quantity: Figure, price: Figure, amount: Figure) -> bool:
    """Whether another figure explains why the amount is not quantity times price.

    It may be a percentage off or on, a sum off or on, or the number of pieces that the price is
    for.
    """
    count, each, whole = abs(quantity.value), abs(price.value), abs(amount.value)
    prices = [each * (100 - other) / 100, each * (100 + other) / 100] if other < 100 else []
    prices += [each / other] if other in (100, 1000) else []
    exact = any(abs(count * one - whole) <= Decimal("0.011") for one in prices)
    return exact or whole in (count * each - other, count * each + other)


def _fit(product: Product, header: TableHeading) -> tuple[float, float]:
    """Score how well a product's figures stand under their headings. Higher is better."""
    quantity, price = product.quantity, product.price
    score = 3.0 * (ColumnMeaning.QUANTITY in header.over(quantity.place)) - 2.5 * product.discounted
    score += 2 * (ColumnMeaning.PRICE in header.over(price.place))
    score += price.money + (not quantity.money)
    score += 2 * (ColumnMeaning.AMOUNT in header.over(product.amount.place)) + (quantity.start == 0)
    # Figures may stand well away from their headings, but never in another order.
    ordered = (quantity.place.left < price.place.left) == header.puts_quantity_first()
    certain = header.has(ColumnMeaning.QUANTITY) and header.has(ColumnMeaning.PRICE)
    return score + ordered * (4 if certain else 0.5), quantity.place.left
