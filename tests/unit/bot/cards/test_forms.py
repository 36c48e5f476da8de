"""Any operation's arguments survive a trip through its form."""

from datetime import date
from decimal import Decimal
from typing import Literal

import pytest
from pydantic import Field

from okayed.bot.cards.forms import arguments_from, inputs_for
from okayed.bot.domain.operations import Arguments


class Step(Arguments):
    label: str | None = None
    quantity: int = 1
    steps: list["Step"] = []  # noqa: RUF012


class Job(Arguments):
    title: str
    cost: Decimal
    share: float
    urgent: bool
    kind: Literal["call", "visit"]
    due: date | None = None
    tags: list[str]
    steps: list[Step]


def job(steps):
    return Job(
        title='Say "hi"; twice',
        cost=Decimal("1.10"),
        share=0.5,
        urgent=True,
        kind="visit",
        tags=["a"],
        steps=[Step(label=f'a;b "{n}"' if n else None, steps=[Step()]) for n in range(steps)],
    )


def submitted(before, **typed):
    arguments = before.model_dump(mode="json")
    values = {field.name: field.value for field in inputs_for(type(before), arguments, labels={})}
    return arguments_from(type(before), arguments, values | typed)


@pytest.mark.parametrize("before", [job(0), job(3), job(200), Step(steps=[Step()])])
def test_a_form_left_alone_changes_nothing(before):
    assert type(before).model_validate(submitted(before), strict=False) == before


def test_what_is_typed_gets_its_fields_type():
    typed = {"cost": "2.50", "urgent": "no", "due": "2027-02-01", "steps.1.quantity": "1,200"}

    after = submitted(job(3), **typed, **{"steps.0.quantity": "0"})

    assert (after["cost"], after["urgent"], after["due"]) == ("2.50", False, "2027-02-01")
    assert [step["quantity"] for step in after["steps"]] == [1200, 1]


@pytest.mark.parametrize("typed", ["1.200", "1,2", "two", "1e3"])
def test_a_doubtful_quantity_is_refused(typed):
    reason = submitted(job(2), **{"steps.1.quantity": typed}).reason

    assert reason == f'Quantity of a;b "1" must be a whole number, such as 48. You typed “{typed}”.'


class Count(Arguments):
    shelf: str
    quantity: Decimal


class Stocktake(Arguments):
    counts: list[Count]
    extras: list[Count] | None = Field(default=None, min_length=1)


def stocktake(lines):
    return Stocktake(counts=[Count(shelf=f"S{n}", quantity=Decimal(n)) for n in range(lines)])


def inventories(arguments):
    return [count["shelf"] for count in arguments["counts"]]


@pytest.mark.parametrize("zero", ["0", "0.00"])
def test_only_a_quantity_that_was_changed_to_0_drops_its_line(zero):
    after = submitted(stocktake(3), **{"counts.1.quantity": zero, "counts#0": "New; 0"})

    assert inventories(after) == ["S0", "S2", "New"]


def test_the_same_holds_when_lines_are_edited_as_text():
    typed = "\n".join(f"S{n}; {0 if n == 1 else n}" for n in range(40))

    assert inventories(submitted(stocktake(40), **{"counts#0": typed}))[:3] == ["S0", "S2", "S3"]


def test_a_line_that_holds_0_does_not_say_that_0_drops_it():
    inputs = inputs_for(Stocktake, stocktake(2).model_dump(mode="json"), labels={})

    assert [field.hint for field in inputs[:2]] == ["", "0 drops the line."]


def test_optional_lines_that_were_left_out_stay_out():
    assert submitted(stocktake(2))["extras"] is None


@pytest.mark.parametrize(
    ("name", "typed", "start"),
    [
        ("tags", "a, b", 'Tags must be a list, such as ["a", "b"].'),
        ("tags", "[" * 1_400 + "]" * 1_400, "Tags must be a list"),
        ("share", "NaN", "Share must be a plain number"),
    ],
    ids=["not JSON", "deeply nested", "not finite"],
)
def test_what_cannot_be_read_is_refused_with_an_example(name, typed, start):
    assert submitted(job(1), **{name: typed}).reason.startswith(start)
