"""An answer in the model's words, with what it rests on and what it does not."""

import re
from collections.abc import Collection, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

from okayed.bot.cards.details import rests_on
from okayed.bot.cards.emphasis import prose
from okayed.bot.cards.results import remarks_on, table_parts
from okayed.bot.domain.cards import Part, Text
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.turns import Answer, Question, Request
from okayed.bot.domain.wording import listed

_NO_CARD = Text("No card was made, and nothing changed.", tone="warning")
_FIGURE = re.compile(r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,9})?")
_POWERS = {
    "%": -2,
    "percent": -2,
    "k": 3,
    "thousand": 3,
    "m": 6,
    "million": 6,
    "bn": 9,
    "billion": 9,
}
_SCALED_FIGURE = re.compile(
    rf"({_FIGURE.pattern})(?: ?({'|'.join(_POWERS)})(?!\w))?", re.IGNORECASE
)
_LIST_NUMBER = re.compile(r"^\s*\d+[.)] ", re.MULTILINE)


def parts_of(
    outcome: Answer | Question, evidence: Sequence[Evidence], request: Request
) -> list[Part]:
    """Lay out the agent's reply, with the reads behind it and any figure that they lack."""
    words = prose(outcome.text)
    if isinstance(outcome, Question):
        return [words]
    truth: list[Part] = [_NO_CARD] if outcome.after_refusal else []
    if not evidence:
        unread = Text("I read none of your data for this.", tone="quiet")
        return [words, unread, *truth]
    parts: list[Part] = [words, *outcome.charts]
    if outcome.result and not outcome.charts:
        parts += table_parts(outcome.result.read)
    parts += [*remarks_on(evidence), rests_on(evidence)]
    written = f"{words.text}\n{outcome.result.title if outcome.result else ''}"
    if strays := _strays(written, _known(evidence, request)):
        parts.append(Text(f"{listed(strays)}.", "Not in those reads, so check", "warning"))
    return parts + truth


def _known(evidence: Sequence[Evidence], request: Request) -> set[Decimal]:
    """Return every figure in the request, its context and the turn's reads."""
    texts = [request.text, request.today.isoformat(), *(turn.reply for turn in request.history)]
    texts += [background.text for background in request.background]
    for read in evidence:
        texts += [
            read.title,
            read.query,
            *read.sentences,
            str(len(read.rows)),
            *(str(cell) for row in read.rows for cell in row),
        ]
    return {_value(figure) for figure in _FIGURE.findall(" ".join(texts))}


def _strays(text: str, known: Collection[Decimal]) -> list[str]:
    """Return the figures in the text that match no known figure, even after rounding.

    A share of 0.235 may be written as 23.5%, and 1,234,567 as 1.2 million.
    """

    @cache
    def rounded(places: int, power: int) -> set[Decimal]:
        step = Decimal(1).scaleb(-places)
        return {value.scaleb(-power).quantize(step, ROUND_HALF_UP) for value in known}

    strays = []
    for figure, scale in _SCALED_FIGURE.findall(_LIST_NUMBER.sub("", text)):
        places, powers = len(figure.partition(".")[2]), (0, _POWERS.get(scale.lower(), 0))
        if not any(_value(figure) in rounded(places, power) for power in powers):
            strays.append(figure)
    return list(dict.fromkeys(strays))


def _value(figure: str) -> Decimal:
    return Decimal(figure.replace(",", ""))
