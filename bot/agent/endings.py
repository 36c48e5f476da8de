"""The tools that end a turn in words: a question back, or an answer with a chart."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from okayed.bot.agent.menu import read_tool
from okayed.bot.agent.tools import ASK, CHART, complaint, parse
from okayed.bot.domain.cards import Chart, Series
from okayed.bot.domain.operations import Arguments
from okayed.bot.domain.plans import Cell, Evidence
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.turns import Answer, Question
from okayed.bot.domain.wording import clipped, listed
from okayed.bot.ports.model import Tool

_TEXT_CHARACTERS = 6_000
"""The longest answer, which leaves room on its card for the reads that it rests on."""
_LABEL_CHARACTERS = 60

_Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Ask(Arguments):
    question: _Words


class _Charted(Arguments):
    answer: _Words
    evidence: int = Field(description="The number of a read in this turn.")
    labels: str = Field(description="The column along the bottom.")
    values: list[str] = Field(min_length=1, max_length=5, description="Columns of numbers.")
    style: Literal["bars", "line"] = "bars"


def ending_tools() -> list[Tool]:
    return [
        read_tool(ASK, "Ask the person one short question. This ends your turn.", _Ask),
        read_tool(CHART, "Give your final answer with a chart of one read's rows.", _Charted),
    ]


def plain_answer(text: str) -> Answer:
    return Answer(clipped(text, _TEXT_CHARACTERS))


def question(arguments: Any) -> Question | Refusal:
    asked = parse(_Ask, arguments)
    if isinstance(asked, Refusal):
        return asked
    return Question(clipped(asked.question, _TEXT_CHARACTERS))


def charted_answer(arguments: Any, reads: Sequence[Evidence]) -> Answer | Refusal:
    """Return an answer with a chart of one read, or refuse a call that can't be drawn.

    The model picks only the read and its columns. The title, labels and numbers are the read's own.
    """
    wish = parse(_Charted, arguments)
    if isinstance(wish, Refusal):
        return wish
    if not 1 <= wish.evidence <= len(reads):
        return complaint("No read in this turn has that evidence number.")
    evidence = reads[wish.evidence - 1]
    if not evidence.rows:
        return complaint("That read has no rows to draw.")
    columns = dict(zip(evidence.columns, zip(*evidence.rows, strict=True), strict=True))
    if unknown := [name for name in (wish.labels, *wish.values) if name not in columns]:
        return complaint(f"That read has no column {listed(unknown, joiner='or')}.")
    # Bars of several series would hide each other, so the later ones are lines.
    styles: list[Literal["bars", "line"]] = ["line" for _ in wish.values]
    styles[0] = wish.style
    try:
        series = tuple(
            Series(name.replace("_", " "), tuple(map(_number, columns[name])), style)
            for name, style in zip(wish.values, styles, strict=True)
        )
    except ValueError:
        return complaint("values must name columns of numbers.")
    labels = ("" if cell is None else str(cell) for cell in columns[wish.labels])
    chart = Chart(evidence.title, tuple(clipped(x, _LABEL_CHARACTERS) for x in labels), series)
    return Answer(clipped(wish.answer, _TEXT_CHARACTERS), (chart,))


def _number(cell: Cell) -> float | None:
    if cell is None:
        return None
    if not math.isfinite(number := float(cell)):
        raise ValueError("not a number")
    return number
