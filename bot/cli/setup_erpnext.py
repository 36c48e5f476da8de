"""`okayed setup erpnext`: install okayed's role, audit records and script in a site."""

import os
from pathlib import Path

import click

from okayed.bot.cli.options import configured
from okayed.bot.cli.printing import print_text
from okayed.bot.cli.setup import setup


@setup.command()
@click.option("--target", help="Which site, when the settings have several.")
@configured
async def erpnext(config: Path, target: str | None) -> None:
    """Prepare an ERPNext site. It is safe to run again.

    It asks for a System Manager's API key, unless ERPNEXT_ADMIN_KEY holds one, and keeps no copy.
    """
    from okayed.bot.main.setup_erpnext import set_up_erpnext

    key = os.environ.get("ERPNEXT_ADMIN_KEY") or click.prompt(
        "A System Manager's API key, as KEY:SECRET", hide_input=True, err=True
    )
    print_text("\n".join(await set_up_erpnext(config, target, key)))
