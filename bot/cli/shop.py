"""`okayed shop`: the embedded shop's accounts and documents."""

import click

from okayed.bot.cli.options import remember_config

target_option = click.option("--target", help="Which shop, when the settings have several.")


@click.group()
@remember_config
def shop() -> None:
    """Look after the embedded shop."""


COMMANDS = [shop]
