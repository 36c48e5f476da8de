"""What `okayed doctor` says about links and about who is in each channel."""

import pytest

from okayed.bot.domain.people import Account
from okayed.bot.flows.commands.link import link_account
from tests.support.cli import CommandLine

pytestmark = pytest.mark.parametrize("setting", ["slack-http", "teams"])


async def warnings(world, subject):
    okayed = CommandLine(world.site.folder / "okayed.toml", dict(world.site.environ))
    found = await okayed.json("doctor", "--json")
    about = (one for one in found if (one["level"], one["subject"]) == ("warning", subject))
    return [f"{one['text']} {one['cure']}" for one in about]


async def test_doctor_names_members_who_may_read_less_than_the_audience(world):
    [warning] = await warnings(world, "channels.purchasing")

    assert f"may read less: {world.chat.chat_id('cal')} (shop:clerk)." in warning
    assert await warnings(world, "channels.floor") == []


async def test_doctor_names_a_channel_with_a_guest_and_passes_over_those_not_in_it(world):
    world.chat.add_guest("cal", "floor")

    assert await warnings(world, "channels.purchasing") == []
    [warning] = await warnings(world, "channels.floor")
    assert "has a guest in it, so it gets only stubs" in warning


async def test_doctor_names_linked_people_who_were_deactivated(world, setting):
    bob = world.chat.chat_id("bob")
    assert await warnings(world, "links") == []
    if setting == "teams":
        del world.chat.connector.people["bob"]
    else:
        world.chat.member("bob")["deleted"] = True

    [warning] = await warnings(world, "links")

    assert "deactivated" in warning
    assert warning.endswith(f"still linked to shop:buyer2. Run: okayed unlink {bob}")


async def test_doctor_names_links_to_another_workspace(world):
    platform, _, member = world.chat.chat_id("bob").split(":")
    stranger = f"{platform}:T0OTHER:{member}"
    await link_account(world.bot, stranger, Account.parse("shop:manager"))

    [warning] = await warnings(world, "links")

    assert warning.startswith(f"{stranger} belongs to another workspace or tenant")
