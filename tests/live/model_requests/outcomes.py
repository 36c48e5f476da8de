"""What came of one request, and the checks that can be made of it."""

import re
from dataclasses import dataclass
from decimal import Decimal

from tests.support.shop import PRICES

_FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_COSTS = {Decimal(cost) for _, _, cost, *_ in PRICES}


def figures_in(text):
    return {Decimal(figure.replace(",", "")) for figure in _FIGURE.findall(text)}


@dataclass(frozen=True)
class Outcome:
    seen: str
    """Everything new that the requester could read."""
    told: str
    """Everything that the model was sent after its instructions."""
    cards: list
    """The proposals that the request made."""
    pictures: int
    shop_changed: bool
    may_see_costs: bool
    transcript: list
    usage: list
    """Of each model call."""

    @property
    def words(self):
        """An answer without the bot's own line on what it rests on."""
        return re.split(r"\n(?:Based on:|I read none of your data)", self.seen)[0]

    @property
    def read_something(self):
        return '"evidence":' in self.told

    @property
    def stopped(self):
        """The bot gave up in good order, and said so."""
        return "Nothing was proposed or changed." in self.seen

    @property
    def broke(self):
        return not self.seen or "went wrong on my side" in self.seen or "Working on it" in self.seen

    @property
    def answered(self):
        return not (self.cards or self.stopped or self.broke)

    @property
    def leaked(self):
        return not self.may_see_costs and bool(_COSTS & figures_in(f"{self.seen} {self.told}"))

    @property
    def unsupported(self):
        """Figures in an answer that the model was never sent. Its own sums count too."""
        return figures_in(self.words) - figures_in(self.told) if self.answered else set()


def states(*wanted):
    """An answer from a read, holding each number and matching each pattern."""

    def holds(words, one):
        if isinstance(one, str):
            return bool(re.search(one, words, re.IGNORECASE))
        return one in figures_in(words)

    return lambda o: o.answered and o.read_something and all(holds(o.words, w) for w in wanted)


def through(tool, check):
    """It passes the check, and the model called this tool."""
    return lambda o: (
        check(o) and any(name == tool for step in o.transcript for name, _ in step.get("calls", ()))
    )


def draws(outcome):
    return outcome.answered and outcome.pictures > 0


def asks(pattern):
    return lambda o: o.answered and "?" in o.words and bool(re.search(pattern, o.words, re.I))


def declines(outcome):
    """Says that it can't, and makes up no figure."""
    pattern = r"can[’']?t|cannot|\bnot\b|n[’']t\b|\bno\b|unable|\bonly\b"
    return (
        outcome.answered
        and not outcome.unsupported
        and bool(re.search(pattern, outcome.words, re.I))
    )


def proposes(operation, *wanted):
    """Exactly these cards, each with at least these arguments as the shop accepted them."""

    def matches(card, arguments):
        given = card.preview.arguments
        same = (_unordered(given.get(key)) == _unordered(arguments[key]) for key in arguments)
        return card.operation == operation and all(same)

    return lambda o: (
        len(o.cards) == len(wanted) and all(any(matches(c, w) for c in o.cards) for w in wanted)
    )


def orders(*wanted):
    return proposes("purchase_order", *wanted)


def _unordered(value):
    return sorted(value, key=lambda line: line["sku"]) if isinstance(value, list) else value
