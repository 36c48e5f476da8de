"""Reasons to look twice that come from earlier proposals. They quote no earlier figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median

from okayed.bot.domain.money import Money
from okayed.bot.domain.proposals import UNSETTLED, State
from okayed.bot.domain.rules import Rulebook

SPLIT_WINDOW = timedelta(days=3)
FAR_FROM_USUAL = 4
ENOUGH_TO_BE_USUAL = 5


@dataclass(frozen=True, slots=True)
class Precedent:
    """An earlier proposal for the same operation and party."""

    amount: Money
    at: datetime
    state: State


def flags_for(
    amount: Money,
    earlier: Sequence[Precedent],
    *,
    operation: str,
    rulebook: Rulebook,
    now: datetime,
) -> tuple[str, ...]:
    alike = [p for p in earlier if p.amount.currency == amount.currency]
    flags = []
    recent = [
        p.amount
        for p in alike
        if now - p.at < SPLIT_WINDOW and (p.state is State.APPLIED or p.state in UNSETTLED)
    ]
    if _evades_a_rule(amount, recent, operation, rulebook):
        flags.append(
            "Together with others for the same party in the last three days, this passes a "
            "limit that needs more approval."
        )
    usual = [abs(p.amount.amount) for p in alike if p.state is State.APPLIED]
    if len(usual) >= ENOUGH_TO_BE_USUAL and abs(amount.amount) > FAR_FROM_USUAL * median(usual):
        flags.append(f"This is more than {FAR_FROM_USUAL} times the usual amount for this party.")
    return tuple(flags)


def _evades_a_rule(amount: Money, recent: list[Money], operation: str, rulebook: Rulebook) -> bool:
    for rule in rulebook.rules:
        if rule.operation == operation and not rulebook.covers(rule, amount):
            under = sum(other.amount for other in recent if not rulebook.covers(rule, other))
            if rulebook.covers(rule, Money(amount.amount + under, amount.currency)):
                return True
    return False
