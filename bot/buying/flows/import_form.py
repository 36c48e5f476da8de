"""The form that asks for an import's options. It holds the answers so far, so none are stored."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from okayed.bot.buying.model.operations.importing import FileImport, OptionsNeeded, column_label
from okayed.bot.cards.forms import arguments_from, inputs_for
from okayed.bot.domain.cards import Input
from okayed.bot.domain.refusals import Refusal

_COLUMN = "column."
"""Begins the name of an input that asks for one field's header."""
# The most that every platform shows in a list. Beyond either, the answer is typed.
_MOST_CHOICES, _LONGEST_CHOICE = 100, 75


def inputs_for_question(question: OptionsNeeded) -> tuple[Input, ...]:
    """Return an input for each option that would settle a question."""
    asked, *others = question.options
    first = _input(f"{_COLUMN}{question.column}" if question.column else asked)
    choices = question.choices
    if 0 < len(choices) <= _MOST_CHOICES and max(map(len, choices)) <= _LONGEST_CHOICE:
        first = replace(first, kind="choice", choices=choices)
    return (first, *map(_input, others))


def inputs_after(
    refusal: Refusal, first_asked: Sequence[Input], values: Mapping[str, str]
) -> tuple[Input, ...]:
    """Return the inputs of a form that is sent back: any new question, then the earlier ones."""
    asked = inputs_for_question(refusal) if isinstance(refusal, OptionsNeeded) else ()
    inputs: dict[str, Input] = {}
    for one in (*asked, *first_asked, *map(_input, values)):
        typed = values.get(one.name, "")[:3_000]
        fits = one.kind != "choice" or typed in one.choices
        inputs.setdefault(one.name, replace(one, value=typed if fits else ""))
    return tuple(inputs.values())


def options_from(values: Mapping[str, str]) -> dict[str, Any] | Refusal:
    """Return the arguments that a submitted form gives."""
    options = arguments_from(FileImport, {}, values)
    if isinstance(options, Refusal):
        return options
    columns = [
        {"field": name.removeprefix(_COLUMN), "header": header.strip()}
        for name, header in values.items()
        if name.startswith(_COLUMN) and header.strip()
    ]
    return options | {"columns": [*options.get("columns", ()), *columns]}


def _input(name: str) -> Input:
    for usual in inputs_for(FileImport, {}, labels={}):
        if name in (usual.name, usual.name.partition("#")[0]):
            return usual
    return Input(name, column_label(name.removeprefix(_COLUMN)))
