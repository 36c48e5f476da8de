"""Reviewing and accepting changes to an MCP server's tools."""

import shlex
from typing import TYPE_CHECKING

import click

from okayed.bot.cli.options import remember_config, with_bot
from okayed.bot.cli.printing import print_text

if TYPE_CHECKING:
    from okayed.bot.flows.bot import Bot


@click.group()
@remember_config
def pins() -> None:
    """Review and accept changes to MCP tools."""


@pins.command()
@with_bot
async def changes(bot: "Bot") -> None:
    """Show how each refused tool has changed."""
    from okayed.bot.flows.admin.changed_tools import changed_tools

    found = await changed_tools(bot)
    for change in found:
        command = shlex.join(
            ["okayed", "pins", "accept", change.target, change.tool, change.after.pin]
        )
        print_text(
            f"{change.tool} in {change.target} has changed, and is not called.\n"
            f"{change.difference()}\nIf you trust it as it is now, run: {command}\n"
        )
    if not found:
        print_text("No change to a tool is waiting to be accepted.")


@pins.command()
@click.argument("target")
@click.argument("tool")
@click.argument("pin")
@with_bot
async def accept(bot: "Bot", target: str, tool: str, pin: str) -> None:
    """Trust a tool as `okayed pins changes` showed it."""
    from okayed.bot.flows.admin.changed_tools import accept_tool

    change = await accept_tool(bot, target=target, tool=tool, pin=pin)
    print_text(
        f"{change.difference()}\nThis change to {tool} in {target} is accepted, and is in the "
        "audit trail. No restart is needed."
    )


COMMANDS = [pins]
