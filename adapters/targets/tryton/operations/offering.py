"""One operation as Tryton offers it, and the figures that the companion returns for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from okayed.bot.buying.model.documents import Vocabulary
from okayed.bot.buying.model.goods import Goods, Price
from okayed.bot.domain.money import Money
from okayed.bot.domain.operations import Operation, Preview
from okayed.bot.domain.plans import Source

WORDS = Vocabulary(
    "Tryton", order="purchase", receipt="supplier shipment", how_to_post="receive it there"
)


@dataclass(frozen=True, slots=True)
class Report:
    """What the companion says that a change would do."""

    figures: Mapping[str, Any]
    sources: tuple[Source, ...]
    today: date

    def money(self, amount: str | None) -> Money | None:
        """Return one of the figures as money, or None for one that the account may not see."""
        return None if amount is None else Money(Decimal(amount), self.figures["currency"])

    @property
    def goods(self) -> list[Goods]:
        return [self._goods(line) for line in self.figures["lines"]]

    def _goods(self, line: Mapping[str, Any]) -> Goods:
        price = None
        if "price" in line:
            currency = self.figures["currency"]
            each = Money(Decimal(line["price"]).normalize(), currency)
            amount = Money(Decimal(line["amount"]), currency)
            price = Price(each, Decimal(line["unit_cost"]), amount)
        bought_as = (Decimal(line["quantity"]), line["unit"]) if "unit" in line else None
        pieces = Decimal(line["pieces"])
        return Goods(line["sku"], line["name"], pieces, price, line.get("pack_size"), bought_as)


@dataclass(frozen=True, slots=True)
class Offering:
    operation: Operation
    preview: Callable[[Report], Preview]
    makes: Mapping[str, str] | None = None
    """For an operation that creates a document: its model in Tryton, and what cards call that."""
    cancels: str = ""
    """For a reversal: the three characters that begin the numbers of its documents."""
    completed: Callable[[Report], dict[str, Any] | None] | None = None
    """Returns fuller arguments to preview instead, if the figures suggest any."""
