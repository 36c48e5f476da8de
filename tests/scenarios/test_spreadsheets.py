"""From a spreadsheet in chat to an import: its card, its questions, who sees costs, and undo."""

from datetime import timedelta
from decimal import Decimal

import pytest
import sqlalchemy as sa

from okayed.adapters.targets.shop import tables
from okayed.adapters.targets.shop.ledger import writing
from okayed.adapters.targets.shop.ledger.replay import Entry, Kind
from tests.support import shop
from tests.support.invoices import Paper

pytestmark = pytest.mark.settings(model=False)
one_surface = pytest.mark.parametrize("setting", ["slack-http"])

PRICES = (
    "dairy.csv",
    b"supplier,sku,unit_cost,pack_size\n"
    b"Northfield Dairy,OAT,1.40,12\nNorthfield Dairy,BUTTER,2.29,10\n",
)


async def costs(world):
    price = tables.prices.c
    dairy = sa.select(price.sku, price.unit_cost).where(price.supplier == shop.DAIRY)
    return {sku: cost / 1e6 for sku, cost in await shop.select(world.shop, dairy)}


@one_surface
async def test_a_price_list_is_approved_by_a_manager_applied_once_and_undone(world):
    card = await world.ask("bea", "", files=[PRICES])

    assert "Import dairy.csv: 2 prices up, 8% and 24%" in card.text
    assert "Oat milk (OAT) from Northfield Dairy: £1.30 → £1.40 (up 8%)" in card.text
    await world.refused("bea", card, "Approve", "no_right", saying="needs the role manager")
    repeat = await world.say("bea", "", files=[PRICES], channel=None)
    assert "already sent" in repeat[0].text
    assert await costs(world) == {"OAT": 1.30, "BUTTER": 1.85}

    await world.press("mia", card, "Approve")
    assert await costs(world) == {"OAT": 1.40, "BUTTER": 2.29}
    assert "IM-0001" in world.now(card).text
    again = await world.ask("mia", "", files=[("copy.csv", PRICES[1])], channel=None)
    assert "already imported as IM-0001" in again.text

    await world.carry_out("mia", "undo IM-0001")
    assert await costs(world) == {"OAT": 1.30, "BUTTER": 1.85}
    assert "has since been undone" in world.now(card).text


@one_surface
async def test_a_clerks_count_shows_its_value_only_to_those_who_may_see_costs(world):
    count = ("stock.csv", b"sku,name,on_hand\nBEANS,Coffee beans,2\n")

    request = await world.ask("cal", "", files=[count], channel="floor")

    assert "Stock of Coffee beans (BEANS): 6 → 2" in request.text
    assert "£" not in request.text
    await world.press("mia", request, "Review")
    priced = world.chat.direct("mia")[-1]
    assert "the count differs by £35.00 on 1 item" in priced.text
    await world.press("mia", priced, "Approve")
    assert await shop.on_hand(world.shop, "BEANS") == 2
    assert not any("£" in shown.text for shown in world.seen_by("cal", "floor"))


@pytest.mark.parametrize("setting", ["slack-http", "teams"])
async def test_the_form_asks_one_thing_after_another_and_edit_changes_an_answer(world):
    file = ("till.csv", b"when,sku,qty\n03/04/2026,OAT,5\n")

    question = await world.ask("mia", "", files=[file], channel=None)

    assert "What kind of file is it?" in question.text
    form = await world.form("mia", question, "Answer")
    for answer, asked in (
        ({"Kind of file": "sales"}, "need a column for date"),
        ({"Column for date": "when"}, "Date order"),
    ):
        form = await world.answer_to("mia", world.chat.submit("mia", form, answer), holding=asked)
        assert "--" not in form.text
    await world.chat.submit("mia", form, {"Date order": "mdy"})
    await world.idle()
    card = world.chat.direct("mia")[-1]
    assert "sales of 4 Mar 2026" in card.text

    await world.fill("mia", card, "Edit", {"Date order": "dmy"})
    await world.press("mia", world.chat.direct("mia")[-1], "Approve")
    spring = sa.select(tables.sales.c.date).where(tables.sales.c.date < "2026-05")
    assert await shop.select(world.shop, spring) == [("2026-04-03",)]


@one_surface
async def test_a_delivery_that_a_waiting_count_leaves_out_is_settled_by_editing_it(world):
    count = ("stock.csv", b"sku,name,on_hand\nOAT,Oat milk,12\n")
    await world.pass_time(days=2)
    card = await world.ask("mia", "", files=[count])
    delivery = Entry("OAT", world.shop.today(), Kind.DELIVERY, "", Decimal(48))
    await world.shop.database.write(lambda tx: writing.enter(tx, "GR-0001", [delivery]))

    await world.refused("mia", card, "Approve", "not_ready", saying="leave out deliveries")
    assert await shop.on_hand(world.shop, "OAT") == 14 + 48

    yesterday = world.shop.today() - timedelta(1)
    await world.fill("mia", world.now(card), "Edit", {"Day of the count": str(yesterday)})
    await world.press("mia", world.latest(), "Approve")
    assert await shop.on_hand(world.shop, "OAT") == 12 + 48


@one_surface
async def test_a_spreadsheet_and_a_bill_in_one_message_each_get_a_card(world):
    bill = Paper(supplier=shop.DAIRY, lines=[("OAT", "Oat milk", 48, "1.30")])

    sheet, paper = await world.say("mia", "", files=[PRICES, ("bill.pdf", bill.pdf())])

    assert "Import dairy.csv" in sheet.text
    assert "3411" in paper.text
    assert "import" not in (await world.ask("mia", "new")).text.lower()
