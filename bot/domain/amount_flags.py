"""Warnings that compare an amount with earlier proposals. They quote no earlier figure."""

from datetime import timedelta
from decimal import Decimal
from statistics import median
from typing import NamedTuple

from okayed.bot.domain.money import Money
from okayed.bot.domain.rules import Rulebook

SPLIT_WINDOW = timedelta(days=3)
FAR_FROM_USUAL = 4
ENOUGH_TO_BE_USUAL = 5


class Precedents(NamedTuple):
    """The amounts of the latest proposals for the same operation, party and currency."""

    applied: list[Decimal]
    recent: list[Decimal]
    """The amounts proposed within SPLIT_WINDOW that were applied or are still unsettled."""


def flags_for(
    amount: Money, earlier: Precedents, *, operation: str, rulebook: Rulebook
) -> tuple[str, ...]:
    """Return warnings for an amount that is unusually large, or may be split to avoid a rule."""
    flags = []
    if _evades_a_rule(amount, earlier.recent, operation, rulebook):
        flags.append(
            "Together with others for the same party in the last three days, this passes a "
            "limit that needs more approval."
        )
    usual = [abs(applied) for applied in earlier.applied]
    if len(usual) >= ENOUGH_TO_BE_USUAL and abs(amount.amount) > FAR_FROM_USUAL * median(usual):
        flags.append(f"This is more than {FAR_FROM_USUAL} times the usual amount for this party.")
    return tuple(flags)


def _evades_a_rule(
    amount: Money, recent: list[Decimal], operation: str, rulebook: Rulebook
) -> bool:
    """Whether the amount is under a rule's limit alone, but over it with recent small ones."""
    for rule in rulebook.rules:
        if rule.operation == operation and not rulebook.covers(rule, amount):
            under = sum(
                one for one in recent if not rulebook.covers(rule, Money(one, amount.currency))
            )
            if rulebook.covers(rule, Money(amount.amount + under, amount.currency)):
                return True
    return False
