"""Backing up, restoring and moving okayed's own databases."""

from pathlib import Path

import click

from okayed.bot.cli.options import configured
from okayed.bot.cli.printing import print_text

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("folder", type=_FOLDER)
@configured
async def backup(config: Path, folder: Path) -> None:
    """Copy the SQLite databases into FOLDER, while running."""
    from okayed.bot.main import backup
    from okayed.bot.main.site import Site

    site = Site.load(config)
    for copy in backup.back_up(site, folder):
        print_text(f"Wrote {copy}")
    for one in backup.owned(site):
        if one.path is None:
            print_text(f"Not copied: the {one.name} is in PostgreSQL. Use pg_dump for it.")


@click.command()
@click.argument("folder", type=_FOLDER, required=False)
@click.option(
    "--in-place",
    is_flag=True,
    help="Make safe the data that was restored by other means, such as pg_restore.",
)
@configured
async def restore(config: Path, folder: Path | None, in_place: bool) -> None:
    """Put the backup in FOLDER in place, paused."""
    from okayed.bot.main import restoring
    from okayed.bot.main.site import Site

    if in_place == (folder is not None):
        raise click.UsageError("Give either a backup's FOLDER or --in-place.")
    site = Site.load(config)
    report = await (restoring.restore(site, folder) if folder else restoring.restore_in_place(site))
    for path in report.files:
        print_text(f"Restored {path}")
    for path in report.left_out:
        print_text(f"Not restored: {path}. This site's settings keep no such database in SQLite.")
    for name, digits in report.series.items():
        print_text(f"New document numbers in {name} begin with {digits}, so none is used twice.")
    for count, what in (
        (report.store.tokens, "Tokens revoked"),
        (report.store.open_cards, "Open cards that now say they may have been carried out"),
        (report.store.unknown_outcomes, "Writes whose outcome is unknown"),
        (report.store.dropped_events, "Queued messages and clicks dropped"),
    ):
        if count:
            print_text(f"{what}: {count:,}")
    print_text("All changes are paused. Run `okayed audit verify`, and then `okayed resume`.")


@click.command()
@click.argument("url")
@configured
async def move(config: Path, url: str) -> None:
    """Move the SQLite databases into PostgreSQL at URL."""
    from okayed.bot.main import backup
    from okayed.bot.main.site import Site

    for one, rows in (await backup.move_to_postgres(Site.load(config), url)).items():
        print_text(f"Moved {rows:,} rows from {one.path}. Now {one.step_after_move}.")


COMMANDS = [backup, restore, move]
