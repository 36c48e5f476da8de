"""Repeats, outages and sizes."""

import re

from tests.support import shop
from tests.support.waiting import eventually


async def test_an_event_delivered_three_times_gets_one_turn_and_one_card(world):
    held = world.model.hold()
    items = [{"sku": "OAT", "quantity": 48}]
    world.model.call("propose_purchase_order", supplier=shop.DAIRY, items=items, rationale="Low.")
    await world.chat.say("bea", "More oat milk, please", channel="purchasing")
    await held.arrived.wait()

    await world.chat.resend()
    [placeholder] = await eventually(lambda: world.chat.channel("purchasing"))
    held.release()
    await world.idle()
    await world.chat.resend()
    await world.idle()

    [card] = world.chat.channel("purchasing")
    assert "Working on it" in placeholder.text
    assert (card.id, "£62.40" in card.text) == (placeholder.id, True)
    assert len(world.model.requests) == 1
    assert await world.states() == ["pending"]


async def test_rate_limits_and_outages_are_retried_in_order(world):
    card = await world.order()

    for status in (429, 500):
        world.chat.fail(3, status=status)
        for what in ("10 flour", "20 butter"):
            await world.chat.say("bea", f"order {what}", channel="purchasing")
            await eventually(lambda: not world.server.workers.reception.handling.keys())
        await world.idle()
    world.chat.fail(3, status=500)
    await world.press("bea", card, "Approve")

    titles = [re.search(r"Order \d+ (\w+)", s.text)[1] for s in world.chat.channel("purchasing")]
    assert titles == ["oat", "bread", "salted", "bread", "salted"]
    assert "PO-0001" in world.now(card).text


async def test_every_line_of_a_long_order_can_be_read_before_approving(world):
    skus = [f"S{n:03}" for n in range(240)]
    await shop.execute(
        world.shop,
        "INSERT INTO items (sku, key, name) VALUES "
        + ",".join(
            f"('{s}', '{s.lower()}', 'Gift {s} with a long and winding name')" for s in skus
        ),
        "INSERT INTO prices SELECT items.sku, 'Northfield Dairy', unit_cost, 1, 0, 7 "
        "FROM items, prices WHERE items.sku LIKE 'S%' AND prices.sku = 'FLOUR'",
    )
    items = [{"sku": sku, "quantity": 10} for sku in skus]
    rationale = "Because. " * 999 + "The end."
    world.model.call(
        "propose_purchase_order", supplier=shop.DAIRY, items=items, rationale=rationale
    )

    card = await world.ask("bea", "Restock the gifts")
    page = await world.told("bea", card, "Details", "Page 1 of")
    read = page.text
    while "Next" in page.buttons:
        number = int(re.search(r"Page (\d+) of", page.text)[1])
        page = await world.told("bea", page, "Next", f"Page {number + 1} of")
        read += page.text

    assert "240 lines" in card.text
    assert "£1,920.00" in card.text
    assert [sku for sku in skus if f"Gift {sku}" not in read] == []
    assert "The end." in read
    form = await world.form("bea", card, "Edit")
    label, lines = next((label, text) for label, text in form.inputs.items() if "S000;10" in text)
    await world.chat.submit("bea", form, {label: lines.replace("S000;10", "S000; 0")})
    await world.idle()
    assert "239 lines" in world.latest().text


async def test_names_that_look_like_markup_are_shown_as_they_are(world):
    name = "<!channel> *bold* [a](http://example.invalid) <b>x</b> & {{DATE(2027-01-01T00:00:00Z)}}"
    await shop.execute(
        world.shop, shop.tables.items.update().values(name=name).filter_by(sku="OAT")
    )

    card = await world.order(what="48 OAT")

    assert f"48 × {name}" in card.text


async def test_commands_work_while_the_model_is_down(world):
    world.model.fail(529)

    trouble = await world.ask("bea", "What sells best?")
    low = await world.ask("cal", "low stock", channel="floor")

    assert "model" in trouble.text
    assert "3 items low on stock" in low.text
    assert "Oat milk (OAT)" in low.text
    assert "order QUANTITY ITEM" in (await world.ask("cal", "help")).text
    assert "Prove which account is yours" in (await world.ask("una", "help")).text
