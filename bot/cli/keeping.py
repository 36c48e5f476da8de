"""Backing up, restoring and moving okayed's own databases."""

from pathlib import Path

import click

from okayed.bot.cli.options import configured
from okayed.bot.cli.printing import print_text

_folder = click.argument("folder", type=click.Path(file_okay=False, path_type=Path))


@click.command()
@_folder
@configured
async def backup(config: Path, folder: Path) -> None:
    """Copy the SQLite databases into FOLDER, while running."""
    from okayed.bot.main import keeping
    from okayed.bot.main.site import Site

    site = Site.load(config)
    for copy in keeping.back_up(site, folder):
        print_text(f"Wrote {copy}")
    for one in keeping.owned(site):
        if one.path is None:
            print_text(f"Not copied: the {one.name} is in PostgreSQL. Use pg_dump for it.")


@click.command()
@_folder
@configured
async def restore(config: Path, folder: Path) -> None:
    """Put the backup in FOLDER in place."""
    from okayed.bot.main import keeping
    from okayed.bot.main.site import Site

    for path in keeping.restore(Site.load(config), folder):
        print_text(f"Restored {path}")
    print_text("Now run `okayed audit verify`.")


@click.command()
@click.argument("url")
@configured
async def move(config: Path, url: str) -> None:
    """Copy the SQLite databases into PostgreSQL at URL."""
    from okayed.bot.main import keeping
    from okayed.bot.main.site import Site

    for one, rows in (await keeping.move_to_postgres(Site.load(config), url)).items():
        step = (
            f'give [targets.{one.shop}] the key url_env = "DATABASE_URL"'
            if one.shop
            else "set DATABASE_URL to that URL"
        )
        print_text(f"Copied {rows:,} rows from {one.path}. Now {step}.")


COMMANDS = [backup, restore, move]
