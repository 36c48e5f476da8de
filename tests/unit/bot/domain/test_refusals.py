"""A refusal's code: what it is when nobody names one, and that the manual lists every one."""

from pathlib import Path

import pytest

from okayed.bot.domain.refusals import Cause, Code, Refusal

MANUAL = Path(__file__).parents[4] / "docs" / "operating.md"


@pytest.mark.parametrize(
    ("cause", "code"),
    [(Cause.INVALID, "other"), (Cause.FORBIDDEN, "no_right"), (Cause.UNAVAILABLE, "unavailable")],
)
def test_a_target_that_names_no_code_gets_the_one_for_its_cause(cause, code):
    assert Refusal("No.", cause).code == code


def test_the_manual_lists_every_code():
    manual = MANUAL.read_text("utf-8")

    assert [code for code in Code if f"`{code}`" not in manual] == []
