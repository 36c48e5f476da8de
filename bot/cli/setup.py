"""`okayed setup`: install what okayed needs in another system. Each system adds its own command."""

import click

from okayed.bot.cli.options import remember_config


@click.group()
@remember_config
def setup() -> None:
    """Install what okayed needs in a business system."""


COMMANDS = [setup]
