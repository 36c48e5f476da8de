"""`okayed setup sql`: print the SQL that prepares a team's database."""

import click

from okayed.bot.cli.options import config_path, remember_config
from okayed.bot.cli.setup import setup


@setup.command()
@remember_config
@click.option("--target", help="Which SQL target, if there are several.")
@click.option("--role", "roles", multiple=True, help="A PostgreSQL role that okayed may act as.")
def sql(target: str | None, roles: tuple[str, ...]) -> None:
    """Print the SQL that prepares your database. It connects to nothing."""
    from okayed.bot.main.setup_sql import setup_script
    from okayed.bot.main.site import Site

    click.echo(setup_script(Site.load(config_path()), target=target, roles=roles), nl=False)
