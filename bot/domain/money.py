"""Amounts of money, and how people read them."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, lru_cache

from babel.numbers import format_currency, get_currency_precision, is_currency


@dataclass(frozen=True, slots=True)
class Money:
    amount: Decimal
    currency: str

    def rounded(self) -> "Money":
        """Return the amount rounded to the currency's smallest coin."""
        return Money(self.amount.quantize(_coin(self.currency), ROUND_HALF_UP), self.currency)

    def __str__(self) -> str:
        return _spell(self.amount, self.currency)


def known_currency(code: str) -> str:
    """Return a currency code as it is, or raise ValueError if there is no such currency."""
    if not is_currency(code):
        raise ValueError(f"'{code}' is not a currency; use a code such as GBP")
    return code


@cache
def _coin(currency: str) -> Decimal:
    return Decimal(1).scaleb(-get_currency_precision(currency))


@lru_cache(maxsize=8192)
def _spell(amount: Decimal, currency: str) -> str:
    # A unit cost can be finer than a coin; rounding it would make a line's arithmetic look wrong.
    return format_currency(amount, currency, locale="en", decimal_quantization=False)
