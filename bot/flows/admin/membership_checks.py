"""The `okayed doctor` checks on linked people who have left, and on who is in each channel."""

from collections.abc import AsyncIterator, Mapping

from okayed.bot.domain.people import Account, platform_of
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import listed
from okayed.bot.flows.audience import Audience
from okayed.bot.flows.bot import Bot
from okayed.bot.gate.rights import call_target
from okayed.bot.ports.chat import Chat, ChatRefused, ChatUnavailable, Membership
from okayed.bot.ports.health import Finding
from okayed.bot.settings import Channel
from okayed.store import identities

Links = Mapping[str, list[Account]]
"""The accounts of each linked chat id."""

_NOT_SERVED = {
    Membership.DEACTIVATED: "has been deactivated",
    Membership.ELSEWHERE: "belongs to another workspace or tenant",
    Membership.GUEST: "is a guest",
    Membership.BOT: "is a bot",
    Membership.UNKNOWN: "can't be found in the chat, so may have been deactivated or removed",
}
_TRY_AGAIN = "Run `okayed doctor` again once the other findings are mended."


async def check_trust(bot: Bot) -> AsyncIterator[Finding]:
    links: dict[str, list[Account]] = {}
    for chat_id, account in await bot.store.read(identities.everyone):
        links.setdefault(chat_id, []).append(account)
    for chat in bot.chats.values():
        async for finding in _lapsed_links(chat, links):
            yield finding
    for name, channel in bot.settings.channels.items():
        if platform_of(channel.id) in bot.chats:
            async for finding in _readers(bot, f"channels.{name}", channel, links):
                yield finding


async def _lapsed_links(chat: Chat, links: Links) -> AsyncIterator[Finding]:
    """Yield a warning for each linked person who is no longer a full member of the workspace."""
    own = [chat_id for chat_id in links if platform_of(chat_id) == chat.platform]
    try:
        memberships = await chat.memberships(own) if own else {}
    except (ChatRefused, ChatUnavailable) as error:
        text = f"The people linked on {chat.platform} could not be checked ({error})."
        yield Finding("warning", "links", text, _TRY_AGAIN)
        return
    for chat_id in own:
        if problem := _NOT_SERVED.get(memberships[chat_id]):
            accounts = listed([str(account) for account in links[chat_id]])
            text = f"{chat_id} {problem}, and is still linked to {accounts}."
            yield Finding("warning", "links", text, f"Run: okayed unlink {chat_id}")


async def _readers(
    bot: Bot, subject: str, channel: Channel, links: Links
) -> AsyncIterator[Finding]:
    """Yield warnings about a channel's guests, and members who may read less than it shows."""
    chat = bot.chats[platform_of(channel.id)]
    try:
        if await chat.has_outsiders(channel.id, allow_guests=True):
            return  # The platform's own check reports a shared channel.
        if not channel.allow_guests and await chat.has_outsiders(channel.id):
            cure = "Remove the guest, or set allow_guests = true to show guests what members see."
            yield Finding("warning", subject, "It has a guest in it, so it gets only stubs.", cure)
        members = await chat.members(channel.id)
    except (ChatRefused, ChatUnavailable) as error:
        text = f"Its members could not be checked ({error})."
        yield Finding("warning", subject, text, _TRY_AGAIN)
        return
    present = {chat_id: accounts for chat_id, accounts in links.items() if chat_id in members}
    for account in channel.audience:
        async for finding in _reading_less(bot, subject, account, present):
            yield finding


async def _reading_less(
    bot: Bot, subject: str, audience: Account, members: Links
) -> AsyncIterator[Finding]:
    """Name the members to whom the channel shows what their own accounts would not."""
    reader = bot.targets[audience.target].reader(audience.login)
    schema = await call_target(bot.gate, audience.target, reader.schema())
    if isinstance(schema, Refusal):
        return  # An account that cannot read is reported with the other named accounts.
    shown, less = schema.everything(audience), []
    for chat_id, accounts in members.items():
        member = Audience(bot, tuple(accounts), person=chat_id)
        if await member.may_see(shown):
            continue
        own = next((str(one) for one in accounts if one.target == audience.target), None)
        note = "could not be checked" if member.unanswered else own
        less.append(f"{chat_id} ({note or f'no account in {audience.target}'})")
    if less:
        text = f"It shows all that {audience} may read. These members may read less: "
        cure = "Take them out of the channel, or give it an audience that reads no more than they."
        yield Finding("warning", subject, f"{text}{', '.join(less)}.", cure)
