"""Any operation's arguments survive a trip through its form."""

from datetime import date
from decimal import Decimal
from typing import Literal

import pytest

from okayed.bot.domain.forms import arguments_from, inputs_for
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

    assert reason == f'Quantity of a;b "1": “{typed}” is not a whole number.'
