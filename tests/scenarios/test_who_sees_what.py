"""The audience rule, the inbox, and linking."""

from okayed.adapters.targets.shop.accounts import issue_code
from okayed.bot.domain.refusals import Code
from okayed.bot.flows.commands.link import unlink
from tests.support import shop

COSTS = ("1.30", "62.40", "1.45", "£")


def shows_a_cost(messages):
    return any(cost in shown.text for shown in messages for cost in COSTS)


async def test_a_card_is_a_stub_where_the_audience_may_not_see_costs(world):
    await world.order(channel="floor")

    [stub] = world.chat.channel("floor")
    [card] = world.chat.direct("bea")
    assert stub.buttons == ("Review",)
    assert "oat" not in stub.text.lower()
    assert "£62.40" in card.text
    await world.refused("cal", stub, "Review", Code.MAY_NOT_SEE)
    await world.press("bob", stub, "Review")
    await world.press("bob", world.chat.direct("bob")[0], "Approve")

    assert "PO-0001" in world.now(card).text
    assert "PO-0001" in world.chat.direct("bob")[0].text
    assert not shows_a_cost([*world.chat.channel("floor"), *world.chat.private("cal")])


async def test_unconfigured_and_shared_channels_get_no_data_at_all(world):
    world.chat.share("purchasing")

    for channel in ("general", "purchasing"):
        await world.say("bea", "stock oat milk", channel=channel)

        assert [shown.buttons for shown in world.chat.channel(channel)] == [("Review",)]
        assert "14 on hand" in world.chat.direct("bea")[-1].text
    await world.sweep()
    assert world.latest().buttons == ("Review",)
    await world.press("mia", world.latest(), "Review")
    assert shop.DAIRY in world.chat.direct("mia")[0].text


async def test_an_answer_is_inline_only_if_the_audience_could_have_read_it(world):
    world.model.call("query", table="items", columns=["name", "on_hand"])
    world.model.say("We hold 14.")
    inline = await world.ask("bea", "How much oat milk is there?", channel="floor")
    world.model.call("query", table="prices", columns=["sku"], order_by=[{"column": "unit_cost"}])
    world.model.say("Tea is cheapest.")
    await world.say("bea", "And what is cheapest?", channel="floor", thread=inline.thread)
    world.model.say("As I said, tea.")
    await world.say("bea", "Say that again?", channel="floor", thread=inline.thread)
    world.model.say("I don't know.")
    await world.say("cal", "What did you tell Bea?", channel="floor", thread=inline.thread)

    assert "We hold 14." in inline.text
    assert "Based on" in inline.text
    buttons = [shown.buttons for shown in world.chat.channel("floor")]
    assert buttons == [("Details",), ("Review",), ("Review",), ()]
    assert "As I said, tea." in world.chat.direct("bea")[-1].text
    assert "cheapest" not in str(world.model.requests[-1]["messages"])


async def test_earlier_turns_are_forgotten_with_the_right_to_them(world):
    world.model.call("query", table="prices", columns=["sku", "unit_cost"])
    world.model.say("Oat milk costs 1.30.")
    await world.say("bea", "What does oat milk cost?", channel=None)
    await shop.set_role(world.shop, "buyer", "clerk")
    world.model.say("I can't say.")

    await world.say("bea", "Remind me?", channel=None)

    assert "1.30" not in str(world.model.requests[-1])


async def test_a_clerks_request_is_priced_by_a_reviewer_and_stays_unpriced_to_them(world):
    request = await world.order("cal", channel="floor")

    assert "Order 48 oat milk" in request.text
    assert "can't make this change themselves" in request.text
    assert request.buttons[0] == "Review"
    assert world.chat.direct("ada") == []
    await world.refused("cal", request, "Review", Code.NO_RIGHT)
    await world.press("bea", world.chat.direct("bea")[0], "Review")
    [priced] = world.chat.direct("bea")
    assert "£62.40" in priced.text
    await world.told("cal", world.now(request), "Details", "Oat milk")
    await world.press("bea", priced, "Approve")

    assert [order["created_by"] for order in await world.orders()] == ["buyer"]
    assert "PO-0001" in world.now(request).text
    assert "PO-0001" in world.chat.direct("cal")[-1].text
    assert "PO-0001" in (await world.ask("cal", "why PO-0001", channel=None)).text
    assert not shows_a_cost([*world.chat.channel("floor"), *world.chat.private("cal")])


