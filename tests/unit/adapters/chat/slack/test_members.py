"""Finding a guest in a Slack channel, within Slack's rate limits."""

import asyncio
from collections import Counter

import pytest

from okayed.bot.ports.chat import ChatRefused


def look_ups(bot):
    methods = ("conversations.members", "users.info", "users.list")
    return Counter(method for method, _ in bot.slack.double.calls if method in methods)


async def test_a_guest_on_the_last_page_is_found_without_asking_about_each_member(bot):
    for number in range(450):
        bot.slack.member(f"person{number}")
    bot.slack.add_guest("gus", "buying")

    assert await bot.chat.has_outsiders(bot.slack.channel_id("buying"))
    assert look_ups(bot) == {"conversations.members": 3, "users.list": 3, "users.info": 1}


async def test_members_are_looked_up_once_and_a_newcomer_at_once(bot):
    channel = bot.slack.channel_id("buying")
    bot.slack.member("ann")
    assert not any(await asyncio.gather(*(bot.chat.has_outsiders(channel) for _ in range(5))))
    assert look_ups(bot)["users.info"] == 2
    bot.slack.double.calls.clear()

    assert not await bot.chat.has_outsiders(channel)
    assert not look_ups(bot)
    bot.slack.add_guest("gus", "buying")
    assert await bot.chat.has_outsiders(channel)
    assert look_ups(bot) == {"conversations.members": 1, "users.info": 1}


async def test_a_guest_who_is_deactivated_or_in_another_channel_does_not_count(bot):
    bot.slack.add_guest("gus", "buying")
    bot.slack.member("gus")["deleted"] = True
    bot.slack.add_guest("gil", "design")

    assert not await bot.chat.has_outsiders(bot.slack.channel_id("buying"))


async def test_a_member_whom_slack_will_not_name_is_not_trusted(bot):
    bot.slack.double.invited[bot.slack.conversation("buying")["id"]].append("U0HIDDEN")

    with pytest.raises(ChatRefused):
        await bot.chat.has_outsiders(bot.slack.channel_id("buying"))
