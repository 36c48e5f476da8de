"""okayed's own record, read by a SELECT, holds what `why` would show the asker and no more."""

from decimal import Decimal

import pytest

from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Code, TargetUnreachable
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
async def test_an_answer_from_the_record_reaches_nobody_by_a_later_turn_or_a_schedule(world):
    await world.order("bea", "24 butter", channel=None)
    query = "SELECT upper(title) AS what FROM proposals"
    world.model.call("sql", query=query)
    world.model.say("BUTTER came up once.")
    await world.say("bea", "What came up?", channel=None)

    items = [{"sku": "OAT", "quantity": 48}]
    order = {"supplier": shop.DAIRY, "items": items, "rationale": "It follows the BUTTER."}
    world.model.call("propose_purchase_order", **order)
    await world.say("bea", "Order oat milk too", channel=None)
    assert "came up once" not in str(world.model.requests[-1]["messages"])

    world.model.call("sql", query=query)
    world.model.call("propose_purchase_order", **order | {"rationale": "A quote from the record."})
    await world.say("bea", "Look again, and order it", channel=None)
    quoted = "SELECT count(*) FROM proposals WHERE rationale LIKE 'A quote%'"
    assert await rows(world, "buyer", quoted) == [(1,)]
    assert await rows(world, "manager", quoted) == [(0,)]

    async def scheduled(to):
        world.model.call("sql", query=query)
        repeat = {"when": "every 1h", "to": to}
        world.model.call("answer_with_result", answer="Ok.", evidence=1, title="All", repeat=repeat)
        return await world.ask("bea", "Post it hourly", channel=None)

    assert "only to your direct chat" in (await scheduled("purchasing")).text
    await world.press("bea", await scheduled("me"), "Approve")
    await world.later(hours=1)
    report = world.chat.direct("bea")[-1]
    assert "NORTHFIELD" in report.text
    assert not any("NORTHFIELD" in shown.text for shown in world.chat.channel("purchasing"))
    for label in ("Spreadsheet", "Details"):
        await world.refused("mia", report, label, Code.MAY_NOT_SEE)


class Down:
    account = Account("books", "reader")

    async def schema(self):
        raise TargetUnreachable


@one_store
async def test_a_targets_own_table_comes_before_the_records_of_that_name(world, tmp_path):
    script = "CREATE TABLE proposals (client TEXT); INSERT INTO proposals VALUES ('Acme');"
    (folder := tmp_path / "books").mkdir()
    url = f"sqlite:///{folder}/books.db"
    async with open_tables(url, folder, script, ["proposals"]) as (own, _):
        record = RecordReader(world.bot, (Account("shop", "buyer"),))
        both = Asker(world.bot.selects, own, record)

        assert await both.rows("SELECT client FROM proposals") == [("Acme",)]
        assert await both.rows("SELECT count(*) FROM okayed.proposals") == [(0,)]

    outage = Asker(world.bot.selects, Down(), record)
    assert "books gave no answer" in await outage.refusal("SELECT count(*) FROM proposals")
    assert await outage.rows("SELECT count(*) FROM okayed.proposals") == [(0,)]
