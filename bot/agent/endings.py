"""The tools that end a turn in words: a question back, or an answer with a table or a chart."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, WithJsonSchema

from okayed.bot.agent.menu import read_tool
from okayed.bot.agent.tools import ASK, SHOW, complaint, parse
from okayed.bot.cards.results import chart_of
from okayed.bot.domain.chat_schedules import Repetition, timing_of
from okayed.bot.domain.operations import Arguments
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.results import Drawing, TitledResult
from okayed.bot.domain.turns import Answer, Question
from okayed.bot.domain.wording import clipped, listed
from okayed.bot.ports.model import Tool

_TEXT_CHARACTERS = 6_000
"""The longest answer, which leaves room on its card for the reads that it rests on."""
_TITLE_CHARACTERS = 140

_REPEAT = (
    "If asked to schedule it (use current_date): {when: 'mon 09:00' or 'every 1h', to?: me or a "
    "channel, only_new?: true to alert, propose?: an operation the columns fill, key?: column}"
)
"""This stands in for the schema of a Repetition, which would cost three times as much."""

_Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Ask(Arguments):
    question: _Words


class _Unit(Arguments):
    column: str
    unit: str = Field(max_length=12, description="A currency code, %, or a word such as days.")


class _Shown(Arguments):
    answer: _Words
    evidence: int = Field(description="The number of a read in this turn.")
    title: str = ""
    units: list[_Unit] = Field(default=[])
    style: Literal["table", "bars", "line"] = "table"
    labels: str = Field(default="", description="For a chart: the column of names or dates.")
    values: list[str] = Field(default=[], max_length=5, description="Its columns of numbers.")
    repeat: Annotated[Repetition | None, WithJsonSchema({"type": "object"})] = Field(
        default=None, description=_REPEAT
    )


def ending_tools() -> list[Tool]:
    return [
        read_tool(ASK, "Ask the person one short question. This ends your turn.", _Ask),
        read_tool(SHOW, "Give your final answer with one read as a table or chart.", _Shown),
    ]


def plain_answer(text: str) -> Answer:
    return Answer(clipped(text, _TEXT_CHARACTERS))


def question(arguments: Any) -> Question | Refusal:
    asked = parse(_Ask, arguments)
    if isinstance(asked, Refusal):
        return asked
    return Question(clipped(asked.question, _TEXT_CHARACTERS))


def answer_with_result(arguments: Any, reads: Sequence[Evidence]) -> Answer | Refusal:
    """Return an answer with a table or chart of one read, or refuse a call that can't be drawn.

    The model picks the read, and may give a title and units. The labels and numbers are the read's.
    """
    wish = parse(_Shown, arguments)
    if isinstance(wish, Refusal):
        return wish
    result = _chosen(wish, reads)
    if isinstance(result, Refusal):
        return result
    if wish.repeat and (fault := _why_not_repeated(wish.repeat, result)):
        return complaint(fault)
    answer = replace(plain_answer(wish.answer), result=result, repeat=wish.repeat)
    if wish.style == "table":
        return answer
    if not (wish.labels and wish.values):
        return complaint("A chart needs labels and values.")
    chart = chart_of(result, labels=wish.labels, values=wish.values, style=wish.style)
    if isinstance(chart, Refusal):
        return chart
    drawn = replace(result, drawing=Drawing(wish.style, wish.labels, tuple(wish.values)))
    return replace(answer, charts=(chart,), result=drawn)


def _why_not_repeated(repeat: Repetition, result: TitledResult) -> str:
    """Return what the model must mend before this can become a schedule, or nothing."""
    try:
        timing_of(repeat.when)
    except ValueError as error:
        return f"repeat.when: {error}."
    if not result.is_repeatable or (repeat.propose and not result.read.query):
        return "To repeat that, read it with sql."
    if (repeat.key or repeat.propose) and repeat.key not in result.read.columns:
        return "repeat.key must name a column of that read."
    return ""


def _chosen(wish: _Shown, reads: Sequence[Evidence]) -> TitledResult | Refusal:
    """Return the read that the model named. Its units fill in only where the read has none."""
    if not 1 <= wish.evidence <= len(reads):
        return complaint("No read in this turn has that evidence number.")
    read, given = reads[wish.evidence - 1], {each.column: each.unit for each in wish.units}
    if unknown := [name for name in given if name not in read.columns]:
        return complaint(f"That read has no column {listed(unknown, joiner='or')}.")
    title = clipped(wish.title.strip(), _TITLE_CHARACTERS) or read.title
    return TitledResult(title, read.with_units(given))
