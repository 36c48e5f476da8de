"""When a check proposes a key again, and what it does with bad rows, races and wrong settings."""

import asyncio

import pytest

from okayed.bot.domain.errors import OkayedError
from okayed.bot.flows.jobs.sweeps import run_sweep
from tests.support import shop
from tests.support.checks import ORDER, SOLD_OUT, check
from tests.support.office import open_office
from tests.support.world import open_world

one_store = pytest.mark.parametrize("setting", ["slack-http"])


async def proposed(world):
    return len((await world.sweep("restock")).proposals)


async def oat_milk_digest(world):
    await shop.set_stock(world.shop, "OAT", 0)
    assert await proposed(world) == 1
    return world.latest()


@pytest.mark.settings(check())
async def test_racing_runs_give_one_digest_and_a_failed_run_withdraws_nothing(world):
    await shop.set_stock(world.shop, "OAT", 0)
    await asyncio.gather(*(run_sweep(world.bot, "restock") for _ in range(3)))
    await world.idle()
    await shop.set_stock(world.shop, "OAT", 5)
    await shop.remove_account(world.shop, "viewer")

    with pytest.raises(OkayedError, match="could not run"):
        await run_sweep(world.bot, "restock")

    assert await world.states() == ["pending"]
    assert len(world.chat.channel("purchasing")) == 1


@pytest.mark.settings(check())
async def test_a_key_follows_an_edit_and_a_withdrawn_or_expired_one_is_proposed_again(world):
    await world.fill("bea", await oat_milk_digest(world), "Edit", {"Oat milk": "24"})
    edited = world.latest()
    assert "Proposed by the restock check." in edited.text
    assert await proposed(world) == 0

    await shop.set_stock(world.shop, "OAT", 5)
    await world.sweep("restock")
    await world.refused("bea", edited, "Approve", "expired", saying="was withdrawn")
    await oat_milk_digest(world)
    await world.later(days=world.bot.settings.expire_days + 1)

    assert await proposed(world) == 1
    assert await world.states() == ["superseded", "expired", "expired", "pending"]


@one_store
@pytest.mark.parametrize("ending", ["rejected", "undone"])
@pytest.mark.settings(check())
async def test_what_was_turned_down_waits_30_days_even_if_its_row_goes_and_returns(world, ending):
    digest = await oat_milk_digest(world)
    if ending == "rejected":
        await world.fill("bea", digest, "Reject", {"Note": "Not this month."})
    else:
        await world.press("bea", digest, "Approve")
        await world.later(days=10)
        await world.carry_out("bea", "undo PO-0001")
    await shop.set_stock(world.shop, "OAT", 5)
    await world.sweep("restock")
    await shop.set_stock(world.shop, "OAT", 0)

    await world.later(days=29)
    assert await proposed(world) == 0
    await world.later(days=2)
    assert await proposed(world) == 1


@one_store
@pytest.mark.settings(check())
async def test_a_write_with_no_answer_is_neither_withdrawn_nor_proposed_again(world):
    digest = await oat_milk_digest(world)
    world.writer.lose_requests = 1_000
    await world.press("bea", digest, "Approve")

    for on_hand in (0, 5, 0):
        await shop.set_stock(world.shop, "OAT", on_hand)
        assert await proposed(world) == 0

    assert await world.states() == ["executing"]


@one_store
@pytest.mark.settings(check())
async def test_a_key_waits_while_its_outcome_is_unknown_and_30_days_after_it_failed(world):
    digest = await oat_milk_digest(world)
    world.writer.keeps_receipts, world.writer.lose_requests = False, 1
    await world.press("bea", digest, "Approve")
    await world.later(days=40)
    assert (await world.states(), await proposed(world)) == (["unknown"], 0)

    await world.fill("bea", world.now(digest), "Record", {"find": "It was not done"})

    await world.later(days=29)
    assert (await world.states(), await proposed(world)) == (["failed"], 0)
    await world.later(days=2)
    assert await proposed(world) == 1


PROMOTION = """
[[promotions]]
operation = "shop.purchase_order"
owner = "shop:manager"
max_amount = "1000"
daily_amount = "1000"
expires = 2099-12-31
min_decisions = 0
min_unedited = 0.0
agent = true
"""


@one_store
@pytest.mark.settings(check() + PROMOTION)
async def test_no_promotion_covers_a_check(world):
    await oat_milk_digest(world)

    assert await world.states() == ["pending"]
    assert await world.nothing_was_written()


