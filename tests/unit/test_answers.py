from datetime import date

import pytest

from okayed.bot.domain.answers import parts_of
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.turns import Answer, Request

READ = Evidence("Sales", (), ("sku", "sum_amount"), (("OAT-1L", "1234.567"), ("TEA", 14)))


@pytest.mark.parametrize(
    ("answer", "stray"),
    [
        ("OAT-1L took £1,234.57, or about 1,235, and tea 14.00.", None),
        ("Your top 5 in 2027:\n1. OAT-1L\n2. TEA", None),
        ("We have 77 tea, and sold 1,234.50.", "77 and 1,234.50."),
    ],
)
def test_a_figure_that_no_read_supports_is_pointed_out(answer, stray):
    last = parts_of(Answer(answer), [READ], Request("Top 5?", date(2027, 1, 6)))[-1]

    assert (last.text if last.tone == "warning" else None) == stray
