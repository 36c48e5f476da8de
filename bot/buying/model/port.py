"""The reads that a target which buys gives, besides those of every target."""

from collections.abc import Collection
from datetime import date
from typing import Protocol, runtime_checkable

from okayed.bot.buying.model.records import (
    CatalogueNames,
    Item,
    OrderBook,
    StockSnapshot,
    SupplierDocuments,
)
from okayed.bot.domain.refusals import Refusal
from okayed.bot.ports.read import Target


class Buying(Protocol):
    """The reads on which reordering and invoice capture are written, once."""

    async def find_items(self, text: str) -> list[Item] | Refusal:
        """The item with this SKU or whole name, or else up to 20 whose names hold every word."""

    async def position(
        self, *, as_of: date, days: int, skus: Collection[str] | None = None
    ) -> StockSnapshot | Refusal:
        """Stock and supply now, with the sales of the `days` days that end on `as_of`."""

    async def open_orders(self, number: str | None = None) -> OrderBook | Refusal:
        """All of them, or just the one with this number in any letter case."""

    async def directory(self) -> CatalogueNames | Refusal: ...

    async def dealings(self, supplier: str) -> SupplierDocuments | Refusal: ...


@runtime_checkable
class _BuyingReader(Protocol):
    @property
    def buying(self) -> Buying | None: ...


def buying_reads(target: Target, login: str) -> Buying | None:
    """Return one account's reads, or None if the target does not buy."""
    reader = target.reader(login)
    return reader.buying if isinstance(reader, _BuyingReader) else None


def buys(target: Target) -> bool:
    return buying_reads(target, "") is not None
