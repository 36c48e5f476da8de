"""okayed's own record, read by a SELECT, holds what `why` would show the asker and no more."""

from decimal import Decimal

import pytest

from okayed.bot.domain.people import Account
from okayed.bot.flows.record_tables import RecordReader
from okayed.bot.flows.selecting import select_as
from tests.support import shop
from tests.support.selects import Asker, open_tables

one_store = pytest.mark.parametrize("setting", ["slack-http"])


async def rows(world, login, query):
    return list((await select_as(world.bot, [Account("shop", login)], query)).rows)


async def test_what_a_colleague_approved_and_rejected_last_week(world):
    await world.carry_out("bea", "order 24 butter")
    await world.later(days=3)
    await world.press("bob", await world.order("bea"), "Approve")
    refused = await world.order("bea", "6 coffee beans")
    await world.fill("bob", refused, "Reject", {"reason": "Too dear", "Note": "Wait a week"})
    await world.press("bea", await world.order("bob", "48 butter"), "Approve")

    found = await rows(
        world,
        "manager",
        "SELECT decision, document, reason, note FROM decisions JOIN proposals ON id = proposal "
        "WHERE login = 'buyer2' AND decided_at >= current_date - 1 ORDER BY decided_at",
    )

    assert found == [
        ("approved", "PO-0002", None, None),
        ("rejected", None, "Too dear", "Wait a week"),
    ]
    recent = "SELECT count(*) FROM okayed.proposals WHERE asked_at >= DATE '2027-01-08'"
    assert await rows(world, "manager", recent) == [(3,)]


@one_store
async def test_what_is_hidden_is_no_row_or_null_before_any_filter_or_sum(world):
    await world.order("bea")
    request = await world.order("cal", "24 butter")
    await world.press("bea", request, "Review")
    await world.fill("bea", world.now(request), "Reject", {"Note": "We pay £2.10"})
    live = "FROM proposals WHERE state <> 'superseded'"

    assert await rows(world, "clerk", f"SELECT requested_by, amount {live}") == [("clerk", None)]
    assert await rows(world, "clerk", f"SELECT count(*) {live} AND amount > 0") == [(0,)]
    assert await rows(world, "clerk", "SELECT sum(amount) FROM proposals") == [(None,)]
    assert await rows(world, "clerk", "SELECT note FROM decisions") == [("We pay £2.10",)]
    assert await rows(world, "viewer", f"SELECT min(amount), count(*) {live}") == [
        (Decimal("55.50"), 2)
    ]
    await shop.set_role(world.shop, "temp", "clerk")
    assert await rows(world, "temp", "SELECT decision, note FROM decisions") == [("rejected", None)]


@one_store
async def test_an_answer_from_the_record_reaches_no_channel_even_with_the_askers_account(world):
    await world.order("cal", "24 butter", channel=None)
    world.model.call("sql", query="SELECT count(*) AS asked FROM proposals")
    world.model.say("You asked once.")

    await world.say("cal", "How often did I ask?", channel="floor")

    assert "You asked once" not in world.latest("floor").text
    assert "You asked once" in world.chat.direct("cal")[-1].text
    assert "decided_at" in str(world.model.requests[0]["system"])


@one_store
async def test_a_targets_own_table_comes_before_the_records_of_that_name(world, tmp_path):
    script = "CREATE TABLE proposals (client TEXT); INSERT INTO proposals VALUES ('Acme');"
    (folder := tmp_path / "books").mkdir()
    url = f"sqlite:///{folder}/books.db"
    async with open_tables(url, folder, script, ["proposals"]) as (own, _):
        both = Asker(world.bot.selects, own, RecordReader(world.bot, (Account("shop", "buyer"),)))

        assert await both.rows("SELECT client FROM proposals") == [("Acme",)]
        assert await both.rows("SELECT count(*) FROM okayed.proposals") == [(0,)]
