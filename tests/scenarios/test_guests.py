"""A channel with a guest in it."""

import pytest

from okayed.bot.domain.refusals import Code


def allow_guests(world):
    config = world.site.folder / "okayed.toml"
    audience = 'audience = "shop:viewer"'
    config.write_text(config.read_text().replace(audience, f"{audience}\nallow_guests = true"))


async def test_a_channel_gets_only_stubs_from_the_moment_a_guest_joins(world):
    assert "14 on hand" in (await world.ask("bea", "stock oat milk")).text
    before = len(world.chat.channel("purchasing"))

    world.chat.add_guest("gus", "purchasing")
    await world.order()
    await world.sweep()

    since = world.chat.channel("purchasing")[before:]
    assert [shown.buttons for shown in since] == [("Review",)] * 2
    assert not any("£" in shown.text or "oat" in shown.text.lower() for shown in since)
    assert "£62.40" in world.chat.direct("bea")[0].text
    await world.refused("gus", since[0], "Review", Code.NOT_A_MEMBER)


async def test_allowing_guests_shows_them_cards_and_allows_no_other_organisation(world):
    allow_guests(world)
    await world.restart()
    world.chat.add_guest("gus", "purchasing")

    card = await world.order()
    assert "£62.40" in world.latest().text
    await world.refused("gus", card, "Approve", Code.NOT_A_MEMBER)
    assert await world.nothing_was_written()

    world.chat.share("purchasing")
    await world.say("bea", "stock oat milk")
    assert world.latest().buttons == ("Review",)


@pytest.mark.parametrize("setting", ["slack-http"])
@pytest.mark.parametrize("method", ["conversations.members", "users.info"])
async def test_a_channel_whose_members_cannot_be_checked_gets_a_stub(world, method):
    await world.ask("bea", "help", channel=None)
    world.chat.double.errors[method] = ["access_denied"] * 10

    await world.order()

    assert [shown.buttons for shown in world.chat.channel("purchasing")] == [("Review",)]


@pytest.mark.parametrize("setting", ["slack-http"])
async def test_an_outage_while_listing_members_lets_nothing_past_a_guest(world):
    world.chat.add_guest("gus", "purchasing")
    world.chat.double.errors["conversations.members"] = [429, 429]

    await world.order()

    assert [shown.buttons for shown in world.chat.channel("purchasing")] == [("Review",)]
