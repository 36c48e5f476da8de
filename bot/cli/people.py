"""Linking chat ids to accounts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from okayed.bot.cli.options import json_option, with_bot
from okayed.bot.cli.printing import print_json, print_table, print_text
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.people import Account, canonical

if TYPE_CHECKING:
    from okayed.bot.flows.bot import Bot


@click.command()
@click.argument("chat_id", type=canonical)
@click.argument("account", metavar="TARGET:LOGIN", type=Account.parse)
@with_bot
async def link(bot: "Bot", chat_id: str, account: Account) -> None:
    """Let a person in chat act as an account.

    They learn their CHAT_ID, which is PLATFORM:WORKSPACE:PERSON, by saying `whoami` in chat.
    """
    from okayed.bot.flows.commands.link import link_account
    from okayed.bot.main.platforms import check_person

    check_person(chat_id)
    await link_account(bot, chat_id, account)
    print_text(f"{chat_id} now acts as {account}.")


@click.command()
@click.argument("chat_id", type=canonical)
@with_bot
async def unlink(bot: "Bot", chat_id: str) -> None:
    """Remove all of a person's links."""
    from okayed.bot.flows.commands import link

    if not (accounts := await link.unlink(bot, chat_id)):
        raise OkayedError(f"{chat_id} is not linked. `okayed links` lists those who are.")
    print_text(f"{chat_id} no longer acts as {', '.join(map(str, accounts))}.")


@click.command()
@json_option
@with_bot
async def links(bot: "Bot", as_json: bool) -> None:
    """List who is linked to which account."""
    from okayed.store import identities

    rows = [
        (chat_id, str(account)) for chat_id, account in await bot.store.read(identities.everyone)
    ]
    if as_json:
        return print_json([{"chat_id": chat_id, "account": account} for chat_id, account in rows])
    return print_links(rows)


def print_links(rows: Sequence[tuple[str, object]]) -> None:
    if not rows:
        return print_text("Nobody is linked. Run: okayed link CHAT_ID TARGET:LOGIN")
    return print_table(("Chat id", "Account"), rows)


COMMANDS = [link, unlink, links]
