"""A bad argument is explained to a person by the form's name, and to an agent by its key."""

from datetime import datetime
from typing import Literal

import pytest
from pydantic import Field, field_validator, model_validator

from okayed.adapters.targets.mcp.arguments import model_for
from okayed.adapters.targets.mcp.tools import RemoteTool
from okayed.bot.agent.tools import parse
from okayed.bot.domain.operations import Arguments, Effect, Operation


def reason(model, arguments):
    return Operation("op", 1, "do it", "", model, Effect.MARK_ONLY, None).parse(arguments).reason


class Booking(Arguments):
    room: str = Field(default="A1", title="Meeting room")
    seats: int | float = 1
    layout: Literal["round", "rows"] = "rows"
    starts: datetime | None = None
    guests: list[str] = Field(default=[], max_length=8)

    @field_validator("room")
    @classmethod
    def _exists(cls, room):
        if room != "A1":
            raise ValueError("we have only A1")
        return room

    @model_validator(mode="after")
    def _fits(self):
        if len(self.guests) > self.seats:
            raise ValueError("Book a seat for each guest.")
        return self


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({"room": "B2"}, "Meeting room was not accepted: we have only A1."),
        ({"guests": ["a", "b"]}, "That was not accepted: Book a seat for each guest."),
        ({"seats": "many"}, "Seats must be a whole number, such as 48."),
        ({"layout": "U"}, "Layout must be 'round' or 'rows'."),
        ({"starts": "noon"}, "Starts must be a date and time, written as 2027-01-31 14:30."),
        ({"guests": ["a", 2]}, "Entry 2 in Guests must be text."),
        ({"guests": ["a"] * 9}, "Guests can have at most 8 entries. Remove some."),
        ({"colour": "red"}, "“colour” is not something that this takes. Leave it out."),
    ],
)
def test_a_python_argument_is_named_by_its_title(arguments, told):
    assert reason(Booking, arguments) == told


def test_only_the_first_few_faults_are_told():
    told = reason(Booking, {"guests": [0] * 8})

    assert told.endswith("Entry 5 in Guests must be text. Mend these first, and then 3 more.")


def tool_model(field):
    properties = {"due_in": {"title": "Days to wait", **field}}
    return model_for(RemoteTool("t", "", {"properties": properties, "required": ["due_in"]}), {})


@pytest.mark.parametrize(
    ("field", "value", "told"),
    [
        ({"type": "integer"}, "x", "must be a whole number, such as 48."),
        ({"type": ["string", "null"]}, 1, "must be text, or empty."),
        ({"anyOf": [{"type": "string"}, {"type": "boolean"}]}, 1, "must be text, or yes or no."),
        ({"anyOf": [{"type": "integer", "minimum": 1}, {"type": "null"}]}, 0, "must be 1 or more."),
        ({"maximum": 1000}, 1001, "must be 1,000 or less."),
        ({"enum": ["a", "b"]}, "c", "must be 'a' or 'b'."),
        ({"const": 3}, 4, "must be '3'."),
        ({"maxLength": 2}, "abc", "is too long. Shorten it to 2 characters."),
        ({"pattern": "^[0-9]d$", "examples": ["3d"]}, "x", "must be written like '3d'."),
        (
            {"pattern": "^[0-9]d$"},
            "x",
            "is not written as expected. Check it, or ask an operator for an example.",
        ),
        ({"minItems": 1}, [], "needs at least 1 entry."),
        ({"not": {"const": 1}}, 1, "is not a value that this takes. Try another."),
    ],
)
def test_an_mcp_argument_is_explained_in_the_same_words(field, value, told):
    assert reason(tool_model(field), {"due_in": value}) == f"Days to wait {told}"


def test_a_missing_mcp_argument_is_named():
    assert reason(tool_model({}), {}) == "Days to wait is missing. Fill it in."
    assert reason(tool_model({"required": ["unit"]}), {"due_in": {}}).startswith(
        "“unit” in Days to wait is missing."
    )


def test_an_agent_is_given_the_pattern():
    class Coded(Arguments):
        code: str = Field(pattern="^[A-Z]+$")

    assert "^[A-Z]+$" in parse(Coded, {"code": "a"}).reason
    assert "^[A-Z]+$" not in reason(Coded, {"code": "a"})


def test_an_agent_is_given_the_key():
    refusal = parse(tool_model({"minimum": 1}), {"due_in": 0})

    assert "due_in: 0 is less than the minimum of 1" in refusal.reason
