from datetime import date

import pytest

from okayed.bot.cards.agent_answer import parts_of
from okayed.bot.domain.plans import Evidence
from okayed.bot.domain.turns import Answer, Request

READ = Evidence(
    "Sales", (), ("sku", "sum_amount"), (("OAT-1L", "1234.567"), ("TEA", 14), ("", "0.2346"))
)


@pytest.mark.parametrize(
    ("answer", "stray"),
    [
        ("OAT-1L took £1,234.57, or about 1,235, and tea 14.00.", None),
        ("Your top 5 in 2027:\n1. OAT-1L\n2. TEA", None),
        ("That is **23.5%** of £1.2k, or 23 percent.", None),
        ("That is 24% of 1.2 million.", "24 and 1.2."),
        ("We have 77 tea, and sold 1,234.50.", "77 and 1,234.50."),
    ],
)
def test_a_figure_that_no_read_supports_is_pointed_out(answer, stray):
    last = parts_of(Answer(answer), [READ], Request("Top 5?", date(2027, 1, 6)))[-1]

    assert (last.text if last.tone == "warning" else None) == stray


async def test_a_claim_of_success_after_a_refusal_is_contradicted(world):
    items = [{"sku": "item1", "quantity": 100}]
    world.model.call("propose_purchase_order", supplier="ABC", items=items, rationale="Needed.")
    world.model.say("Your order has been placed.")

    reply = await world.ask("bea", "Please order some more", channel=None)

    assert "No card was made, and nothing changed." in reply.text
    assert await world.states() == []


async def test_an_item_is_found_although_the_model_wrote_it_as_an_identifier(world):
    world.model.call("stock", item="bread_flour")
    world.model.say("400.")

    reply = await world.ask("bea", "How much bread flour is there?", channel=None)

    assert "(1 row)" in reply.text
    assert "No card was made" not in reply.text
