"""The reads that a target which buys gives, besides those of every target."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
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


class ReadSnapshot(Protocol):
    def __call__(
        self, as_of: date, days: int, skus: Collection[str] | None = None
    ) -> Awaitable[StockSnapshot | Refusal]: ...


class ReadOrders(Protocol):
    def __call__(self, number: str | None = None) -> Awaitable[OrderBook | Refusal]: ...


@dataclass(frozen=True, slots=True)
class Buying:
    """One account's reads. Reordering and invoice capture use these, and so work on any target."""

    find_items: Callable[[str], Awaitable[list[Item] | Refusal]]
    """Returns the item with this SKU or whole name, or up to 20 whose names hold every word."""
    position: ReadSnapshot
    """Returns stock and supply now, with the sales of the `days` days that end on `as_of`."""
    open_orders: ReadOrders
    """Returns all open orders, or only the one with this number in any letter case."""
    directory: Callable[[], Awaitable[CatalogueNames | Refusal]]
    """Returns the names of all items and suppliers."""
    dealings: Callable[[str], Awaitable[SupplierDocuments | Refusal]]
    """Returns the named supplier's open orders and booked invoices."""


@runtime_checkable
class BuyingTarget(Protocol):
    """What a target has besides `Target`, if it buys."""

    def buying(self, login: str) -> Buying:
        """Return the reads of this account. Each checks its rights when it is called."""


def buying_reads(target: Target, login: str) -> Buying | None:
    """Return one account's reads, or None if the target does not buy."""
    return target.buying(login) if isinstance(target, BuyingTarget) else None


def buys(target: Target) -> bool:
    return isinstance(target, BuyingTarget)