def numbered(count, *, bad):
    """Return a query for messages numbered from 1, the first `bad` of them to no known supplier."""
    return f"""
    SELECT n, CASE WHEN n > {bad} THEN '{shop.DAIRY}' ELSE 'Nobody' END AS supplier, n AS text
    FROM range(1, {count + 1}) AS numbers(n) ORDER BY n"""


def messages(query):
    return check(query, propose="shop.message_supplier", key="n")


@one_store
@pytest.mark.settings(messages(numbered(262, bad=202)))
async def test_bad_rows_are_listed_and_hold_up_nothing_and_the_rest_wait_their_turn(world):
    counts = [await proposed(world) for _ in range(4)]

    assert counts == [0, 50, 10, 0]
    only_bad, first_page, *_ = posts = world.chat.channel("purchasing")
    assert "200 rows could not be proposed" in only_bad.text
    assert "n 1" in only_bad.text
    assert "Nobody" in only_bad.text
    assert "50 new proposals from 262 rows. 10 more rows wait" in first_page.text
    assert len(posts) == 1 + 5 + 1


@one_store
@pytest.mark.settings(
    check(f"SELECT nullif(sku, 'BUTTER') AS id, {ORDER} FROM ({SOLD_OUT}), range(2)", key="id")
)
async def test_rows_with_one_key_are_one_case_and_a_row_with_none_is_listed(world):
    await shop.set_stock(world.shop, "BUTTER", 0)

    assert "Its id is empty." in (await oat_milk_digest(world)).text


TICKETS = '''
TICKETS = CLOSED.with_name("tickets.txt")


@system.read(shared=True)
class Solved(Staff, Read):
    """List the tickets that are solved."""

    def allowed(self, login):
        return True

    def run(self, login):
        return [{"ticket": one, "why": "Solved."} for one in TICKETS.read_text("utf-8").split()]
'''
CLOSING = """
[sweeps.closing]
kind = "rows"
read = "solved"
propose = "office.close_ticket"
key = "ticket"
run_as = "office:bea"
post_to = "general"
"""


async def test_a_python_read_supplies_rows_and_one_that_is_cut_short_withdraws_nothing(tmp_path):
    tickets = tmp_path / "tickets.txt"
    async with open_office(tmp_path, tables=CLOSING, python=TICKETS) as office:
        tickets.write_text("T-1 T-2", "utf-8")
        await office.sweep("closing")
        await office.press("bob", office.latest("general"), "Approve", row="T-1")
        assert office.closed() == "T-1 by bob"

        tickets.write_text("T-3 " * 300, "utf-8")
        await office.sweep("closing")
        assert "nothing was withdrawn" in office.latest("general").text
        assert await office.states() == ["applied", "pending", "pending"]

        tickets.write_text("", "utf-8")
        await office.sweep("closing")
        assert await office.states() == ["applied", "expired", "expired"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (check("SELECT colour FROM items"), "sweeps.restock.query: .*colour"),
        (check("SELECT sku FROM items"), "sweeps.restock.query: .* no column named .*items"),
        (check(key="id"), "sweeps.restock.key: .* no column named id"),
        (check(propose="shop.order"), "sweeps.restock.propose: .*shop.purchase_order"),
        (check("", more='read = "solved"'), "sweeps.restock.read: there is no 'solved'"),
        (check(""), "sweeps.restock: .*either query or read"),
    ],
    ids=["query", "argument", "key", "operation", "read", "neither"],
)
async def test_a_wrong_check_stops_the_start_with_its_key_named(tmp_path, settings, words):
    with pytest.raises(OkayedError, match=words):
        async with open_world(tmp_path, tables=settings, stocked=False):
            pass


DUE = f"""
SELECT TIMESTAMP '2027-01-01' + to_hours(CAST(sku = 'BUTTER' AS INT)) AS due, {ORDER}
FROM ({SOLD_OUT})"""


@one_store
@pytest.mark.settings(check(DUE, key="due"))
async def test_a_key_at_midnight_stays_the_same_when_another_has_a_time_of_day(world):
    await oat_milk_digest(world)
    await shop.set_stock(world.shop, "BUTTER", 0)

    assert await proposed(world) == 1
    assert await world.states() == ["pending", "pending"]
