"""Tokens with which outside agents read and propose as one person."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from okayed.bot.cli.options import json_option, remember_config, with_bot
from okayed.bot.cli.printing import print_json, print_table, print_text

if TYPE_CHECKING:
    from okayed.bot.flows.bot import Bot
    from okayed.store.tokens import Token


@click.group()
@remember_config
def token() -> None:
    """Let outside agents read and propose over MCP."""


@token.command()
@click.argument("chat_id")
@click.option("--name", default="Outside agent", help="Which agent it is for.")
@click.option(
    "--days", type=click.IntRange(1, 365), default=90, show_default=True, help="How long it lasts."
)
@json_option
@with_bot
async def create(bot: "Bot", chat_id: str, name: str, days: int, as_json: bool) -> None:
    """Make a token that reads and proposes as a linked person."""
    from okayed.bot.flows.assistant.mcp_tokens import create_token

    made, secret = await create_token(bot, chat_id, name=name, days=days)
    if as_json:
        return print_json(_record(bot, made) | {"token": secret})
    return print_text(
        f"Token {made.id} reads and proposes as {chat_id} until {_day(bot, made.expires_at)}.\n"
        f"Copy it now, since it cannot be shown again:\n\n{secret}"
    )


@token.command("list")
@json_option
@with_bot
async def list_tokens(bot: "Bot", as_json: bool) -> None:
    """List every token, without its secret."""
    from okayed.store import tokens

    every, now = await bot.store.read(tokens.every), bot.gate.clock()
    if as_json:
        return print_json([_record(bot, one) for one in every])
    rows = [
        (t.id, t.name, t.chat_id, t.state(now), _day(bot, t.expires_at), _day(bot, t.counted_since))
        for t in every
    ]
    return print_table(("Id", "Name", "Chat id", "State", "Expires", "Last used"), rows)


@token.command()
@click.argument("token_id", metavar="ID")
@with_bot
async def revoke(bot: "Bot", token_id: str) -> None:
    """Stop a token from its next request on."""
    from okayed.bot.flows.assistant.mcp_tokens import revoke_token

    revoked = await revoke_token(bot, token_id)
    print_text(f"Token {revoked.id} ({revoked.name}) is revoked. Its open proposals stay open.")


def _record(bot: "Bot", one: "Token") -> dict[str, Any]:
    times = {"created": one.created_at, "expires": one.expires_at, "last_used": one.counted_since}
    return {
        "id": one.id,
        "name": one.name,
        "chat_id": one.chat_id,
        "state": one.state(bot.gate.clock()),
        **{f"{key}_at": at and at.isoformat(timespec="seconds") for key, at in times.items()},
    }


def _day(bot: "Bot", moment: datetime | None) -> str:
    return str(moment.astimezone(bot.settings.timezone).date()) if moment else "never"


COMMANDS = [token]
