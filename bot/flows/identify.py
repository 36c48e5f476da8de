"""Finding the person behind a chat id. A name or an e-mail address links nothing."""

from okayed.bot.domain.people import Person, platform_of
from okayed.bot.domain.refusals import Cause, Code, Refusal
from okayed.bot.domain.wording import clipped
from okayed.bot.flows.bot import Bot
from okayed.bot.ports.chat import ChatRefused, ChatUnavailable
from okayed.store import identities


def not_linked(chat_id: str) -> str:
    return (
        "You aren't linked to an account yet. Send me “link” to prove which is yours, or ask an "
        f"operator to run: okayed link {chat_id} TARGET:LOGIN"
    )


async def identify(bot: Bot, chat_id: str) -> Person | Refusal:
    """Return the workspace member with this chat id, who has no accounts if they are not linked."""
    chat = bot.chats.get(platform_of(chat_id))
    try:
        name = await chat.member_name(chat_id) if chat else None
    except (ChatUnavailable, ChatRefused):
        return Refusal("I couldn't check who you are. Try again shortly.", Cause.UNAVAILABLE)
    if name is None:
        return Refusal(
            "I work only for full members of this workspace, not for guests or people from "
            "other organisations.",
            Cause.FORBIDDEN,
            code=Code.NOT_A_MEMBER,
        )
    accounts = await bot.store.read(lambda tx: identities.accounts_of(tx, chat_id))
    linked = tuple(account for account in accounts if account.target in bot.settings.targets)
    without_link = bot.accounts_without_link(chat_id) if linked else ()
    return Person(chat_id, clipped(name, 80), linked, without_link)