async def test_details_and_why_check_the_viewer(world):
    card = await world.order()
    await world.told("cal", card, "Details", "may not see this")
    details = await world.told("ada", card, "Details", "order 48 oat milk")
    await world.press("bea", card, "Approve")

    hidden = await world.ask("cal", "why PO-0001", channel=None)
    absent = await world.ask("cal", "why PO-0002", channel=None)

    assert "£1.30" in details.text
    assert hidden.text.replace("1", "2") == absent.text
    assert not shows_a_cost(world.chat.private("cal"))


async def test_a_requester_hears_the_note_and_can_answer_it(world):
    request = await world.order("cal", channel="floor")
    await world.fill("bea", request, "Reject", {"Note": "Half would do, at that price"})
    news = world.chat.direct("cal")[-1]

    revised = await world.ask("cal", "make it 2 cases", channel=None, thread=news.thread)

    assert "Half would do" in news.text
    assert "Half would do" not in world.now(request).text
    assert "Order 24 oat milk" in revised.text
    assert await world.states() == ["rejected", "pending"]


async def test_pending_lists_what_this_person_can_decide_oldest_first(world):
    await world.order(what="10 flour")
    await world.order("cal", "20 butter")

    inbox = await world.ask("bob", "pending", channel=None)

    assert inbox.text.index("bread flour") < inbox.text.index("salted butter")
    assert "Nothing is waiting for you" in (await world.ask("ada", "pending")).text
    assert "1 request of your own" in (await world.ask("cal", "pending")).text
    await world.press("bob", inbox, "Approve", row="bread flour")
    assert "PO-0001" in world.now(inbox).text
    assert "PO-0001" in world.chat.channel("purchasing")[0].text


async def test_a_person_links_themselves_with_a_code_that_works_once(world):
    assert world.chat.chat_id("una") in (await world.ask("una", "order 48 oat milk")).text
    code = await issue_code(world.shop, "buyer")

    for who, words in (("una", "You are linked to shop:buyer"), ("eve", "code")):
        form = await world.form(who, await world.ask(who, "link", channel=None), "Link")
        await world.answer_to(who, world.chat.submit(who, form, {"code": code}), holding=words)

    assert "shop:buyer" in (await world.ask("una", "whoami")).text
    assert "aren't linked" in (await world.ask("eve", "whoami")).text
    card = await world.order("una")
    await unlink(world.bot, world.chat.chat_id("una"))
    await world.refused("una", card, "Approve", Code.NOT_LINKED)
    assert await world.nothing_was_written()


async def test_typed_words_reach_only_those_who_can_read_all_that_their_author_can(world):
    for command in ("order 48 oat milk", "submit PO-0001"):
        await world.carry_out("bea", command)
    world.model.call("propose_goods_receipt", order="PO-0001", rationale="It came, at £1.30 each.")
    card = await world.ask("bea", "The oat milk we got for £1.30 has come", channel=None)
    await world.press("bea", card, "Approve")
    posting = await world.ask("bea", "post GR-0001", channel="floor")
    await world.fill("bob", posting, "Reject", {"Note": "Not at £1.30"})
    world.model.say("Nothing.")

    await world.say("cal", "What's new?", channel="floor")
    why = await world.ask("cal", "why GR-0001", channel="floor")

    assert "48 × Oat milk" in why.text
    assert not shows_a_cost([*world.chat.channel("floor"), *world.chat.private("cal")])
    assert "£1.30" not in str(world.model.requests[-1]["messages"])
    assert "we got for £1.30" in (await world.ask("ada", "why GR-0001")).text


async def test_a_note_stays_out_of_a_channel_that_has_since_been_shared(world):
    card = await world.order()
    world.chat.share("purchasing")

    await world.fill("bob", card, "Reject", {"Note": "Valley quoted less"})

    assert "Rejected by" in world.now(card).text
    assert "Valley quoted less" not in world.now(card).text
    assert "Valley quoted less" in world.chat.direct("bea")[-1].text


async def test_approvers_are_sought_again_after_an_outage(world):
    # A search asks twice about each of five people before it gives way to the next.
    world.writer.lose_checks(range(12))

    await world.order("cal", channel=None)

    assert "Order 48 oat milk" in world.chat.direct("bea")[0].text
    assert len(world.chat.direct("cal")) == 1
