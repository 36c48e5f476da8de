"""One open shop."""

from dataclasses import dataclass
from datetime import date
from zoneinfo import ZoneInfo

from okayed.adapters.targets.shop.amounts import from_stored
from okayed.bot.database.transactions import Database
from okayed.bot.domain.clock import Clock
from okayed.bot.domain.money import Money


@dataclass(frozen=True)
class Shop:
    name: str
    database: Database
    currency: str
    clock: Clock
    timezone: ZoneInfo

    def today(self) -> date:
        return self.clock().astimezone(self.timezone).date()

    def money(self, stored: int) -> Money:
        return Money(from_stored(stored), self.currency)
