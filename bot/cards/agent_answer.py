"""An answer in the model's words, with what it rests on and what it does not."""

import re
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal

from okayed.bot.cards.details import rests_on
from okayed.bot.domain.cards import Part, Text
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.turns import Answer, Question, Request
from okayed.bot.domain.wording import listed

_NO_CARD = Text("No card was made, and nothing changed.", tone="warning")
_FIGURE = re.compile(r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,9})?")
_LIST_NUMBER = re.compile(r"^\s*\d+[.)] ", re.MULTILINE)


def parts_of(
    outcome: Answer | Question, evidence: Sequence[Evidence], request: Request
) -> list[Part]:
    """Lay out the agent's reply, with the reads behind it and any figure that they lack."""
    if isinstance(outcome, Question):
        return [Text(outcome.text)]
    truth: list[Part] = [_NO_CARD] if outcome.after_refusal else []
    if not evidence:
        unread = Text("I read none of your data for this.", tone="quiet")
        return [Text(outcome.text), unread, *truth]
    parts: list[Part] = [Text(outcome.text), *outcome.charts, rests_on(evidence)]
    if strays := _strays(outcome.text, _known(evidence, request)):
        parts.append(Text(f"{listed(strays)}.", "Not in those reads, so check", "warning"))
    return parts + truth


def _known(evidence: Sequence[Evidence], request: Request) -> set[Decimal]:
    """Return every figure in the request, its context and the turn's reads."""
    texts = [request.text, request.today.isoformat(), *(turn.reply for turn in request.history)]
    texts += [background.text for background in request.background]
    for read in evidence:
        texts += [
            read.title,
            str(len(read.rows)),
            *(str(cell) for row in read.rows for cell in row),
        ]
    return {_value(figure) for figure in _FIGURE.findall(" ".join(texts))}


def _strays(text: str, known: Iterable[Decimal]) -> list[str]:
    """Return the figures in the text that match no known figure, even after rounding."""
    written = list(dict.fromkeys(_FIGURE.findall(_LIST_NUMBER.sub("", text))))
    steps = {Decimal(1).scaleb(-len(figure.partition(".")[2])) for figure in written}
    rounded = {str(value.quantize(step, ROUND_HALF_UP)) for value in known for step in steps}
    return [figure for figure in written if str(_value(figure)) not in rounded]


def _value(figure: str) -> Decimal:
    return Decimal(figure.replace(",", ""))
